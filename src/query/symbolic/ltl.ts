import { lists } from "../../core/arrays.js";
import { graphOf, strongComponents } from "../../core/components.js";
import { acceptsEverything, type Buchi } from "../../logic/buchi.js";
import { joined, negated, type Condition } from "../../logic/condition.js";
import { EMPTY } from "./forest.js";
import type { MarkingSets, Pausing } from "./marking-sets.js";

/** An edge of the automaton, with the reachable markings in which it can be taken. */
interface Edge {
  readonly source: number;
  readonly target: number;
  readonly marks: number;
  readonly guard: number;
}

/** Per state of the automaton, a set of markings. */
type Pairs = number[];

/** Whether the automaton accepts some run of the net, in which a dead marking repeats for ever. */
export function* acceptsSomeRun(sets: MarkingSets, automaton: Buchi, atoms: readonly Condition[]): Pausing<boolean> {
  const { states } = automaton;
  if (states.length === 0) return false;
  const edges: Edge[] = [];
  for (const [source, state] of states.entries()) {
    for (const { guard, target, marks } of state.edges) {
      const literals = guard.map((code) => (code & 1 ? negated(atoms[code >> 1]) : atoms[code >> 1]));
      const markings = yield* sets.meeting(joined("and", literals));
      if (markings !== EMPTY) edges.push({ source, target, marks, guard: markings });
    }
  }
  const product = new Product(sets, yield* sets.dead(), edges, states.length);
  const reached = yield* product.reached((state) => acceptsEverything(automaton, state));
  if (reached === undefined) return true;

  const successors = lists(states.length);
  for (const { source, target } of edges) successors[source].push(target);
  const { of, count } = strongComponents(graphOf(successors), [0]);
  for (let component = 0; component < count; component++) {
    const inner = edges.filter(({ source, target }) => of[source] === component && of[target] === component);
    const pairs = reached.map((set, state) => (of[state] === component ? set : EMPTY));
    if (yield* new Product(sets, product.dead, inner, states.length).hasAcceptingCycle(pairs)) return true;
  }
  return false;
}

/** The net beside some edges of an automaton. An edge reads a marking as the net leaves it. */
class Product {
  private readonly leaving: Edge[][];
  private readonly entering: Edge[][];
  private readonly waiting = new Map<number, number>();

  constructor(
    private readonly sets: MarkingSets,
    readonly dead: number,
    private readonly edges: readonly Edge[],
    states: number,
  ) {
    this.leaving = lists(states);
    this.entering = lists(states);
    for (const edge of edges) {
      this.leaving[edge.source].push(edge);
      this.entering[edge.target].push(edge);
    }
  }

  /** The reachable pairs, or nothing once a state is reached that `isFinal`. */
  *reached(isFinal: (state: number) => boolean): Pausing<Pairs | undefined> {
    const { sets } = this;
    const pairs: Pairs = this.leaving.map((_, state) => (state === 0 ? sets.initial : EMPTY));
    const stale = new Set([0]);
    for (const state of stale) {
      if (isFinal(state)) return undefined;
      stale.delete(state);
      const waiting = yield* this.waitingIn(state);
      const waited = yield* sets.ledTo(yield* sets.intersection(pairs[state], waiting), waiting);
      pairs[state] = yield* sets.union(pairs[state], yield* sets.union(waited, yield* this.after(waited)));
      for (const { target, guard } of this.leaving[state]) {
        if (target === state) continue;
        const grown = yield* sets.union(
          pairs[target],
          yield* this.after(yield* sets.intersection(pairs[state], guard)),
        );
        if (grown !== pairs[target]) stale.add(target);
        pairs[target] = grown;
      }
    }
    return pairs;
  }

  /** Emerson and Lei's fixed point: keeps the pairs from which each kind of mark can be met, until they stay. */
  *hasAcceptingCycle(start: Pairs): Pausing<boolean> {
    const { sets, edges } = this;
    const kinds = new Map<string, Edge[]>();
    for (let bit = 0; bit < 32; bit++) {
      const hasMark = ({ marks }: Edge): boolean => (marks & (1 << bit)) !== 0;
      kinds.set(edges.map(hasMark).join(), edges.filter(hasMark));
    }
    for (let pairs = start, last: Pairs = []; pairs.join() !== last.join();) {
      last = pairs;
      for (const marked of kinds.values()) {
        const meeting: Pairs = pairs.map(() => EMPTY);
        for (const edge of marked)
          meeting[edge.source] = yield* sets.union(
            meeting[edge.source],
            yield* this.before(edge, pairs[edge.target], pairs),
          );
        pairs = marked.length === edges.length ? meeting : yield* this.leadingTo(meeting, pairs);
        if (pairs.every((set) => set === EMPTY)) return false;
      }
    }
    return true;
  }

  private *leadingTo(goal: Pairs, within: Pairs): Pausing<Pairs> {
    const { sets } = this;
    const pairs = [...goal];
    const stale = new Set(pairs.keys());
    for (const state of stale) {
      stale.delete(state);
      if (pairs[state] === EMPTY) continue;
      const waiting = yield* sets.intersection(within[state], yield* this.waitingIn(state));
      pairs[state] = yield* sets.leadingTo(pairs[state], yield* sets.union(pairs[state], waiting));
      for (const edge of this.entering[state]) {
        if (edge.source === state) continue;
        const grown = yield* sets.union(pairs[edge.source], yield* this.before(edge, pairs[state], within));
        if (grown !== pairs[edge.source]) stale.add(edge.source);
        pairs[edge.source] = grown;
      }
    }
    return pairs;
  }

  /** The markings in which the automaton can stay in the state. */
  private *waitingIn(state: number): Pausing<number> {
    if (!this.waiting.has(state)) {
      let set = EMPTY;
      for (const { target, guard } of this.leaving[state])
        if (target === state) set = yield* this.sets.union(set, guard);
      this.waiting.set(state, set);
    }
    return this.waiting.get(state)!;
  }

  private *after(set: number): Pausing<number> {
    const { sets } = this;
    return yield* sets.union(yield* sets.after(set, sets.reachable), yield* sets.intersection(set, this.dead));
  }

  /** The markings, within those of the edge's source, from which it leads into the set. */
  private *before({ source, guard }: Edge, set: number, within: Pairs): Pausing<number> {
    const { sets } = this;
    const allowed = yield* sets.intersection(within[source], guard);
    const staying = yield* sets.intersection(allowed, yield* sets.intersection(set, this.dead));
    return yield* sets.union(staying, yield* sets.before(set, allowed));
  }
}
