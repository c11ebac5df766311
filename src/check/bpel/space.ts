import { cached } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import type { NetDependencies } from "../../net/dependencies.js";
import type { BpelStep } from "../../process/bpel/action.js";
import type { ControlNet } from "../../process/bpel/control.js";
import { BpelDependencies } from "../../process/bpel/dependencies.js";
import { NetSpace, type NetPlan, type NetSearch, type Reduction } from "../../query/net-space.js";
import { earliestFirst } from "../../search/earliest-first.js";
import type { Visitor } from "../../search/exploration.js";

/** A BPEL process with its data left open, prepared for searches. */
export class BpelSpace extends NetSpace {
  /** The tokens in all states visited so far, which is what they have cost, and where searches are to give up. */
  tokens = 0;
  mostTokens = Infinity;
  private choices: (readonly number[])[] | undefined;
  private entries: Set<number> | undefined;
  private fewer: NetDependencies | undefined;

  constructor(
    readonly control: ControlNet,
    budget: Budget,
    reduces?: boolean,
  ) {
    super(control.skeleton, budget, reduces);
  }

  /** The places from which activities start. */
  get entryPlaces(): ReadonlySet<number> {
    return (this.entries ??= new Set([...this.control.entries.values()].flat()));
  }

  step(transition: number): BpelStep | undefined {
    const { action } = this.control.inscriptions[transition];
    return action.kind === "bpel" ? action : undefined;
  }

  /** Only what the data or a partner chooses is a decision. Other steps that share a place are never enabled together. */
  override get clusters(): (readonly number[])[] {
    const byPlace = new Map<number, number[]>();
    return (this.choices ??= this.net.transitions.map((_, transition) => {
      const choice = this.step(transition)?.choice;
      const cluster = choice === undefined ? [] : cached(byPlace, choice, () => []);
      cluster.push(transition);
      return cluster;
    }));
  }

  override search(plan: NetPlan): NetSearch {
    const visit: Visitor = (state, enabledCount) => {
      if ((this.tokens += this.system.markedCount) > this.mostTokens) throw new OutOfBudget("bound");
      return plan.visit?.(state, enabledCount) ?? "expand";
    };
    return super.search({ ...plan, visit });
  }

  override keepingEnds(postponed?: Uint8Array): Reduction {
    const plain = super.keepingEnds(postponed);
    return (seeds) => (seeds || postponed ? plain(seeds) : earliestFirst((seed) => plain([seed])!, plain()!));
  }

  protected override dependenciesFor(): NetDependencies {
    return (this.fewer ??= this.budget.interruptibly(
      () => new BpelDependencies(this.system, this.control.inscriptions, false),
    ));
  }
}
