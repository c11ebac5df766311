import { listsOf } from "../core/lists-of.js";
import type { Dependencies } from "../core/transition-system.js";
import type { MarkingSystem } from "./marking-system.js";
import type { Rule } from "./structure.js";

/** The ways in which a transition can bear on a place. Each place has one set of transitions for each. */
const LOWERS = 0;
const RAISES = 1;
const NEEDS = 2;
const FEARS = 3;
const RESETS = 4;
const BEARINGS = 5;

/** Which transitions of a net depend on each other, read against the system's current marking. */
export class NetDependencies implements Dependencies {
  readonly sets: (readonly number[])[];
  readonly conflicts: number[][];
  readonly enablers: number[][];
  /** Per place and bearing, its index in `sets`. Set 0 is the empty one. */
  private readonly indices: Int32Array;

  /**
   * @param keepPeaks Make taking from a place depend on putting there. Else a reduced search may always carry the
   * first token away before the second arrives. It holds for all places, or for the flagged ones.
   */
  constructor(
    private readonly system: MarkingSystem,
    keepPeaks: boolean | Uint8Array,
  ) {
    const { rules, net } = system.structure;
    const indices = (this.indices = new Int32Array(net.places.length * BEARINGS));
    let setCount = 1;
    forEachBearing(rules, (_, key) => (indices[key] ||= setCount++));
    this.sets = listsOf(setCount, (add) => forEachBearing(rules, (transition, key) => add(indices[key], transition)));
    const found: number[] = [];
    let count = 0;
    const conflict = (place: number, bearing: number): void => {
      const set = this.index(place, bearing);
      if (set !== 0) found[count++] = set;
    };
    const keepsPeak = (place: number): boolean => (typeof keepPeaks === "boolean" ? keepPeaks : keepPeaks[place] === 1);
    this.conflicts = rules.map(({ inputs, limits, changes }) => {
      count = 0;
      for (const { place } of inputs) conflict(place, LOWERS);
      for (const { place } of limits) conflict(place, RAISES);
      for (const { place, tokens, resets } of changes) {
        conflict(place, resets ? LOWERS : RESETS);
        if (resets || tokens < 0) conflict(place, NEEDS);
        if (resets || (tokens < 0 && keepsPeak(place))) conflict(place, RAISES);
        if (tokens > 0) conflict(place, FEARS);
      }
      return found.slice(0, count);
    });
    this.enablers = rules.map(({ inputs, limits }) => {
      count = 0;
      for (const { place } of inputs) found[count++] = this.index(place, RAISES);
      for (const { place } of limits) found[count++] = this.index(place, LOWERS);
      return found.slice(0, count);
    });
  }

  blockers(transition: number, into: number[]): number {
    const { marking, forbidden, structure } = this.system;
    if (forbidden?.[transition]) {
      into[0] = 0;
      return 1;
    }
    const { inputs, limits } = structure.rules[transition];
    let count = 0;
    for (let index = 0; index < inputs.length; index++) {
      const { place, tokens } = inputs[index];
      if (marking[place] < tokens) into[count++] = this.index(place, RAISES);
    }
    for (let index = 0; index < limits.length; index++) {
      const { place, tokens } = limits[index];
      if (marking[place] >= tokens) into[count++] = this.index(place, LOWERS);
    }
    return count;
  }

  /** The transitions that can leave more tokens on the place than they found. */
  raising(place: number): readonly number[] {
    return this.sets[this.index(place, RAISES)];
  }

  /** The transitions that can leave fewer. */
  lowering(place: number): readonly number[] {
    return this.sets[this.index(place, LOWERS)];
  }

  private index(place: number, bearing: number): number {
    return this.indices[place * BEARINGS + bearing];
  }
}

/** Names each transition with each place and bearing that it has, as `place * BEARINGS + bearing`. */
function forEachBearing(rules: readonly Rule[], visit: (transition: number, key: number) => void): void {
  for (let transition = 0; transition < rules.length; transition++) {
    const { inputs, limits, changes } = rules[transition];
    for (const { place } of inputs) visit(transition, place * BEARINGS + NEEDS);
    for (const { place } of limits) visit(transition, place * BEARINGS + FEARS);
    for (const { place, tokens, resets } of changes) {
      if (resets) visit(transition, place * BEARINGS + RESETS);
      if (resets || tokens < 0) visit(transition, place * BEARINGS + LOWERS);
      if (tokens > 0) visit(transition, place * BEARINGS + RAISES);
    }
  }
}
