import { distance } from "fastest-levenshtein";
import type { Location } from "./origin.js";

export interface ErrorSite extends Location {
  /** The id or name of the offending element. */
  readonly element?: string;
  /** Set when the fault lies in another file than the model, such as a trace or an import. */
  readonly file?: string;
  /** The static rules of WS-BPEL that a process breaks, such as `SA00023`. */
  readonly rules?: readonly string[];
}

/** The user's input or option is at fault. Tasks turn it into a result; any other exception is our bug. */
export class InputError extends Error {
  readonly site: ErrorSite;

  constructor(message: string, site: ErrorSite = {}) {
    super(clipped(message));
    this.site = site.element === undefined ? site : { ...site, element: clipped(site.element) };
    this.name = "InputError";
  }
}

/** Messages quote names from the input, which may have millions of characters. */
function clipped(text: string): string {
  return text.length > 100_000 ? `${text.slice(0, 500)}…${text.slice(-500)}` : text;
}

/** An error at the line and column of something, such as an expression or an origin. */
export function errorIn({ line, column }: Location, message: string): InputError {
  return new InputError(message, { line, column });
}

/** Longer words are no typing slips, and comparing them is slow. */
const LONGEST_SUGGESTED = 200;

/** A sentence to append to a message about the unknown `word`, or "" if no known word is close. */
export function didYouMean(word: string, known: Iterable<string>): string {
  if (word.length > LONGEST_SUGGESTED) return "";
  const wanted = word.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.min(3, Math.floor((word.length + 1) / 3)) + 1;
  for (const candidate of known) {
    if (Math.abs(candidate.length - word.length) >= bestDistance) continue;
    const other = candidate.toLowerCase();
    const edits = isSwapped(wanted, other) ? 1 : distance(wanted, other);
    if (edits < bestDistance) [best, bestDistance] = [candidate, edits];
  }
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}

/** Whether the words differ by two neighbouring letters that changed places, which is one slip but two edits. */
function isSwapped(word: string, other: string): boolean {
  if (word.length !== other.length || word === other) return false;
  let at = 0;
  while (word[at] === other[at]) at++;
  return word[at] === other[at + 1] && word[at + 1] === other[at] && word.endsWith(other.slice(at + 2));
}
