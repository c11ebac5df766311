import { closeSync, openSync, rmSync } from "node:fs";
import { chmod, mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { OutOfBudget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import { describeFileError } from "./file-errors.js";

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The files that are being written under a temporary name. */
const drafts = new Set<string>();

let diverted: ((path: string, content: string) => void) | undefined;

/** From now on this thread writes no file, but hands each to `take`. */
export function divertOutput(take: (path: string, content: string) => void): void {
  diverted = take;
}

/** A large text may come in pieces. */
type Content = string | AsyncIterable<string>;

/** Writes the whole file or, on failure, leaves an earlier one as it was. */
export async function writeOutput(path: string, content: Content): Promise<void> {
  if (diverted) return diverted(path, typeof content === "string" ? content : await joined(content));
  try {
    await mkdir(dirname(path), { recursive: true });
    const earlier = await stat(path).catch(() => undefined);
    if (earlier === undefined) await replace(path, content);
    else if (earlier.isFile()) await replace(await realpath(path), content, earlier.mode);
    else await writeFile(path, content);
  } catch (error) {
    if (error instanceof InputError || error instanceof OutOfBudget) throw error;
    throw new InputError(`Cannot write "${path}": ${describeFileError(error)}.`);
  }
}

async function joined(pieces: AsyncIterable<string>): Promise<string> {
  let text = "";
  for await (const piece of pieces) text += piece;
  return text;
}

/** `write-file-atomic` will not do: it takes a short write, as on a full disk, for success. */
async function replace(path: string, content: Content, mode?: number): Promise<void> {
  const draft = join(dirname(path), `.whynet-${crypto.randomUUID()}`);
  if (drafts.add(draft).size === 1) listen("on");
  try {
    // Made at once, so that it cannot appear after a signal has removed the drafts.
    closeSync(openSync(draft, "wx", mode === undefined ? undefined : 0o600));
    await writeFile(draft, content, { flag: "r+", flush: true });
    if (mode !== undefined) await chmod(draft, mode);
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  } finally {
    drafts.delete(draft);
    if (drafts.size === 0) listen("off");
  }
}

/** Signals are heard only while there are drafts. At other times they end even a busy process at once. */
function listen(change: "on" | "off"): void {
  process[change]("exit", removeDrafts);
  for (const signal of ENDING_SIGNALS) process[change](signal, endBy);
}

function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/** Does what the signal would have done without us, unless the program has its own plans for it. */
function endBy(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) > 1) return;
  removeDrafts();
  listen("off");
  process.kill(process.pid, signal);
}
