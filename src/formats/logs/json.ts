import { InputError } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { DEEPEST_NESTING, tooDeep } from "./limits.js";
import { checkDecoded } from "./lines.js";

export type JsonObject = { readonly [key: string]: Value | undefined };

const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Parses JSON, keeping as text the integers that a number would round. */
export function parseJson(text: string): Value {
  checkDecoded(text);
  let value: Value;
  try {
    value = JSON.parse(text);
  } catch (error) {
    throw new InputError(`This is not valid JSON: ${(error as Error).message}.`);
  }
  if (!LONG_INTEGER.test(text)) return value;
  return JSON.parse(
    text.replace(STRING_OR_NUMBER, (token) => (/^-?\d+$/.test(token) ? JSON.stringify(integer(token)) : token)),
  );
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
