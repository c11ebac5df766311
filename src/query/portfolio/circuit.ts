import { cached, lists } from "../../core/arrays.js";
import { exact, sumKey, type Condition } from "../../logic/condition.js";
import type { Summand } from "../../logic/formula.js";
import type { Structure } from "../../net/structure.js";

/** Rows of numbers, end to end. Row `i` lies from `starts[i]` to `starts[i + 1]`. */
function startsOf(rows: readonly (readonly unknown[])[]): Int32Array {
  const starts = new Int32Array(rows.length + 1);
  rows.forEach((row, index) => (starts[index + 1] = starts[index] + row.length));
  return starts;
}

/** The parent of a gate that is a transition's guard, and of one that is a whole condition. */
const GUARD = -1;
const ROOT = -2;
const MUTED = -3;

/**
 * A marking together with its enabled transitions and the values of some conditions, all kept up to date as transitions
 * fire, at a cost that follows what changes. Counters (the places, then sums of them) feed gates when they cross a
 * threshold, and a gate is true when it misses no input. The first gates are the transitions' guards.
 * All lies in flat typed arrays, since this is the inner loop of walks.
 */
export class Circuit {
  /** The tokens on each place, and then the sums. */
  readonly counters: Float64Array;
  /** The first `enabledCount` entries; the latest to become enabled tend to be last. */
  readonly enabled: Int32Array;
  enabledCount = 0;
  /** How many of the conditions that are not muted hold. */
  metCount = 0;

  private readonly roots: number[];
  private readonly parents: Int32Array;
  private readonly missing: Int32Array;
  private readonly positions: Int32Array;
  private readonly changeStarts: Int32Array;
  /** A reset place is written as its complement. */
  private readonly changePlaces: Int32Array;
  private readonly changeTokens: Float64Array;
  private readonly sumStarts: Int32Array;
  private readonly sumCounters: Int32Array;
  private readonly sumFactors: Float64Array;
  /** Per counter its thresholds, and per threshold its gates; as complements if they want the counter below it. */
  private readonly thresholdStarts: Int32Array;
  private readonly thresholds: Float64Array;
  private readonly wireStarts: Int32Array;
  private readonly wires: Int32Array;
  private readonly start: { counters: Float64Array; missing: Int32Array; enabled: Int32Array };

  /** No condition may be a constant, or contain one. */
  constructor(structure: Structure, conditions: readonly Condition[]) {
    const { net, rules } = structure;
    const counters = net.places.map(({ tokens }) => tokens);
    const wiring = counters.map(() => new Map<number, number[]>());
    const sums = lists<Summand>(counters.length);
    const sumNumbers = new Map<string, number>();
    const parents: number[] = [];
    const missing: number[] = [];
    const addGate = (parent: number, needed: number): number => (missing.push(needed), parents.push(parent) - 1);
    const wire = (counter: number, threshold: number, wantsReached: boolean, gate: number): void => {
      cached(wiring[counter], threshold, () => []).push(wantsReached ? gate : ~gate);
      if (counters[counter] >= threshold === wantsReached) missing[gate]--;
    };
    const addSum = (sum: readonly Summand[], sign: number): number => {
      for (const { place, factor } of sum) sums[place].push({ place: counters.length, factor: factor * sign });
      wiring.push(new Map());
      return (
        counters.push(
          sum.reduce((total, { place, factor }) => exact(total + exact(factor * sign * counters[place])), 0),
        ) - 1
      );
    };
    const feed = (condition: Condition, gate: number): void => {
      if (condition.op === "atMost") {
        const { sum, bound } = condition;
        const sign = Math.sign(sum[0].factor);
        const isPlace = sum.length === 1 && sum[0].factor === sign;
        const counter = isPlace ? sum[0].place : cached(sumNumbers, sumKey(sum), () => addSum(sum, sign));
        wire(counter, sign > 0 ? bound + 1 : 0 - bound, sign < 0, gate);
      } else if (condition.op !== "constant") {
        const inner = addGate(gate, condition.op === "and" ? condition.operands.length : 1);
        for (const operand of condition.operands) feed(operand, inner);
        if (missing[inner] <= 0) missing[gate]--;
      }
    };
    for (const { inputs, limits } of rules) {
      const gate = addGate(GUARD, inputs.length + limits.length);
      for (const { place, tokens } of inputs) wire(place, tokens, true, gate);
      for (const { place, tokens } of limits) wire(place, tokens, false, gate);
    }
    this.roots = conditions.map((condition) => {
      const root = addGate(ROOT, 1);
      feed(condition, root);
      return root;
    });

    const changes = rules.flatMap((rule) => rule.changes);
    this.changeStarts = startsOf(rules.map((rule) => rule.changes));
    this.changePlaces = new Int32Array(changes.map(({ place, resets }) => (resets ? ~place : place)));
    this.changeTokens = new Float64Array(changes.map(({ tokens }) => tokens));
    this.sumStarts = startsOf(sums);
    this.sumCounters = new Int32Array(sums.flat().map(({ place }) => place));
    this.sumFactors = new Float64Array(sums.flat().map(({ factor }) => factor));
    const thresholds = wiring.map((byThreshold) => [...byThreshold.keys()]);
    const wires = wiring.flatMap((byThreshold) => [...byThreshold.values()]);
    this.thresholdStarts = startsOf(thresholds);
    this.thresholds = new Float64Array(thresholds.flat());
    this.wireStarts = startsOf(wires);
    this.wires = new Int32Array(wires.flat());
    this.parents = new Int32Array(parents);
    this.counters = new Float64Array(counters);
    this.missing = new Int32Array(missing);
    this.enabled = new Int32Array(rules.length);
    this.positions = new Int32Array(rules.length);
    const enabled = new Int32Array(rules.keys()).filter((transition) => missing[transition] === 0);
    this.start = { counters: this.counters.slice(), missing: this.missing.slice(), enabled };
    this.restart();
  }

