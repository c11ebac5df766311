import type { Origin } from "../../core/origin.js";
import type { Arc, Place, Transition } from "../net.js";
import type { ColouredNet, Inscription, Variable } from "./coloured-net.js";

/** A transition to add. `from`, `to`, `unless` and `clears` are control places; `reads` and `writes` variables. */
export interface Step<Action> extends Partial<Inscription<Action>> {
  readonly origin: Origin;
  readonly action: Action;
  readonly from: readonly number[];
  readonly to: readonly number[];
  /** Places that must be empty. */
  readonly unless?: readonly number[];
  /** Places that it empties. */
  readonly clears?: readonly number[];
  readonly silent?: boolean;
}

/** Collects the nodes of a coloured net. Each method returns the index of what it adds. */
export class ColouredNetBuilder<Action> {
  readonly places: Place[] = [];
  readonly transitions: Transition[] = [];
  readonly variables: Variable[] = [];
  readonly inscriptions: Inscription<Action>[] = [];
  private readonly arcs: Arc[] = [];

  place(origin: Origin, tokens = 0): number {
    return this.places.push({ id: `p${this.places.length}`, origin, tokens }) - 1;
  }

  variable(name: string, origin: Origin, unordered?: boolean): number {
    return this.variables.push({ name, origin, unordered }) - 1;
  }

  transition({ origin, action, from, to, unless, clears, reads = [], writes = [], silent }: Step<Action>): number {
    const transition = this.transitions.length;
    this.transitions.push({ id: `t${transition}`, origin, silent });
    this.inscriptions.push({ action, reads, writes });
    for (const place of from) this.arc("input", place, transition);
    for (const place of to) this.arc("output", place, transition);
    for (const place of unless ?? []) this.arc("inhibitor", place, transition);
    for (const place of clears ?? []) this.arc("reset", place, transition);
    return transition;
  }

  arc(kind: Arc["kind"], place: number, transition: number, weight = 1): void {
    this.arcs.push({ kind, place, transition, weight });
  }

  /** The net, which is complete when each of the `ends` has a token and no other place has. */
  build(name: string, ends: readonly number[], racing?: ReadonlySet<number>): ColouredNet<Action> {
    const { places, transitions, arcs, variables, inscriptions } = this;
    const final = new Float64Array(places.length);
    for (const place of ends) final[place] = 1;
    const finalMarkings = ends.length === 0 ? [] : [final];
    return { skeleton: { name, places, transitions, arcs, finalMarkings }, variables, inscriptions, racing };
  }
}
