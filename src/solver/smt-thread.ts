import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";
import { OutOfBudget, type Budget } from "../core/budget.js";

/**
 * Z3 is called synchronously, since its asynchronous calls can corrupt their input. Such a call cannot be interrupted,
 * so it runs in a thread that can be ended. The script goes on the heap: `ccall` would put it on a small stack.
 * V8 optimises much of Z3 that a short run never repays; making it wait saves 0.35 s of 1 s on the loan example.
 */
const WORKER_SOURCE = `
  const { parentPort, workerData } = require("node:worker_threads");
  if (process.versions.v8.startsWith("11.")) require("node:v8").setFlagsFromString("--wasm-tiering-budget=100000000");
  require(workerData)({ print() {}, printErr() {} }).then((z3) => {
    const contexts = new Map();
    const config = z3._Z3_mk_config();
    parentPort.on("message", ({ context, script }) => {
      if (script === undefined) {
        if (contexts.has(context)) z3._Z3_del_context(contexts.get(context));
        return contexts.delete(context);
      }
      if (!contexts.has(context)) {
        contexts.set(context, z3._Z3_mk_context(config));
        z3._set_noop_error_handler(contexts.get(context));
      }
      const bytes = Buffer.from(script + "\\0");
      const address = z3._malloc(bytes.length);
      z3.HEAPU8.set(bytes, address);
      const reply = z3.ccall("Z3_eval_smtlib2_string", "string", ["number", "number"], [contexts.get(context), address]);
      z3._free(address);
      parentPort.postMessage(reply);
    });
  });`;
const POLL_MS = 25;

let current: Worker | undefined;
let lastCall: Promise<unknown> = Promise.resolve();

/** Starts the thread, if it is not running. It does not keep the process alive. */
export function startSolver(): Worker {
  if (current !== undefined) return current;
  const workerData = createRequire(import.meta.url).resolve("z3-solver/build/z3-built.js");
  const thread = new Worker(WORKER_SOURCE, { eval: true, workerData, execArgv: [] });
  thread
    .on("error", () => end(thread))
    .on("exit", () => end(thread))
    .unref();
  return (current = thread);
}

/** Runs a script in a context. Calls take turns; `script` is told the thread, which is new after a call was stopped. */
export async function runScript(context: number, script: (thread: Worker) => string, budget: Budget): Promise<string> {
  let poll: NodeJS.Timeout | undefined;
  const stopped = new Promise<never>((_, reject) => {
    poll = setInterval(() => {
      try {
        budget.check();
      } catch (error) {
        reject(error);
      }
    }, POLL_MS);
  });
  const result = lastCall.then(() => {
    budget.check();
    const thread = startSolver();
    return exchange(thread, { context, script: script(thread) }, stopped);
  });
  lastCall = result.catch(() => undefined);
  try {
    return await Promise.race([result, stopped]);
  } finally {
    clearInterval(poll);
  }
}

export function dropContext(context: number): void {
  current?.postMessage({ context });
}

async function exchange(thread: Worker, job: object, stopped: Promise<never>): Promise<string> {
  let crash!: (error: Error | number) => void;
  const reply = new Promise<string>((resolve, reject) => {
    crash = (error) => reject(breakdown(typeof error === "number" ? "its thread ended" : error.message));
    thread.once("message", resolve).once("error", crash).once("exit", crash).unref();
  });
  thread.postMessage(job);
  try {
    return await Promise.race([reply, stopped]);
  } catch (error) {
    end(thread);
    throw error;
  } finally {
    thread.off("error", crash).off("exit", crash);
  }
}

/** Z3's WebAssembly has a fixed memory of 2 GiB and a fixed stack, and aborts when either is full. */
function breakdown(cause: string): OutOfBudget {
  // It exits with 101 when it passes the limit that it was given.
  if (/exit\(101\)/.test(cause)) return new OutOfBudget("memory");
  const isFull = /OOM|memory|stack/i.test(cause);
  return new OutOfBudget(
    "memory",
    isFull ? "The solver has run out of its own memory." : `The solver broke down: ${cause}`,
  );
}

function end(thread: Worker): void {
  if (current === thread) current = undefined;
  void thread.terminate();
}
