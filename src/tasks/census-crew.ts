import type { Worker } from "node:worker_threads";
import type { CensusCrew } from "../query/packed-census.js";
import { startThread, usableThreads } from "./threads/start.js";

/** The further threads of a count that may use `threads` in all. */
export function censusCrew(threads?: number): CensusCrew {
  return crewOf(usableThreads(threads) - 1, (briefing) => startThread("census", briefing));
}

/** No worker keeps the process alive, and none that fails or cannot start ends it. */
export function crewOf(size: number, startWorker: (briefing: unknown) => Worker): CensusCrew {
  return {
    size,
    start(briefing, onLoss) {
      let worker: Worker | undefined;
      try {
        worker = startWorker(briefing).on("error", onLoss).on("exit", onLoss);
        worker.unref();
      } catch {
        // The others do its share.
      }
      return { tell: (epoch) => worker?.postMessage(epoch), stop: () => worker?.terminate() };
    },
  };
}
