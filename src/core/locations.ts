import type { Location, Origin } from "./origin.js";

/** Where an element stands in the user's files. Lines and columns count from 1. */
export interface ElementLocation extends Location {
  /** What the modeller sees, if that is not the id. */
  readonly name?: string;
  /** Given where the model has several files. */
  readonly file?: string;
}

/** By the id of the element. */
export type Locations = Readonly<Record<string, ElementLocation>>;

interface Mentions {
  readonly elements: readonly string[];
  readonly explanation?: { readonly steps: readonly { readonly transition: string }[] };
}

/** Locates what the findings and their essential paths mention. Of several origins with one id, the first counts. */
export function locationsOf(findings: readonly Mentions[], origins: Iterable<Origin & ElementLocation>): Locations {
  const wanted = new Set<string>();
  for (const { elements, explanation } of findings) {
    for (const id of elements) wanted.add(id);
    for (const { transition } of explanation?.steps ?? []) wanted.add(transition);
  }
  const found: [string, ElementLocation][] = [];
  for (const { id, name, file, line, column } of origins) {
    if (wanted.size === 0) break;
    if (!wanted.delete(id)) continue;
    const named = name !== undefined && name !== id && { name };
    found.push([id, { ...named, ...(file && { file }), ...(line && { line }), ...(column && { column }) }]);
  }
  return Object.fromEntries(found);
}
