import { OutOfBudget, type Budget } from "../core/budget.js";
import { listsOf } from "../core/lists-of.js";
import { MAX_TOKENS, type Arc, type Marking, type Net } from "./net.js";

export interface Amount {
  readonly place: number;
  readonly tokens: number;
}

/** What firing does to one place: set it to `tokens` if `resets`, else add `tokens`, which may be negative. */
export interface Change extends Amount {
  readonly resets: boolean;
}

/** A transition with its arcs resolved. Each list is sorted by place and names a place once. */
export interface Rule {
  /** It needs at least these tokens, and takes them. */
  readonly inputs: readonly Amount[];
  readonly outputs: readonly Amount[];
  /** It needs fewer than these tokens: inhibitor arcs and capacities. */
  readonly limits: readonly Amount[];
  readonly changes: readonly Change[];
}

/** A net compiled for firing and for walking along its arcs. */
export interface Structure {
  readonly net: Net;
  readonly rules: readonly Rule[];
  /** Per place, the transitions with an input arc from it. */
  readonly consumers: readonly (readonly number[])[];
  /** Per place, the transitions with an output arc to it. */
  readonly producers: readonly (readonly number[])[];
  /** Per place: no limit or reset concerns it, so more tokens on it never prevent or alter a run. */
  readonly monotone: readonly boolean[];
}

/** Nets with more arcs are compiled once. For small ones, the weak map costs the collector more than it saves. */
const ARCS_WORTH_KEEPING = 2_000;
const RULES_A_CHECK = 4096;
const compiled = new WeakMap<Net, Structure>();

export function compile(net: Net, budget?: Budget): Structure {
  const known = compiled.get(net);
  if (known !== undefined) return known;
  const { places, transitions, arcs } = net;
  const arcsOf = listsOf<Arc>(transitions.length, (add) => arcs.forEach((arc) => add(arc.transition, arc)));
  const compiler = new RuleCompiler(net);
  const rules = arcsOf.map((own, transition) => {
    if (transition % RULES_A_CHECK === RULES_A_CHECK - 1) budget?.check();
    return compiler.compile(own);
  });
  const byPlace = (side: "inputs" | "outputs"): (readonly number[])[] =>
    listsOf(places.length, (add) => {
      for (let index = 0; index < rules.length; index++) for (const { place } of rules[index][side]) add(place, index);
    });
  const structure = {
    net,
    rules,
    consumers: byPlace("inputs"),
    producers: byPlace("outputs"),
    monotone: compiler.monotone,
  };
  if (arcs.length > ARCS_WORTH_KEEPING) compiled.set(net, structure);
  return structure;
}

const NO_LIMITS: readonly Amount[] = [];

/** Its lists are reused, and each rule gets a copy of just the size that it needs. */
class RuleCompiler {
  readonly monotone: boolean[];
  private readonly inputs: Amount[] = [];
  private readonly outputs: Amount[] = [];
  private readonly limits: Amount[] = [];
  private readonly changes: Change[] = [];

  constructor(private readonly net: Net) {
    this.monotone = net.places.map(() => true);
  }

  compile(unsorted: readonly Arc[]): Rule {
    const { net, inputs, outputs, limits, changes } = this;
    let [inputCount, outputCount, limitCount, changeCount] = [0, 0, 0, 0];
    const isSorted = unsorted.every(({ place }, index) => index === 0 || unsorted[index - 1].place <= place);
    const arcs = isSorted ? unsorted : unsorted.toSorted((left, right) => left.place - right.place);
    for (let index = 0; index < arcs.length;) {
      const { place } = arcs[index];
      let taken = 0;
      let put = 0;
      let limit = Infinity;
      let resets = false;
      for (; index < arcs.length && arcs[index].place === place; index++) {
        const { kind, weight } = arcs[index];
        if (kind === "input") taken += weight;
        else if (kind === "output") put += weight;
        else if (kind === "inhibitor") limit = Math.min(limit, weight);
        else resets = true;
      }
      if (taken > MAX_TOKENS || put > MAX_TOKENS) throw tooManyTokens(net, place);
      const tokens = resets ? put : put - taken;
      const { capacity = Infinity } = net.places[place];
      if (tokens > capacity) limit = 0;
      else if (tokens > 0 && !resets) limit = Math.min(limit, capacity - tokens + 1);
      if (taken > 0) inputs[inputCount++] = { place, tokens: taken };
      if (put > 0) outputs[outputCount++] = { place, tokens: put };
      if (limit < Infinity) limits[limitCount++] = { place, tokens: limit };
      if (tokens !== 0 || resets) changes[changeCount++] = { place, tokens, resets };
      if (limit < Infinity || resets) this.monotone[place] = false;
    }
    return {
      inputs: inputs.slice(0, inputCount),
      outputs: outputs.slice(0, outputCount),
      limits: limitCount === 0 ? NO_LIMITS : limits.slice(0, limitCount),
      changes: changes.slice(0, changeCount),
    };
  }
}

export function tooManyTokens(net: Net, place: number): OutOfBudget {
  return new OutOfBudget("bound", `"${net.places[place].id}" would hold more than ${MAX_TOKENS} tokens.`);
}

export function isEnabled({ inputs, limits }: Rule, marking: Marking): boolean {
  for (let index = 0; index < inputs.length; index++) {
    if (marking[inputs[index].place] < inputs[index].tokens) return false;
  }
  for (let index = 0; index < limits.length; index++) {
    if (marking[limits[index].place] >= limits[index].tokens) return false;
  }
  return true;
}

export function isDead(structure: Structure, marking: Marking): boolean {
  return !structure.rules.some((rule) => isEnabled(rule, marking));
}

export function tokensAfter(change: Change, marking: Marking): number {
  return change.resets ? change.tokens : marking[change.place] + change.tokens;
}

/** Fires an enabled transition in place. */
export function fire(structure: Structure, transition: number, marking: Marking): void {
  for (const change of structure.rules[transition].changes) {
    marking[change.place] = tokensAfter(change, marking);
    if (marking[change.place] > MAX_TOKENS) throw tooManyTokens(structure.net, change.place);
  }
}

/** The marking that `path` leads to, or nothing if one of its steps is not enabled. */
export function replay(structure: Structure, from: Marking, path: Iterable<number>): Marking | undefined {
  const marking = from.slice();
  for (const transition of path) {
    if (!isEnabled(structure.rules[transition], marking)) return undefined;
    fire(structure, transition, marking);
  }
  return marking;
}
