import { fstatSync } from "node:fs";
import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import type { Progress } from "../core/budget.js";
import { counted, grouped } from "../core/wording.js";
import { printable } from "../report/text/style.js";

/** Work that ends sooner shows no bar, and does not pay for loading one. */
const QUIET_MS = 300;

/** A bar on a terminal's stderr: the inputs that are done or, of one input, the states expanded of those found. */
export class ProgressBar {
  private bar: SingleBar | undefined;
  private quietUntil = performance.now() + QUIET_MS;
  private input = { name: "", done: 0, total: 1 };

  begin(name: string, done = 0, total = 1): void {
    this.input = { name, done, total };
    if (total > 1) this.show();
  }

  show(progress?: Progress): void {
    if (!process.stderr.isTTY || performance.now() < this.quietUntil) return;
    const { name, done, total } = this.input;
    const { states = 0, waiting = 0, seconds = 0 } = progress ?? {};
    const text = [
      ...(total > 1 ? [`${grouped(done)} of ${grouped(total)} done`] : []),
      ...(states > 0 ? [counted(states, "state")] : []),
      ...(progress ? [`${seconds.toFixed(0)} s`] : []),
      printable(name),
    ].join(", ");
    const part = total > 1 ? done / total : (states - waiting) / Math.max(states, 1);
    if (this.bar !== undefined) return this.bar.update(part, { text });
    const { SingleBar: Bar } = createRequire(import.meta.url)("cli-progress") as typeof import("cli-progress");
    // The bar changes no setting of the terminal, so there is none to restore after Ctrl-C.
    const format = (_: unknown, { progress: share }: { progress: number }, payload: { text: string }): string =>
      `[${"█".repeat(Math.round(share * 20)).padEnd(20, "░")}] ${payload.text}`.slice(
        0,
        (process.stderr.columns || 80) - 1,
      );
    this.bar = new Bar({ format, clearOnComplete: true, hideCursor: false, linewrap: true });
    this.bar.start(1, part, { text });
  }

  /** Clears the bar, unless what goes to standard output cannot reach the terminal. */
  makeWay(): void {
    if (!process.stderr.isTTY || !fstatSync(1).isFile()) this.clear();
  }

  clear(): void {
    this.bar?.stop();
    this.bar = undefined;
    this.quietUntil = performance.now() + QUIET_MS;
  }
}
