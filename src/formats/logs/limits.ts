import { InputError } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";

/** Characters in a line of JSON Lines or CSV, or in an OTLP span. */
export const LONGEST_RECORD = 16_000_000;
/** Characters in a `<trace>` of XES. */
export const LONGEST_TRACE = 64_000_000;
/** Lines that one quoted CSV cell may span. */
export const MOST_LINES_IN_ROW = 1000;
export const MOST_EVENTS_IN_CASE = 1_000_000;
export const MOST_CASES = 10_000_000;
/** Broken lines that belong to no known case. */
export const MOST_STRAY_LINES = 100_000;
/** Levels of lists and objects. */
export const DEEPEST_NESTING = 100;
/** How many times its size a gzip file may unpack to, once it has passed `FREELY_UNPACKED` bytes. */
export const HIGHEST_GZIP_RATIO = 500;
export const FREELY_UNPACKED = 8_000_000;

export function tooLong(what: string, limit: number, line: number): InputError {
  return new InputError(`${what} is longer than the limit of ${grouped(limit)} characters.`, { line });
}

export function tooDeep(line?: number): InputError {
  return new InputError(`Values are nested deeper than the limit of ${DEEPEST_NESTING} levels.`, { line });
}
