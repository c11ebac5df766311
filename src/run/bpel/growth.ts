import { cached } from "../../core/arrays.js";
import { siteOf, type Effect, type Plan, type Replicated } from "../../process/bpel/action.js";
import { faultKey, type FaultKind } from "../../process/bpel/faults.js";
import { Outgrown } from "../simulation.js";

/** Each gain starts the run again, so a fault that has come at more sites is allowed for at all. */
const MOST_SITES = 3;

/** A plan that starts with the least net, and gains the instances, copies and faults that runs turn out to need. */
export class GrowingPlan implements Plan {
  readonly concrete = true;
  instances = 1;
  private readonly counts = new Map<Replicated, number>();
  /** The faults of one site, or of all effects of a kind. */
  private readonly raised = new Map<object | Effect["kind"], FaultKind[]>();
  private readonly sites = new Map<string, Effect[]>();

  copies(construct: Replicated): number {
    return this.counts.get(construct) ?? 1;
  }

  faults(effect: Effect): readonly FaultKind[] {
    return [...(this.raised.get(siteOf(effect)) ?? []), ...(this.raised.get(effect.kind) ?? [])];
  }

  /** Throws `Outgrown` unless the net has a step for this fault. */
  needFault(effect: Effect, fault: FaultKind): void {
    if (this.faults(effect).some((known) => faultKey(known) === faultKey(fault))) return;
    const sites = cached(this.sites, `${effect.kind} ${faultKey(fault)}`, () => []).push(effect);
    cached(this.raised, sites > MOST_SITES ? effect.kind : siteOf(effect), () => []).push(fault);
    throw new Outgrown();
  }

  needCopy(construct: Replicated): never {
    this.counts.set(construct, this.copies(construct) * 2);
    throw new Outgrown();
  }

  needInstance(): never {
    this.instances *= 2;
    throw new Outgrown();
  }
}
