/** V8 copies shorter parts of a string, and makes longer ones point into it. */
const SHORTEST_SLICE = 13;

/** A copy that does not keep alive the larger string that `text` was cut from. */
export function detached(text: string): string {
  return text.length < SHORTEST_SLICE ? text : [text[0], text.slice(1)].join("");
}
