import { createRequire } from "node:module";
import type { SingleBar } from "cli-progress";
import type { Progress } from "../core/budget.js";
import { counted } from "../core/wording.js";
import { printable } from "../report/text/style.js";

/** Work that ends sooner shows no bar, and does not pay for loading one. */
const QUIET_SECONDS = 0.3;

/** A bar on a terminal's stderr: the states expanded, of those found so far. */
export class ProgressBar {
  private bar: SingleBar | undefined;

  show(label: string, { states, waiting, seconds }: Progress): void {
    if (!process.stderr.isTTY || seconds < QUIET_SECONDS) return;
    if (this.bar === undefined) {
      const { SingleBar: Bar } = createRequire(import.meta.url)("cli-progress") as typeof import("cli-progress");
      this.bar = new Bar({ format: "[{bar}] {text}", barsize: 20, clearOnComplete: true, linewrap: true });
      this.bar.start(1, 0, { text: "" });
    }
    this.bar.setTotal(Math.max(states, 1));
    this.bar.update(states - waiting, {
      text: `${counted(states, "state")}, ${seconds.toFixed(0)} s, ${printable(label)}`,
    });
  }

  clear(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}
