import { cached } from "../../core/arrays.js";
import { siteOf, type Effect, type Plan, type Replicated } from "../../process/bpel/action.js";
import { faultKey, type FaultKind } from "../../process/bpel/faults.js";
import { Outgrown } from "../simulation.js";

/** A plan that starts with the least net, and gains the instances, copies and faults that runs turn out to need. */
export class GrowingPlan implements Plan {
  readonly concrete = true;
  instances = 1;
  private readonly counts = new Map<Replicated, number>();
  private readonly raised = new Map<object, FaultKind[]>();

  copies(construct: Replicated): number {
    return this.counts.get(construct) ?? 1;
  }

  faults(effect: Effect): readonly FaultKind[] {
    return this.raised.get(siteOf(effect)) ?? [];
  }

  /** Throws `Outgrown` unless the net has a step for this fault. */
  needFault(effect: Effect, fault: FaultKind): void {
    if (this.faults(effect).some((known) => faultKey(known) === faultKey(fault))) return;
    cached(this.raised, siteOf(effect), () => []).push(fault);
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
