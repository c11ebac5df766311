import { setTimeout as sleep } from "node:timers/promises";
import { OutOfBudget, withinBudget } from "../core/budget.js";
import { checkChoice } from "../core/choices.js";
import type { StoppedBy } from "../core/verdict.js";
import type { ReadOptions } from "../formats/model.js";
import { Board } from "../mcc/board.js";
import { EXAMINATIONS, type ContestAnswer, type ExaminationName } from "../mcc/examinations.js";
import { censusCrew } from "./census-crew.js";
import { Threads } from "./mcc-threads.js";
import { DEFAULT_MEMORY, DEFAULT_TIMEOUT, runTask, type BadInput, type TaskOptions } from "./task.js";
import { usableThreads } from "./threads/start.js";

export interface ContestOptions extends TaskOptions, ReadOptions {
  /** Called with each answer as soon as it is known. */
  readonly onAnswer?: (answer: ContestAnswer) => void;
}

export interface ContestResult {
  readonly model: string;
  readonly examination: ExaminationName;
  /** In the order of the questions. */
  readonly answers: readonly ContestAnswer[];
  /** The ids of the questions without an answer. It is empty too if the budget ended before they were read. */
  readonly open: readonly string[];
  /** Present unless every question is answered. */
  readonly stoppedBy?: StoppedBy;
  readonly message?: string;
  readonly stats: { readonly seconds: number };
}

/** More threads would only repeat each other's work. */
const MOST_THREADS = 8;
const POLL_MS = 10;

/** Takes one examination of the Model Checking Contest on the model in a folder. */
export function mcc(
  folder: string,
  examination: ExaminationName,
  options: ContestOptions = {},
): Promise<ContestResult | BadInput> {
  const count = usableThreads(options.threads ?? MOST_THREADS);
  // Each thread watches its own part of the memory.
  const memory = (options.memory ?? DEFAULT_MEMORY) / count;
  return runTask(folder, { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT, memory }, async (budget) => {
    checkChoice("examination", String(examination), EXAMINATIONS);
    const threads = new Threads();
    const board = new Board((answer) => {
      threads.tell(answer);
      options.onAnswer?.(answer);
    });
    const work = async (): Promise<OutOfBudget | undefined> => {
      const { loadPaper, questionIds } = await import("./mcc-input.js");
      const { examine } = await import("../mcc/examine.js");
      const paper = await loadPaper(folder, examination, options, budget);
      board.ids = questionIds(paper);
      threads.start(count, board, {
        folder,
        examination,
        options: { format: options.format, net: options.net },
        memory,
      });
      // The explicit count of states gets the threads once the decision diagrams have given them up.
      const crew = { ...censusCrew(count), isFree: () => threads.haveEnded };
      const stopped = await examine(paper, board, budget, { index: 0, count }, crew);
      for (; threads.areBusy && !board.isComplete; budget.check()) await sleep(POLL_MS);
      return stopped;
    };
    const stopped = await withinBudget(work).finally(() => threads.end());
    if (threads.failure !== undefined) throw threads.failure;
    const { stoppedBy, message } = stopped ?? new OutOfBudget("bound");
    return {
      model: folder,
      examination,
      answers: board.answers,
      open: board.open,
      ...(!board.isComplete && { stoppedBy, message }),
      stats: { seconds: Number(budget.seconds.toFixed(3)) },
    };
  });
}
