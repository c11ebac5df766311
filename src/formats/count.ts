import { grouped } from "../core/wording.js";
import { MAX_TOKENS } from "../net/net.js";

/** The whole number that the text spells, or the end of a sentence on why it is not a usable count. */
export function parseCount(text: string, least = 0): number | string {
  if (text === "1") return 1;
  const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
  if (!/^[+-]?\d+(\.0*)?$/.test(text)) return `is "${shown}", which is not a whole number.`;
  const count = Number(text);
  if (count < 0) return `is ${shown}, but it cannot be negative.`;
  if (count < least) return `is ${shown}, but it must be at least ${least}.`;
  if (count > MAX_TOKENS) return `is ${shown}, which is too large: counts go up to ${grouped(MAX_TOKENS)}.`;
  return Math.abs(count);
}
