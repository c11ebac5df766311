import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { ContestProperty } from "../formats/mcc/read.js";
import type { Net } from "../net/net.js";
import { compile } from "../net/structure.js";
import type { CensusCrew } from "../query/packed-census.js";
import type { Asker } from "../query/portfolio/askers.js";
import type { Method } from "../query/portfolio/attempt.js";
import { Portfolio } from "../query/portfolio/portfolio.js";
import { Scheduler, type Lane } from "../query/portfolio/scheduler.js";
import { Formulas } from "../query/temporal/formulas.js";
import type { Board } from "./board.js";
import { contestAnswer, FIGURES, type ExaminationName, type GlobalExamination } from "./examinations.js";
import { GLOBAL_PROPERTIES } from "./global-properties.js";
import { answerQuickly, looksLikeALargeProcess } from "./large-process.js";
import { countStates } from "./state-space.js";
import { askBound } from "./upper-bounds.js";

export interface Paper {
  readonly examination: ExaminationName;
  readonly net: Net;
  /** The questions, if the examination has a file of them. */
  readonly properties?: readonly ContestProperty[];
}

/**
 * Posts each answer as soon as it is known. Throws `OutOfBudget` when the time ends. If it returns with questions open,
 * every method has given up, and it tells the last reason.
 */
export async function examine(
  { examination, net, properties }: Paper,
  board: Board,
  budget: Budget,
  lane: Lane,
  crew?: CensusCrew,
): Promise<OutOfBudget | undefined> {
  const scheduler = new Scheduler(budget, lane);
  const portfolio = new Portfolio(compile(net, budget), scheduler);
  const askerOf = (id: string): Asker<{ value: boolean | number; methods: readonly Method[] }> => ({
    isOpen: () => board.isOpen(id),
    onAnswer: ({ value, methods }) => board.post(contestAnswer(id, value, methods)),
  });
  if (examination === "StateSpace") {
    await countStates(
      portfolio,
      {
        isOpen: () => !board.isComplete,
        onAnswer: ({ values, methods }) =>
          FIGURES.forEach((id, index) => board.post(contestAnswer(id, String(values[index]), methods))),
      },
      crew,
    );
    return scheduler.stopped;
  }
  if (properties === undefined) {
    const [name, asker] = [examination as GlobalExamination, askerOf(examination)];
    const triesQuickly = lane.index === 0 && looksLikeALargeProcess(net);
    const quick = triesQuickly ? await withinBudget(() => answerQuickly(net, name, budget)) : undefined;
    if (quick === undefined || quick instanceof OutOfBudget) GLOBAL_PROPERTIES[name](portfolio, asker);
    else asker.onAnswer(quick);
  }
  const formulas = new Formulas(portfolio, examination.startsWith("LTL") ? "ltl" : "ctl");
  for (const [key, { id, formula, bound }] of properties?.entries() ?? []) {
    budget.check();
    // A number too large to be exact ends the work on its own formula only.
    const asked = await withinBudget(async () =>
      formula === undefined ? askBound(portfolio, bound, askerOf(id), key) : formulas.ask(formula, askerOf(id), key),
    );
    if (asked instanceof OutOfBudget) scheduler.stopped = asked;
  }
  await scheduler.run();
  return scheduler.stopped;
}
