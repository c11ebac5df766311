import type { Worker } from "node:worker_threads";
import type { ReadOptions } from "../formats/model.js";
import type { Board } from "../mcc/board.js";
import type { ContestAnswer, ExaminationName } from "../mcc/examinations.js";
import type { Lane } from "../query/portfolio/scheduler.js";
import { startThread } from "./threads/start.js";

/** What a further thread is told at its start. */
export interface Assignment {
  readonly folder: string;
  readonly examination: ExaminationName;
  readonly options: ReadOptions;
  /** MiB. */
  readonly memory: number;
  readonly lane: Lane;
  readonly answers: readonly ContestAnswer[];
}

/** Most examinations are over before a thread would be ready. */
const START_AFTER_MS = 100;

/** The further threads of one examination. */
export class Threads {
  /** A fault of a thread. */
  failure: unknown;

  private readonly workers = new Set<Worker>();
  private haveStarted = false;
  private timer: NodeJS.Timeout | undefined;

  get areBusy(): boolean {
    return this.workers.size > 0;
  }

  get haveEnded(): boolean {
    return this.haveStarted && !this.areBusy;
  }

  start(count: number, board: Board, assignment: Omit<Assignment, "lane" | "answers">): void {
    const startAll = (): void => {
      this.haveStarted = true;
      for (let index = 1; index < count; index++) {
        const own: Assignment = { ...assignment, lane: { index, count }, answers: board.answers };
        const worker = startThread("mcc", own);
        this.workers.add(worker);
        worker.on("message", (answer: ContestAnswer) => board.post(answer));
        worker.on("exit", () => this.workers.delete(worker));
        worker.on("error", (error: NodeJS.ErrnoException) => {
          if (error.code !== "ERR_WORKER_OUT_OF_MEMORY") this.failure = error;
        });
      }
    };
    this.timer = setTimeout(startAll, START_AFTER_MS);
  }

  tell(answer: ContestAnswer): void {
    for (const worker of this.workers) worker.postMessage(answer);
  }

  async end(): Promise<void> {
    clearTimeout(this.timer);
    await Promise.all([...this.workers].map((worker) => worker.removeAllListeners("message").terminate()));
  }
}
