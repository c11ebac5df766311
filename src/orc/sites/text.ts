import type { Value as Json } from "../../core/trace.js";
import { fromDouble, isNumeric, toDouble } from "../numbers.js";
import { asText, checkLength, show } from "../show.js";
import { asInteger, asString, sitesOf, type Behaviour, type Methods } from "../site.js";
import { hostFailure, List, listOf, OrcRecord, SIGNAL, Tuple, type Value } from "../values.js";

const DEEPEST_JSON = 200;
const MOST_COMPARED = 1e9;

function deeper(depth: number): number {
  if (depth > DEEPEST_JSON) throw hostFailure("IllegalArgumentException", "The value is nested too deeply for JSON");
  return depth + 1;
}

export function fromJson(json: Json, depth = 0): Value {
  if (typeof json === "number") return Number.isSafeInteger(json) ? json : fromDouble(json);
  if (typeof json !== "object" || json === null) return json;
  if (Array.isArray(json)) return listOf(json.map((item: Json) => fromJson(item, deeper(depth))));
  return new OrcRecord(new Map(Object.entries(json).map(([name, item]) => [name, fromJson(item, deeper(depth))])));
}

/** A tuple becomes an array, and what JSON has no form for becomes its text. */
export function toJson(value: Value, depth = 0): Json {
  // This refuses a value that is too large to write.
  if (depth === 0) show(value);
  if (isNumeric(value)) return toDouble(value);
  if (typeof value === "string" || typeof value === "boolean" || value === null) return value;
  if (value instanceof List || value instanceof Tuple)
    return [...(value instanceof List ? value : value.items)].map((item) => toJson(item, deeper(depth)));
  if (!(value instanceof OrcRecord)) return show(value);
  return Object.fromEntries([...value.fields].map(([name, item]) => [name, toJson(item, deeper(depth))]));
}

function readJson(text: string): Value {
  try {
    return fromJson(JSON.parse(text) as Json);
  } catch (error) {
    throw error instanceof SyntaxError ? hostFailure("IllegalArgumentException", error.message) : error;
  }
}

function substring(text: string, start: number, end: number): string {
  if (start < 0 || end > text.length || start > end)
    throw hostFailure("StringIndexOutOfBoundsException", `begin ${start}, end ${end}, length ${text.length}`);
  return text.slice(start, end);
}

/** A search may compare each character of the part at each position, and cannot be interrupted. */
function checkSearch(text: string, part: string): void {
  if ((text.length - part.length) * part.length > MOST_COMPARED)
    throw hostFailure("OutOfMemoryError", "The texts are too long to search");
}

function replaced(text: string, old: string, fresh: string): string {
  let length = text.length;
  checkSearch(text, old);
  return text.replaceAll(old, () => (checkLength((length += fresh.length - old.length)), fresh));
}

function plain(work: (text: string) => Value): Behaviour<string> {
  return { arity: 0, run: (_, __, self) => work(self) };
}

function withText(work: (text: string, other: string) => Value): Behaviour<string> {
  return { arity: 1, run: ([other], _, self) => work(self, asString(other)) };
}

export const STRING_METHODS: Methods<string> = {
  length: plain((text) => text.length),
  isEmpty: plain((text) => text === ""),
  trim: plain((text) => text.trim()),
  toString: plain((text) => text),
  toLowerCase: plain((text) => text.toLowerCase()),
  toUpperCase: plain((text) => text.toUpperCase()),
  concat: withText((text, other) => (checkLength(text.length + other.length), text + other)),
  contains: withText((text, other) => (checkSearch(text, other), text.includes(other))),
  startsWith: withText((text, other) => text.startsWith(other)),
  endsWith: withText((text, other) => text.endsWith(other)),
  lastIndexOf: withText((text, other) => (checkSearch(text, other), text.lastIndexOf(other))),
  equalsIgnoreCase: withText((text, other) => text.toLowerCase() === other.toLowerCase()),
  equals: { arity: 1, run: ([other], _, self) => self === other },
  charAt: { arity: 1, run: ([index], _, self) => substring(self, asInteger(index), asInteger(index) + 1) },
  indexOf: {
    arity: [1, 2],
    run: ([other, from = 0], _, self) => (
      checkSearch(self, asString(other)),
      self.indexOf(asString(other), asInteger(from))
    ),
  },
  replace: { arity: 2, run: ([old, fresh], _, self) => replaced(self, asString(old), asString(fresh)) },
  substring: {
    arity: [1, 2],
    run: ([start, end], _, self) => substring(self, asInteger(start), asInteger(end ?? self.length)),
  },
};

/** @param bytes What the result may take for each character. */
function parsing(bytes: number, parse: (text: string) => Value): Behaviour {
  return { arity: 1, run: ([text], call) => (call.afford(bytes * asString(text).length), parse(asString(text))) };
}

export const TEXT_SITES = sitesOf({
  Print: { arity: 1, effect: "acts", run: ([value], call) => (call.print(asText(value)), SIGNAL) },
  Println: { arity: [0, 1], effect: "acts", run: ([value = ""], call) => (call.print(`${asText(value)}\n`), SIGNAL) },
  Write: { arity: 1, run: ([value]) => show(value) },
  ReadJSON: parsing(40, readJson),
  WriteJSON: { arity: 1, run: ([value]) => JSON.stringify(toJson(value)) },
  lines: parsing(20, (text) =>
    listOf(text.split(/\r\n?|\n/).filter((line, index, all) => line !== "" || index < all.length - 1)),
  ),
  words: parsing(20, (text) => listOf(text.match(/\S+/g) ?? [])),
  characters: parsing(60, (text) => listOf([...text])),
});
