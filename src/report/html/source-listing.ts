import { counted } from "../../core/wording.js";
import { badgeWord, byKey, type Highlight } from "./marks.js";
import { attributes, markup, type Html } from "./markup.js";

/** Of a longer file, only the surroundings of its linked lines are shown. */
const MOST_LINES = 1_500;
/** Lines in all those surroundings. The marked ones come first. */
const MOST_AROUND_LINKS = 5_000;
const CONTEXT_LINES = 6;
const LONGEST_LINE = 500;

/** The key of a line of the source, for the steps and highlights that belong to it. */
export function lineKey(line: number): string {
  return `line ${line}`;
}

export interface Listing {
  readonly text: string;
  /** The lines that can be selected and marked in some scene, counted from 1. */
  readonly linked: Iterable<number>;
  /** The marks that it has at first. */
  readonly highlights?: readonly Highlight[];
  /** `lineKey` by default. A page with several files needs other keys for each. */
  readonly keyOf?: (line: number) => string;
}

/** A file's numbered lines. It can be a board's picture, or stand in a pane of its own. */
export function sourceListing({ text, linked, highlights = [], keyOf = lineKey }: Listing): Html {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const isLinked = new Set(linked);
  const marks = byKey(highlights);
  const isShown = new Uint8Array(lines.length).fill(1, 0, lines.length > MOST_LINES ? CONTEXT_LINES : MOST_LINES);
  const rank = (line: number): number => {
    const mark = marks.get(keyOf(line))?.mark;
    return mark === undefined ? 2 : mark === "visited" ? 1 : 0;
  };
  let room = MOST_AROUND_LINKS;
  for (const line of [...isLinked].sort((a, b) => rank(a) - rank(b))) {
    for (let near = Math.max(0, line - 1 - CONTEXT_LINES); near < line + CONTEXT_LINES && room > 0; near++) {
      if (isShown[near] === 0) room--;
      isShown[near] = 1;
    }
  }

  const rows: Html[] = [];
  for (let index = 0; index < lines.length; index++) {
    if (!isShown[index]) {
      const next = isShown.indexOf(1, index);
      const end = next < 0 ? lines.length : next;
      rows.push(markup`<div class="line gap"><span class="number">⋮</span>${counted(end - index, "line")}</div>`);
      index = end - 1;
      continue;
    }
    const key = isLinked.has(index + 1) ? keyOf(index + 1) : undefined;
    const highlight = key === undefined ? undefined : marks.get(key);
    const links =
      key !== undefined && attributes({ "data-key": key, "data-mark": highlight?.mark, tabindex: 0, role: "button" });
    const code = lines[index].length > LONGEST_LINE ? `${lines[index].slice(0, LONGEST_LINE)}…` : lines[index];
    const word = key !== undefined && markup`<span class="badge">${badgeWord(highlight)}</span>`;
    rows.push(
      markup`<div class="line"${links}><span class="number">${index + 1}</span><code>${code}</code>${word}</div>`,
    );
  }
  return markup`<div class="listing scrolls" tabindex="0" role="group" aria-label="Source">${rows}</div>`;
}
