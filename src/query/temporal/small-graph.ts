import type { Budget } from "../../core/budget.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import type { Steps } from "../../search/temporal/observed-system.js";
import { NetSpace } from "../net-space.js";
import type { Asker } from "../portfolio/askers.js";
import type { Portfolio } from "../portfolio/portfolio.js";
import { attempting, type Explored } from "./question.js";

/** The graph is given up at this many states or steps, after about half a second. */
const MOST_STATES = 150_000;
const MOST_WORK = 2_500_000;
const EXPLORING = { share: 3, delay: 30 };
const STATES_A_TURN = 256;

/** The whole graph of a net that has a small one. All formulas share it, and then need no other method. */
export class SmallGraph {
  private explored: Explored | undefined;
  private waiting: { asker: Asker; serve: (explored: Explored) => void }[] | undefined = [];

  constructor(private readonly portfolio: Portfolio) {}

  /** Calls `serve` once the graph is there, if it ever is. */
  use(asker: Asker, serve: (explored: Explored) => void): void {
    if (this.explored !== undefined) return serve(this.explored);
    const { waiting } = this;
    if (waiting?.push({ asker, serve }) !== 1) return;
    this.portfolio.scheduler.add({
      ...EXPLORING,
      start: (budget) => attempting(this.explore(budget)),
      isWanted: () => {
        if (!waiting.some((entry) => entry.asker.isOpen())) waiting.length = 0;
        return waiting.length > 0;
      },
      onResult: (explored: Explored) => {
        this.explored = explored;
        for (const entry of waiting) if (entry.asker.isOpen()) entry.serve(explored);
      },
    });
  }

  private *explore(budget: Budget): Steps<Explored | undefined> {
    const space = new NetSpace(this.portfolio.structure.net, budget, false);
    const graph = new LazyGraph(space.system, budget);
    for (let state = 0; state < graph.size; state++) {
      if (graph.size > MOST_STATES || graph.work > MOST_WORK) return (this.waiting = undefined);
      graph.all(state);
      if (state % STATES_A_TURN === 0) yield;
    }
    return { space, graph };
  }
}
