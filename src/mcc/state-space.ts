import { Budget } from "../core/budget.js";
import type { CensusCrew } from "../query/packed-census.js";
import type { Asker } from "../query/portfolio/askers.js";
import type { Method } from "../query/portfolio/attempt.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import { stateSpace } from "../query/state-space.js";
import { figures } from "../query/symbolic/measures.js";

export interface Counts {
  /** In the order of `FIGURES`. */
  readonly values: readonly (bigint | number | "+inf")[];
  readonly methods: readonly Method[];
}

/** Races a decision diagram with the explicit count. That cannot be paused, so it runs beside the scheduler. */
export async function countStates(portfolio: Portfolio, asker: Asker<Counts>, crew?: CensusCrew): Promise<void> {
  const { scheduler, structure } = portfolio;
  const { budget } = scheduler;
  portfolio.diagrams.use(asker, function* (sets) {
    const { states, edges, mostInPlace, mostPerMarking } = yield* figures(sets);
    return { values: [states, edges, mostInPlace, mostPerMarking], methods: ["decision-diagrams"] as const };
  });
  if (scheduler.lane.index > 0) return scheduler.run();

  const ending = new AbortController();
  const onProgress = (): void => {
    if (asker.isOpen()) budget.check();
    else ending.abort();
  };
  const explicitly = async (): Promise<void> => {
    const space = await stateSpace(
      structure.net,
      new Budget({ memory: budget.memory / 2 / 2 ** 20, signal: ending.signal, onProgress }),
      { crew },
    );
    if (space.kind === "unknown") scheduler.stopped = space.stop;
    else if (space.kind === "infinite")
      asker.onAnswer({ values: ["+inf", "+inf", "+inf", "+inf"], methods: ["search"] });
    else {
      const { edges, mostInPlace, mostPerMarking } = space.tally;
      asker.onAnswer({ values: [space.states, edges, mostInPlace, mostPerMarking], methods: ["search"] });
    }
  };
  try {
    await Promise.all([explicitly(), scheduler.run()]);
  } finally {
    ending.abort();
  }
  if (asker.isOpen()) budget.check();
}
