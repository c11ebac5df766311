import type { Budget } from "../../core/budget.js";
import { exact } from "../../logic/condition.js";
import type { Arc, Net } from "../net.js";
import type { Amount, Structure } from "../structure.js";

/**
 * What a reduction must keep, from the least to the most:
 * - `reachability`: which token counts the observed places can have together;
 * - `deadlock`: whether a dead marking is reachable;
 * - `ltl`: the maximal runs as the observed places show them, up to repetition;
 * - `ctl`: that, and where the runs branch;
 * - `steps`: every single step, so any formula, X included.
 */
export type Keeps = "reachability" | "deadlock" | "ltl" | "ctl" | "steps";

export const EVERYTHING: readonly Keeps[] = ["reachability", "deadlock", "ltl", "ctl", "steps"];

export interface ReductionRule {
  readonly keeps: readonly Keeps[];
  /** Applies the rule wherever it fits, and tells whether it did. */
  apply(draft: Draft): boolean;
}

/** A firing sequence of the original net, nested so that joining two costs nothing. */
export type Steps = number | readonly Steps[];

/** Tokens by place. */
export type Weights = Map<DraftPlace, number>;

export interface DraftPlace {
  /** In the original net. */
  readonly index: number;
  tokens: number;
  isObserved: boolean;
  readonly consumers: Set<DraftTransition>;
  readonly producers: Set<DraftTransition>;
  /** The transitions that it inhibits or that reset it. */
  readonly specials: Set<DraftTransition>;
}

export interface DraftTransition {
  readonly inputs: Weights;
  readonly outputs: Weights;
  readonly limits: Weights;
  readonly resets: readonly DraftPlace[];
  /** What firing it stands for. */
  steps: Steps;
}

const ARCS_TO_WRITE = 500_000;
const REWRITES = 8;
const ADDED_A_CHECK = 256;

/** A net under reduction. Transitions are replaced, except by `absorb`, and a removed place takes its arcs along. */
export class Draft {
  readonly places = new Set<DraftPlace>();
  readonly transitions = new Set<DraftTransition>();
  /** What leads from the original initial marking to this one. */
  readonly opening: Steps[] = [];
  /** Fusing ends when it has written this many more arcs, which keeps the time linear in deeply nested nets. */
  arcsLeft: number;
  private added = 0;

  constructor(
    private readonly original: Structure,
    observed: Iterable<number>,
    readonly keeps: Keeps,
    private readonly budget?: Budget,
  ) {
    this.arcsLeft = ARCS_TO_WRITE + REWRITES * original.net.arcs.length;
    const places = original.net.places.map(({ tokens }, index): DraftPlace => {
      return { index, tokens, isObserved: false, consumers: new Set(), producers: new Set(), specials: new Set() };
    });
    for (const place of observed) places[place].isObserved = true;
    for (const place of places) this.places.add(place);
    const weights = (amounts: readonly Amount[]): Weights => {
      const result: Weights = new Map();
      for (const { place, tokens } of amounts) result.set(places[place], tokens);
      return result;
    };
    original.rules.forEach(({ inputs, outputs, limits, changes }, steps) => {
      const resets = changes.filter(({ resets }) => resets).map(({ place }) => places[place]);
      this.add({ inputs: weights(inputs), outputs: weights(outputs), limits: weights(limits), resets, steps });
    });
  }

  add(transition: DraftTransition): void {
    this.transitions.add(transition);
    this.arcsLeft -= transition.inputs.size + transition.outputs.size;
    if (++this.added % ADDED_A_CHECK === 0) this.budget?.check();
    for (const place of transition.inputs.keys()) place.consumers.add(transition);
    for (const place of transition.outputs.keys()) place.producers.add(transition);
    for (const place of [...transition.limits.keys(), ...transition.resets]) place.specials.add(transition);
  }

  remove(transition: DraftTransition): void {
    this.transitions.delete(transition);
    for (const place of transition.inputs.keys()) place.consumers.delete(transition);
    for (const place of transition.outputs.keys()) place.producers.delete(transition);
    for (const place of [...transition.limits.keys(), ...transition.resets]) place.specials.delete(transition);
  }

  /** Gives one transition the input and output arcs of another, which must have no others and goes. */
  absorb(host: DraftTransition, guest: DraftTransition, steps: Steps): void {
    this.remove(guest);
    for (const [side, users] of [
      ["inputs", "consumers"],
      ["outputs", "producers"],
    ] as const) {
      for (const [place, weight] of guest[side]) {
        host[side].set(place, exact((host[side].get(place) ?? 0) + weight));
        place[users].add(host);
      }
    }
    host.steps = steps;
  }

  /** The place must be plain. */
  removePlace(place: DraftPlace): void {
    this.places.delete(place);
    for (const transition of place.consumers) transition.inputs.delete(place);
    for (const transition of place.producers) transition.outputs.delete(place);
  }

  /** The net as it stands, with places and transitions in the order of their sets. Capacities have become inhibitors. */
  toNet(): Net {
    const { net } = this.original;
    const numbers = new Map([...this.places].map((place, number) => [place, number]));
    const arcs: Arc[] = [];
    const transitions = [...this.transitions].map(({ inputs, outputs, limits, resets, steps }, transition) => {
      const connect = (kind: Arc["kind"], place: DraftPlace, weight: number): void =>
        void arcs.push({ kind, place: numbers.get(place)!, transition, weight });
      inputs.forEach((weight, place) => connect("input", place, weight));
      outputs.forEach((weight, place) => connect("output", place, weight));
      limits.forEach((weight, place) => connect("inhibitor", place, weight));
      for (const place of resets) connect("reset", place, 1);
      let first = steps;
      while (typeof first !== "number") first = first[0];
      return { id: String(transition), origin: net.transitions[first].origin };
    });
    const places = [...this.places].map(({ index, tokens }) => {
      const { id, origin } = net.places[index];
      return { id, origin, tokens };
    });
    return { places, transitions, arcs, finalMarkings: [] };
  }
}

/** No formula reads it, it inhibits nothing and nothing resets it: more tokens on it can only enable more. */
export function isPlain(place: DraftPlace): boolean {
  return !place.isObserved && place.specials.size === 0;
}

/** What the transition adds to a place that it does not reset. */
export function gain({ inputs, outputs }: DraftTransition, place: DraftPlace): number {
  return (outputs.get(place) ?? 0) - (inputs.get(place) ?? 0);
}

/** The transition has only input and output arcs, all of them at plain places. */
export function isSilent({ inputs, outputs, limits, resets }: DraftTransition): boolean {
  if (limits.size > 0 || resets.length > 0) return false;
  for (const place of inputs.keys()) if (!isPlain(place)) return false;
  for (const place of outputs.keys()) if (!isPlain(place)) return false;
  return true;
}

/** It takes one token from one place, and nothing else. */
export function takesOneToken({ inputs }: DraftTransition): boolean {
  return inputs.size === 1 && inputs.values().next().value === 1;
}
