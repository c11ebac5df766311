import { grouped } from "../core/wording.js";
import { compareNumbers, isNumeric, showDecimal } from "./numbers.js";
import { Closure, Decimal, hostFailure, List, OrcRecord, SIGNAL, Tagged, Tuple, type Value } from "./values.js";

const LONGEST_STRING = 1 << 24;
/** Values can share their parts, and so be larger than any memory. */
const MOST_COMPARED = 20_000_000;

const PIECES_A_CHUNK = 4096;
const HUGE_LENGTH = 2_000;
const HUGE_NUMBER = 10n ** BigInt(HUGE_LENGTH);

const ESCAPES: Readonly<Record<string, string>> = { "\f": "f", "\n": "n", "\r": "r", "\t": "t" };

/** The value in Orc's syntax. With `room`, the functions in a record and text beyond so many characters give way to an ellipsis. */
export function show(value: Value, room = Infinity): string {
  if (typeof value === "number") return String(value);
  let [text, length] = ["", 0];
  // A string that grows piece by piece would take 32 bytes for each.
  const latest: string[] = [];
  const open: Iterator<string | [Value]>[] = [pieces(value, room)];
  while (open.length > 0 && length <= room) {
    const { done, value: piece } = open.at(-1)!.next();
    if (done) open.pop();
    else if (typeof piece !== "string") open.push(pieces(piece[0], room));
    else {
      checkLength((length += piece.length));
      if (latest.push(piece) === PIECES_A_CHUNK) text += latest.splice(0).join("");
    }
  }
  text += latest.join("");
  return length > room ? `${text.slice(0, room - 1)}…` : text;
}

export function checkLength(length: number): void {
  if (length > LONGEST_STRING) throw hostFailure("OutOfMemoryError", "The text is too long");
}

/** As `Println` prints it: a string stands for itself. */
export function asText(value: Value): string {
  return typeof value === "string" ? value : show(value);
}

/** Text, and the parts that are still to be shown. */
function* pieces(value: Value, room: number): Generator<string | [Value]> {
  const isBrief = room < Infinity;
  if (isBrief && isHuge(value))
    yield typeof value === "string" ? `(${grouped(value.length)} characters)` : "(a huge number)";
  else if (typeof value === "string")
    yield `"${value.slice(0, room).replace(/["\\\f\n\r\t]/g, (each) => `\\${ESCAPES[each] ?? each}`)}"`;
  else if (value === SIGNAL) yield "signal";
  else if (typeof value !== "object" || value === null) yield String(value);
  else if (value instanceof Decimal) yield showDecimal(value);
  else if (value instanceof List) yield* enclosed("[", value, "]");
  else if (value instanceof Tuple) yield* enclosed("(", value.items, ")");
  else if (value instanceof Tagged) yield* enclosed(`${value.tag.name}(`, value.items, ")");
  else if (value instanceof OrcRecord) {
    const fields = [...value.fields].filter(([, item]) => !(isBrief && item instanceof Closure));
    const end = fields.length < value.fields.size ? " … .}" : " .}";
    yield* enclosed(
      "{. ",
      fields.map(([, item]) => item),
      end,
      fields.map(([name]) => name),
    );
  } else yield value instanceof Closure ? value.definition.name : value.name;
}

/** Even the beginning of such a value takes long to find. */
function isHuge(value: Value): boolean {
  const digits = value instanceof Decimal ? value.digits : value;
  if (typeof digits === "bigint") return digits > HUGE_NUMBER || digits < -HUGE_NUMBER;
  return typeof value === "string" && value.length > HUGE_LENGTH;
}

function* enclosed(start: string, items: Iterable<Value>, end: string, names?: string[]): Generator<string | [Value]> {
  let count = 0;
  yield start;
  for (const item of items) {
    yield `${count > 0 ? ", " : ""}${names ? `${names[count]} = ` : ""}`;
    yield [item];
    count++;
  }
  yield end;
}

/** Data is equal by content; functions, sites and objects only to themselves. */
export function areEqual(first: Value, second: Value): boolean {
  if (typeof first !== "object" && typeof second !== "object") return first === second;
  const pending: (Value | undefined)[] = [first, second];
  for (let count = 0; pending.length > 0; count++) {
    if (count > MOST_COMPARED) throw hostFailure("OutOfMemoryError", "The values are too large to compare");
    const a: Value | undefined = pending.pop();
    const b: Value | undefined = pending.pop();
    if (a === b) continue;
    if (a === undefined || b === undefined) return false;
    if (isNumeric(a) && isNumeric(b)) {
      if (compareNumbers(a, b) !== 0) return false;
    } else if (a instanceof List && b instanceof List) pending.push(a.tail, b.tail, a.head, b.head);
    else if (
      (a instanceof Tuple && b instanceof Tuple) ||
      (a instanceof Tagged && b instanceof Tagged && a.tag === b.tag)
    ) {
      if (a.items.length !== b.items.length) return false;
      a.items.forEach((item, index) => pending.push(item, b.items[index]));
    } else if (a instanceof OrcRecord && b instanceof OrcRecord && a.fields.size === b.fields.size) {
      for (const [name, item] of a.fields) pending.push(item, b.fields.get(name));
    } else return false;
  }
  return true;
}
