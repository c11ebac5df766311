import type { Origin } from "../core/origin.js";
import type { Failure } from "./values.js";

const MOST_ERRORS_PLACED = 20;

/** What a program prints and publishes. */
export class Output {
  readonly lines: string[] = [];
  /** Where calls went wrong, in sentences. */
  readonly errors = new Set<string>();
  characters = 0;
  /** Text that no line end has followed yet. */
  private open = "";

  /** Returns the text without its last line end. */
  print(text: string): string {
    this.characters += text.length;
    const parts = text.split("\n");
    parts[0] = this.open + parts[0];
    this.open = parts.pop()!;
    for (const line of parts) this.lines.push(line);
    return text.endsWith("\n") ? text.slice(0, -1) : text;
  }

  fail({ kind, message }: Failure, { line }: Origin): string {
    if (this.errors.size < MOST_ERRORS_PLACED) this.errors.add(`A call on line ${line} failed: ${message}`);
    return this.print(`Error: orc.error.runtime.${kind}: ${message}\n`);
  }

  /** All lines, an unfinished one included. */
  close(): readonly string[] {
    if (this.open !== "") this.print("\n");
    return this.lines;
  }
}
