import { InputError } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { DEEPEST_NESTING, tooDeep } from "./limits.js";
import { checkDecoded } from "./lines.js";

export type JsonObject = { readonly [key: string]: Value | undefined };

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const ESCAPE_QUOTE_OR_LONG_INTEGER = /\\.|"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])/g;

/** Parses JSON, keeping as text the integers that a number would round. */
export function parseJson(text: string): Value {
  checkDecoded(text);
  let value: Value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`This is not valid JSON: ${(error as Error).message}.`);
  }
  return LONG_INTEGER.test(text) ? JSON.parse(withLongIntegersQuoted(text)) : value;
}

function withLongIntegersQuoted(json: string): string {
  let result = "";
  let copied = 0;
  let inString = false;
  for (const { 0: token, index } of json.matchAll(ESCAPE_QUOTE_OR_LONG_INTEGER)) {
    if (token === '"') inString = !inString;
    else if (!inString) {
      result += json.slice(copied, index) + JSON.stringify(integer(token));
      copied = index + token.length;
    }
  }
  return result + json.slice(copied);
}

/** The number that the digits spell, or the digits if no number holds them exactly. */
export function integer(digits: string): number | string {
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
}

/** The value with the keys of its objects in order, so that equal values have equal JSON. */
export function canonical(value: Value, depth = 0): Value {
  if (typeof value !== "object" || value === null) return value;
  if (depth >= DEEPEST_NESTING) throw tooDeep();
  if (Array.isArray(value)) return value.map((item) => canonical(item, depth + 1));
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, item]) => [key, canonical(item, depth + 1)]));
}
