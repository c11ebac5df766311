import { once } from "node:events";
import { describeFileError } from "../tasks/file-errors.js";
import { EXIT_CODES } from "./exit-code.js";

let isClosed = false;
let hasOtherWork = false;

/** A reader such as `head` may close a pipe early. That is no error, and the exit code is that of the results so far. */
export function tolerateClosedPipes(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE" && error.code !== "ECONNRESET") {
      process.stderr.write(`error: Cannot write the output: ${describeFileError(error)}.\n`);
      process.exit(EXIT_CODES["bad input"]);
    }
    isClosed = true;
    if (!hasOtherWork) process.exit();
  });
}

/** The command has more to do than to print, so it goes on when its reader has gone. */
export function outliveReader(): void {
  hasOtherWork = true;
}

export function write(text: string): void {
  if (!isClosed && text !== "") process.stdout.write(text);
}

/** Waits until a slow reader has caught up, so that output does not pile up in memory. */
export async function drained(): Promise<void> {
  if (!isClosed && process.stdout.writableNeedDrain) await once(process.stdout, "drain").catch(() => undefined);
}

/** Makes each write wait for the reader, for work that prints where it cannot await `drained`. */
export function blockOnWrites(): void {
  (process.stdout as { _handle?: { setBlocking?(isBlocking: boolean): void } })._handle?.setBlocking?.(true);
}
