import type { Role } from "../../explain/explanation.js";
import { textWidth } from "./labels.js";
import { attributes, markup, type Html } from "./markup.js";

/** How an element stands out. One without a mark is dimmed while others have one. */
export type Mark = Role | "fault" | "passed-over" | "suspect" | "cleared" | "visited";

/** Per mark, the word on its badge, and what the legend says. */
export const MARKS: Record<Mark, { readonly word: string; readonly meaning: string }> = {
  cause: { word: "◆ cause", meaning: "a decision that leads to it" },
  origin: { word: "▲ origin", meaning: "the fault is made here" },
  symptom: { word: "■ symptom", meaning: "the last step before it shows" },
  fault: { word: "✕ fault", meaning: "where it goes wrong" },
  milestone: { word: "milestone", meaning: "orders the other steps" },
  "passed-over": { word: "not taken", meaning: "the alternative" },
  suspect: { word: "◆ suspect", meaning: "may be at fault" },
  cleared: { word: "✓ cleared", meaning: "not needed to explain the failure" },
  visited: { word: "", meaning: "" },
};

/** A mark on the elements that bear a key. Elements with the same key are selected together. */
export interface Highlight {
  readonly key: string;
  readonly mark: Mark;
  /** In place of the mark's own word. */
  readonly word?: string;
  /** In place of the mark's own meaning. */
  readonly meaning?: string;
}

/** Of several highlights on one key, the first counts. */
export function byKey(highlights: readonly Highlight[]): Map<string, Highlight> {
  return new Map(highlights.toReversed().map((highlight) => [highlight.key, highlight]));
}

export function badgeWord(highlight: Pick<Highlight, "mark" | "word"> | undefined): string {
  return highlight === undefined ? "" : (highlight.word ?? MARKS[highlight.mark].word);
}

/** The attributes of an element that can be selected, also by keyboard. */
export function selectable(key: string, mark?: Mark): Html {
  return attributes({ "data-key": key, "data-mark": mark, tabindex: 0, role: "button" });
}

/** A badge in running text. */
export function badge(highlight: Pick<Highlight, "mark" | "word">): Html {
  return markup`<span class="badge" data-mark="${highlight.mark}">${badgeWord(highlight)}</span>`;
}

/** The content of a picture's `<g class="badge">`, whose origin is the badge's lower right corner. */
export function badgeShape(word: string): Html {
  if (word === "") return markup``;
  const width = textWidth([word], 11.5) + 12;
  return markup`<rect x="${-width}" y="-17" width="${width}" height="17" rx="8.5"/><text x="${-width / 2}" y="-4.5">${word}</text>`;
}

export function eventKey(event: number): string {
  return `event ${event}`;
}

/** The content of a picture's `<text class="tokens">`. */
export function tokenText(tokens = 0): string {
  return tokens <= 2 ? "●".repeat(tokens) : String(tokens);
}
