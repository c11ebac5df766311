import type { MessagePort } from "node:worker_threads";
import { Budget, withinBudget } from "../core/budget.js";
import { memoryWatch } from "../core/memory-watch.js";
import { Board } from "../mcc/board.js";
import { examine } from "../mcc/examine.js";
import { loadPaper, questionIds } from "./mcc-input.js";
import type { Assignment } from "./mcc-threads.js";

/** A further thread of `mcc`. It reads the folder for itself, and trades answers with the main thread. */
export async function serve(assignment: Assignment, port: MessagePort): Promise<void> {
  const { folder, examination, options, memory, lane, answers } = assignment;
  const board = new Board((answer) => port.postMessage(answer));
  const budget = new Budget({ memory });
  for (const answer of answers) board.post(answer);
  port.on("message", (answer) => board.post(answer));
  const work = async (): Promise<void> => {
    const paper = await loadPaper(folder, examination, options, budget);
    board.ids = questionIds(paper);
    await examine(paper, board, budget, lane);
  };
  await memoryWatch.during(budget.memory, () => withinBudget(work));
  port.close();
}
