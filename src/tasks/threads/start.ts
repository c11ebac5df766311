import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";

/** A thread of the command starts from its code cache; one of the library, from a module beside this code. */
const ENTRY = new URL(import.meta.url.endsWith("/command.js") ? "../../bin/whynet" : "./thread.js", import.meta.url);

/** Run from its sources, or bundled into another program, the library has no further threads. */
export function hasThreads(): boolean {
  return existsSync(ENTRY);
}

/** How many threads, this one included, can work at once when at most `wanted` may. */
export function usableThreads(wanted = Infinity): number {
  return wanted >= 2 && hasThreads() ? Math.floor(Math.min(wanted, availableParallelism())) : 1;
}

/** Starts a thread that calls the `serve` that `roles.ts` lists for the role, with a copy of `data` and its port to this thread. */
export function startThread(role: string, data?: unknown): Worker {
  return new Worker(ENTRY, { workerData: { role, data }, execArgv: [] });
}
