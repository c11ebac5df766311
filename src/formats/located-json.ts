import { InputError } from "../core/errors.js";
import type { Location } from "../core/origin.js";
import { grouped } from "../core/wording.js";
import { decoded } from "./text.js";

const LONGEST_SETTINGS = 5_000_000;

/** A scenario, priors and queues are each read in one go, during which no budget is looked at. */
export function refuseLongSettings(text: string, what: string): void {
  if (text.length > LONGEST_SETTINGS)
    throw new InputError(`${what} can have at most ${grouped(LONGEST_SETTINGS)} characters.`);
}

/** `JSON.parse`, with an `InputError` that has the line. `what` begins its sentence, as in "The scenario". */
export function parseLocatedJson(text: string, what: string): unknown {
  refuseLongSettings(text, what);
  try {
    return JSON.parse(decoded(text, (offset) => locationOf(text, offset)));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const reason = error.message.replace(/( in JSON)? at position [^]*|, (\.\.\.)?"[^]*/, "");
    throw new InputError(`${what} is not JSON: ${reason}.`, locationOf(text, offsetOfFault(text)));
  }
}

/** The line on which a name first stands. */
export function lineOf(text: string, name: string): number {
  return locationOf(text, Math.max(0, text.indexOf(JSON.stringify(name)))).line;
}

function locationOf(text: string, offset: number): Required<Location> {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return { line: lines.length, column: lines.at(-1)!.length + 1 };
}

/** V8 gives no position for an unexpected token, so this seeks the shortest beginning that has one. */
function offsetOfFault(text: string): number {
  const complaint = (length: number): string => {
    try {
      JSON.parse(text.slice(0, length));
      return "";
    } catch (error) {
      return (error as Error).message;
    }
  };
  const whole = complaint(text.length);
  if (!whole.startsWith("Unexpected token")) return Number(/at position (\d+)/.exec(whole)?.[1] ?? text.length);
  let [good, bad] = [0, text.length];
  while (bad - good > 1) {
    const middle = (good + bad) >> 1;
    if (complaint(middle).startsWith("Unexpected token")) bad = middle;
    else good = middle;
  }
  return good;
}
