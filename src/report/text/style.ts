import { styleText } from "node:util";
import type { Verdict } from "../../core/verdict.js";

export type Tone = Verdict | "error" | "strong" | "faint";

/** Adds colour, or nothing. Pass users' text through `printable` first. */
export type Paint = (tone: Tone, text: string) => string;

const STYLES = {
  holds: ["green", "bold"],
  violated: ["red", "bold"],
  unknown: ["yellow", "bold"],
  error: ["red", "bold"],
  strong: ["bold"],
  faint: ["dim"],
} as const;

export const plain: Paint = (_, text) => text;
export const coloured: Paint = (tone, text) => styleText([...STYLES[tone]], text);

/** Users' text on one line, with nothing left in it that could steer the terminal. */
export function printable(text: string): string {
  return text
    .replace(/\s*[\r\n\t]\s*/g, " ")
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}

/** Aligned rows, the first of which is the header. Numbers are set flush right. */
export function table(rows: readonly (readonly (string | number)[])[], paint: Paint): string[] {
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths = cells[0].map((_, column) => cells.reduce((most, row) => Math.max(most, row[column].length), 0));
  const isNumeric = widths.map((_, column) => rows.some((row) => typeof row[column] === "number"));
  return cells.map((row, index) => {
    const padded = row.map((cell, column) => cell[isNumeric[column] ? "padStart" : "padEnd"](widths[column]));
    const line = padded.join("  ").trimEnd();
    return index === 0 ? paint("strong", line) : line;
  });
}
