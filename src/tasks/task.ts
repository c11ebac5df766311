import { Budget, type BudgetOptions } from "../core/budget.js";
import { InputError, type ErrorSite } from "../core/errors.js";
import { memoryWatch } from "../core/memory-watch.js";
import { machineMemory } from "../core/runtime.js";
import type { ReadOptions } from "../formats/model.js";
import { NOT_UTF8, UNDECODED } from "../formats/text.js";

/** Seconds, for the commands that decide a question: a model may have no end of states, and a program no end. */
export const DEFAULT_TIMEOUT = 60;

/** MiB: half of what the machine, or its container, has. */
export const DEFAULT_MEMORY = machineMemory() / 2 / 2 ** 20;

/** A file's path, or its content with a name for messages and for telling the format. */
export type Source = string | { readonly name: string; readonly content: string | Uint8Array };

export interface TaskOptions extends BudgetOptions, ReadOptions {
  /** The most threads to use. No result depends on it. */
  readonly threads?: number;
}

/** What a task returns in place of its result when the input or an option is at fault. */
export interface BadInput {
  readonly model: string;
  readonly error: ErrorSite & { readonly message: string };
}

export function isBadInput(result: object): result is BadInput {
  return "error" in result;
}

/** An `InputError` as the result for this model. Any other error is thrown again. */
export function asBadInput(error: unknown, model: string): BadInput {
  if (!(error instanceof InputError)) throw error;
  const message = error.message.includes(UNDECODED) ? `${error.message} ${NOT_UTF8}` : error.message;
  return { model, error: { message, ...error.site } };
}

export function sourceName(source: Source): string {
  return typeof source === "string" ? source : source.name;
}

/** Throws an `InputError` unless each limit is above 0. */
export function checkLimits(options: TaskOptions): void {
  for (const name of ["timeout", "memory", "threads"] as const) {
    if (!((options[name] ?? 1) > 0)) throw new InputError(`The option "${name}" must be a number above 0.`);
  }
}

/** Runs the work on one input with a fresh budget. */
export async function runTask<Result>(
  source: Source,
  options: TaskOptions,
  work: (budget: Budget) => Promise<Result>,
): Promise<Result | BadInput> {
  try {
    checkLimits(options);
    const budget = new Budget({ ...options, memory: options.memory ?? DEFAULT_MEMORY });
    return await memoryWatch.during(budget.memory, () => work(budget));
  } catch (error) {
    return asBadInput(error, sourceName(source));
  }
}
