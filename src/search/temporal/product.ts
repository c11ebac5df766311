import { cached } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { withoutOutdone } from "../../logic/buchi-simplification.js";
import { anyGuard, type Buchi, type BuchiEdge } from "../../logic/buchi.js";
import { PagedInts } from "../search-memory.js";
import type { LazyGraph } from "./lazy-graph.js";
import { STUTTER, type MarkedGraph } from "./marked-graph.js";
import type { ObservedSystem } from "./observed-system.js";
import type { Course } from "./trail.js";

/** More atoms than this do not fit the digits of a number. */
const MOST_PACKED_ATOMS = 52;

/** An automaton reading the states of a system. To tell the two apart, the automaton's states are called modes. */
export class Reader {
  /** Per letter, the value of each atom, and per mode the edges worth taking. */
  private readonly letters: { values: Uint8Array; moves: (readonly BuchiEdge[])[] }[] = [];
  private readonly numbers = new Map<number | string, number>();
  private readonly values: Uint8Array;
  private readonly courses: Course[] = [];

  constructor(
    readonly model: ObservedSystem,
    readonly automaton: Buchi,
  ) {
    this.values = new Uint8Array(model.atoms);
  }

  /** The number of the current state's letter. */
  letter(): number {
    const { values, model } = this;
    let packed = 0;
    for (let atom = 0; atom < values.length; atom++) packed = packed * 2 + (values[atom] = Number(model.holds(atom)));
    const key = values.length > MOST_PACKED_ATOMS ? values.join("") : packed;
    return (
      this.numbers.get(key) ??
      cached(this.numbers, key, () => this.letters.push({ values: values.slice(), moves: [] }) - 1)
    );
  }

  moves(letter: number, mode: number, budget: Budget): readonly BuchiEdge[] {
    const { values, moves } = this.letters[letter];
    const { states, outdoes } = this.automaton;
    return (moves[mode] ??= withoutOutdone(
      states[mode].edges.filter(({ guard }) => guard.every((literal) => values[literal >> 1] !== (literal & 1))),
      outdoes,
      budget,
    ));
  }

  /** A mode that only waits to be left asks a question of reachability, for which the model may have a reduction. */
  courseOf(mode: number): Course {
    if (this.courses[mode] !== undefined) return this.courses[mode];
    const { edges } = this.automaton.states[mode];
    const staying = edges.filter(({ target }) => target === mode);
    const isWaiting = staying.length > 0 && staying.every(({ marks }) => marks === 0);
    const progress = anyGuard(edges.filter(({ target, marks }) => target !== mode || marks !== 0));
    return (this.courses[mode] = {
      select: isWaiting ? this.model.towards?.(progress, anyGuard(staying)) : undefined,
      distance: this.model.distanceTo?.(progress),
    });
  }
}

/** Pairs of a state and the mode that is about to read it, with a number noted for each. */
export class Product {
  private readonly letters: PagedInts;
  private readonly notes: PagedInts[] = [];

  constructor(
    readonly reader: Reader,
    readonly graph: LazyGraph,
  ) {
    this.letters = new PagedInts(graph.memory);
  }

  moves(state: number, mode: number): readonly BuchiEdge[] {
    const { letters, graph, reader } = this;
    letters.reserve(state + 1);
    if (letters.get(state) === 0) {
      graph.enter(state);
      letters.set(state, reader.letter() + 1);
    }
    return reader.moves(letters.get(state) - 1, mode, graph.memory.budget);
  }

  /** It is 0 at first. */
  noteAt(state: number, mode: number): number {
    const notes = (this.notes[mode] ??= new PagedInts(this.graph.memory));
    notes.reserve(state + 1);
    return notes.get(state);
  }

  /** The pair must have been looked at. */
  note(state: number, mode: number, value: number): void {
    this.notes[mode].set(state, value);
  }

  /** Adds the pair to `part`, with a link for each step under each move. A dead state stutters. */
  writeOut(state: number, mode: number, part: MarkedGraph, numberOf: (state: number, mode: number) => number): void {
    const { graph } = this;
    const moves = this.moves(state, mode);
    const count = moves.length === 0 ? 0 : graph.all(state);
    for (const { target, marks } of moves) {
      if (count === 0) part.link(STUTTER, numberOf(state, target), marks);
      for (let index = 0; index < count; index++)
        part.link(graph.labels[index], numberOf(graph.targets[index], target), marks);
    }
    part.close();
  }
}
