import { mkdtempSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { InputError, type ErrorSite } from "../../src/core/errors.js";
import { Random } from "../../src/core/random.js";
import { Mutator } from "./mutate.js";

export interface FuzzOptions {
  /** `FUZZ_RUNS` overrides it, and `FUZZ_SEED` picks other inputs. */
  readonly runs?: number;
  /** Keywords of the format that the samples lack. */
  readonly words?: readonly string[];
  /** Messages about an input as a whole, which need no line. */
  readonly unlocated?: RegExp;
  /** An input that takes longer counts as a hang. */
  readonly seconds?: number;
}

/** How many inputs ended in each way. */
export interface FuzzCounts {
  answers: number;
  errors: number;
}

type Reported = ErrorSite & { readonly message: string };

/**
 * Feeds mutations of the samples to `read`, which must answer or report a located error: by throwing `InputError`,
 * or by returning `{ error }` as tasks do. Anything else fails, and the failure shows the input.
 */
export function fuzz(samples: readonly string[], read: (text: string) => unknown, options: FuzzOptions = {}) {
  return feed(samples, (mutator) => mutator.next(), read, options);
}

/** Like `fuzz`, but hands over bytes and damages some of them. `encode` may compress, or choose an encoding. */
export function fuzzBytes(
  samples: readonly string[],
  read: (bytes: Uint8Array) => unknown,
  options: FuzzOptions & { readonly encode?: (text: string) => Uint8Array } = {},
) {
  const { encode = (text) => new TextEncoder().encode(text) } = options;
  const make = (mutator: Mutator, run: number) =>
    run % 2 === 0 ? encode(mutator.next()) : mutator.damage(encode(samples[(run >> 1) % samples.length]));
  return feed(samples, make, read, options);
}

async function feed<Input extends string | Uint8Array>(
  samples: readonly string[],
  make: (mutator: Mutator, run: number) => Input,
  read: (input: Input) => unknown,
  { runs = 200, words, unlocated, seconds = 20 }: FuzzOptions,
): Promise<FuzzCounts> {
  const seed = Number(process.env.FUZZ_SEED ?? 1);
  const mutator = new Mutator(new Random(seed), samples, words);
  const counts = { answers: 0, errors: 0 };
  const watchdog = new Worker(WATCHDOG, { eval: true, execArgv: [], workerData: seconds });
  try {
    for (let run = 0; run < Number(process.env.FUZZ_RUNS ?? runs); run++) {
      const input = make(mutator, run);
      watchdog.postMessage(input, []);
      try {
        const error = await errorOf(() => read(input));
        if (error && error.line === undefined && error.element === undefined && !unlocated?.test(error.message)) {
          throw new Error(`The error names no line or element: ${error.message}`);
        }
        counts[error ? "errors" : "answers"]++;
      } catch (cause) {
        throw new Error(`Run ${run} of FUZZ_SEED=${seed} failed: ${String(cause)}\n${shown(input)}`, { cause });
      }
    }
  } finally {
    await watchdog.terminate();
  }
  return counts;
}

async function errorOf(work: () => unknown): Promise<Reported | undefined> {
  try {
    return ((await work()) as { error?: Reported } | undefined)?.error;
  } catch (error) {
    if (error instanceof InputError) return { message: error.message, ...error.site };
    throw error;
  }
}

function shown(input: string | Uint8Array): string {
  const path = join(mkdtempSync(join(tmpdir(), "whynet-fuzz-")), "input");
  writeFileSync(path, input);
  return `The input is in ${path}, and begins:\n${Buffer.from(input).toString("utf8", 0, 2000)}`;
}

/** A thread that hangs cannot report it, so another saves the input and ends the test's process. */
const WATCHDOG = `
  const { parentPort, workerData: seconds } = require("node:worker_threads");
  const fs = require("node:fs");
  let timer;
  parentPort.on("message", (input) => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      const path = fs.mkdtempSync(require("node:os").tmpdir() + "/whynet-fuzz-") + "/input";
      fs.writeFileSync(path, input);
      fs.writeSync(2, "No answer after " + seconds + " s. The input is in " + path + "\\n");
      process.kill(process.pid, "SIGKILL");
    }, seconds * 1000);
  });`;
