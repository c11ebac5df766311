/** A further thread of `mcc`. It reads the folder for itself, and trades answers with the main thread. */
import { parentPort, workerData } from "node:worker_threads";
import { Budget, withinBudget } from "../core/budget.js";
import { Board } from "../mcc/board.js";
import { examine } from "../mcc/examine.js";
import { loadPaper, questionIds } from "./mcc-input.js";
import type { Assignment } from "./mcc-threads.js";

const { folder, examination, options, memory, lane, answers } = workerData as Assignment;
const board = new Board((answer) => parentPort!.postMessage(answer));
const budget = new Budget({ memory });
for (const answer of answers) board.post(answer);
parentPort!.on("message", (answer) => board.post(answer));
await withinBudget(async () => {
  const paper = await loadPaper(folder, examination, options, budget);
  board.ids = questionIds(paper);
  await examine(paper, board, budget, lane);
});
parentPort!.close();