  /** Goes back to the initial marking. */
  restart(): void {
    const { counters, missing, enabled } = this.start;
    this.counters.set(counters);
    this.missing.set(missing);
    this.enabled.set(enabled);
    this.enabledCount = enabled.length;
    for (let index = 0; index < enabled.length; index++) this.positions[enabled[index]] = index;
    this.metCount = 0;
    for (let index = 0; index < this.roots.length; index++) if (this.isMet(index)) this.metCount++;
  }

  isEnabled(transition: number): boolean {
    return this.missing[transition] === 0;
  }

  isMet(condition: number): boolean {
    const root = this.roots[condition];
    return this.missing[root] <= 0 && this.parents[root] === ROOT;
  }

  /** The condition no longer counts as met. */
  mute(condition: number): void {
    if (this.isMet(condition)) this.metCount--;
    this.parents[this.roots[condition]] = MUTED;
  }

  /** Fires an enabled transition. */
  fire(transition: number): void {
    const { counters, changePlaces, sumStarts } = this;
    for (let change = this.changeStarts[transition], end = this.changeStarts[transition + 1]; change < end; change++) {
      let place = changePlaces[change];
      let tokens = this.changeTokens[change];
      if (place < 0) tokens -= counters[(place = ~place)];
      this.add(place, tokens);
      for (let sum = sumStarts[place]; sum < sumStarts[place + 1]; sum++) {
        this.add(this.sumCounters[sum], exact(this.sumFactors[sum] * tokens));
      }
    }
  }

  private add(counter: number, amount: number): void {
    const { thresholds, wires, wireStarts } = this;
    const before = this.counters[counter];
    const after = (this.counters[counter] = exact(before + amount));
    for (let at = this.thresholdStarts[counter], end = this.thresholdStarts[counter + 1]; at < end; at++) {
      const isReached = after >= thresholds[at];
      if (isReached === before >= thresholds[at]) continue;
      for (let index = wireStarts[at], last = wireStarts[at + 1]; index < last; index++) {
        const wire = wires[index];
        if (wire >= 0 === isReached) this.supply(wire ^ (wire >> 31));
        else this.withdraw(wire ^ (wire >> 31));
      }
    }
  }

  private supply(first: number): void {
    for (let gate = first; --this.missing[gate] === 0;) {
      const parent = this.parents[gate];
      if (parent === GUARD) this.enabled[(this.positions[gate] = this.enabledCount++)] = gate;
      else if (parent === ROOT) this.metCount++;
      if (parent < 0) return;
      gate = parent;
    }
  }

  private withdraw(first: number): void {
    for (let gate = first; this.missing[gate]++ === 0;) {
      const parent = this.parents[gate];
      if (parent === GUARD) {
        const last = this.enabled[--this.enabledCount];
        this.enabled[(this.positions[last] = this.positions[gate])] = last;
      } else if (parent === ROOT) this.metCount--;
      if (parent < 0) return;
      gate = parent;
    }
  }
}
