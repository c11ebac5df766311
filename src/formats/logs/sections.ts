import { countLineEnds } from "../pieces.js";
import type { TextSink } from "./lines.js";

/** No boundary, opener or closer is longer, so none is missed where two pieces meet. */
const LONGEST_MARK = 64;

export interface Section {
  write(text: string): void;
  /** `last` says that the file ends here. */
  end(last: boolean): void;
}

/**
 * Cuts the text before each match of `marks`, so that a fault in one section cannot swallow the next. A match that is
 * a key of `skipped` is no boundary: it opens text, such as a comment, in which none is sought until its closer.
 */
export function bySections(
  marks: RegExp,
  begin: (line: number, first: boolean) => Section,
  skipped: ReadonlyMap<string, string> = new Map(),
): TextSink {
  const pattern = new RegExp(marks, "g");
  let section = begin(1, true);
  let line = 1;
  let rest = "";
  /** How much of `rest` has been searched. */
  let searched = 0;
  let closer: string | undefined;

  function pass(text: string): void {
    line += countLineEnds(text);
    section.write(text);
  }

  function cut(text: string, limit: number): void {
    let from = 0;
    let at = searched;
    while (at < limit) {
      if (closer !== undefined) {
        const end = text.indexOf(closer, at);
        if (end < 0) break;
        at = end + closer.length;
        closer = undefined;
        continue;
      }
      pattern.lastIndex = at;
      const match = pattern.exec(text);
      if (!match || match.index >= limit) break;
      at = pattern.lastIndex;
      closer = skipped.get(match[0]);
      if (closer !== undefined) continue;
      pass(text.slice(from, match.index));
      section.end(false);
      section = begin(line, false);
      from = match.index;
    }
    pass(text.slice(from, limit));
    rest = text.slice(limit);
    searched = Math.max(0, at - limit);
  }

  return {
    write: (piece) => cut(rest + piece, Math.max(0, rest.length + piece.length - LONGEST_MARK)),
    end() {
      cut(rest, rest.length);
      section.end(true);
    },
  };
}
