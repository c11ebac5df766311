import { InputError } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { checkLength, checkValues } from "./limits.js";

/** Takes a log's text piece by piece, with every line end as "\n". */
export interface TextSink {
  write(text: string): void;
  end(): void;
}

/** Cuts the pieces into whole lines. `visit` gets them in batches, with the number of the batch's first line. */
export function byLines(visit: (lines: string[], first: number, last: boolean) => void): TextSink {
  let rest = "";
  let line = 1;
  return {
    write(text) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      checkLength("The line", lines[0], line);
      if (lines.length > 1) checkValues("The line", lines[0], line);
      rest = lines.pop()!;
      const first = line;
      line += lines.length;
      if (lines.length > 0) visit(lines, first, false);
    },
    end() {
      checkValues("The line", rest, line);
      visit([rest], line, true);
    },
  };
}

/** Undecodable bytes all become one character, which would make different values look the same. */
export function checkDecoded(text: string): void {
  if (!text.includes("\uFFFD")) return;
  throw new InputError(
    "The text is not valid UTF-8. Save the log as UTF-8, or name its encoding, as in --encoding windows-1252.",
  );
}

export function textOf(value: Value): string {
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** A value as a message shows it. */
export function shown(value: unknown): string {
  const text = JSON.stringify(value);
  return text.length > 60 ? `${text.slice(0, 59)}…` : text;
}
