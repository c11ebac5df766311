import { once } from "node:events";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";

export type LayoutEngine = "dot" | "neato" | "sfdp" | "nop" | "nop2";

/**
 * A layout cannot be interrupted, so it runs in a thread that can be ended. One thread serves all calls in turn.
 * It answers with nothing, and ends, when Graphviz asks for more memory than the budget has.
 */
const WORKER_SOURCE = `
  import("node:worker_threads").then(async ({ parentPort, workerData }) => {
    const graphviz = await (await import(workerData)).Graphviz.load();
    let mostBytes;
    const { grow } = WebAssembly.Memory.prototype;
    WebAssembly.Memory.prototype.grow = function (pages) {
      if (this.buffer.byteLength + pages * 65536 <= mostBytes) return grow.call(this, pages);
      parentPort.postMessage(undefined);
      process.exit();
    };
    parentPort.on("message", ({ dot, format, engine, memory }) => {
      mostBytes = memory;
      parentPort.postMessage(graphviz.layout(dot, format, engine));
    });
  });`;
const POLL_MS = 50;

let worker: Worker | undefined;
let lastCall: Promise<unknown> = Promise.resolve();

/** Lays out a DOT graph. Throws `OutOfBudget` if the budget ends first, and `InputError` if Graphviz gives up. */
export function runGraphviz(
  dot: string,
  budget: Budget,
  format: "svg" | "json" = "svg",
  engine: LayoutEngine = "dot",
): Promise<string> {
  const result = lastCall.then(() => layOut({ dot, format, engine, memory: budget.memory }, budget));
  lastCall = result.catch(() => undefined);
  return result;
}

async function layOut(job: object, budget: Budget): Promise<string> {
  const library = pathToFileURL(createRequire(import.meta.url).resolve("@hpcc-js/wasm-graphviz")).href;
  const thread = (worker ??= new Worker(WORKER_SOURCE, { eval: true, workerData: library, execArgv: [] }));
  const answer = once(thread, "message").catch((error: Error) => {
    throw new InputError(`Graphviz cannot lay out this graph: ${error.message.trim()}`);
  });
  thread.ref();
  thread.postMessage(job);
  try {
    for (;;) {
      const message = await Promise.race([answer, sleep(POLL_MS, undefined, { ref: false })]);
      if (message && message[0] === undefined) throw new OutOfBudget("memory");
      if (message) return message[0] as string;
      budget.check();
    }
  } catch (error) {
    worker = undefined;
    void thread.terminate();
    throw error;
  } finally {
    thread.unref();
  }
}
