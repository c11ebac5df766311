import { InputError } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";

/** Characters in a line of JSON Lines or CSV, or in an OTLP span. */
export const LONGEST_RECORD = 16_000_000;
/** Separators and opening brackets in one of those. */
const MOST_VALUES_IN_RECORD = 500_000;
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

export function checkLength(what: string, record: string, line: number): void {
  if (record.length <= LONGEST_RECORD) return;
  throw new InputError(`${what} is longer than the limit of ${grouped(LONGEST_RECORD)} characters.`, { line });
}

/** A record is parsed in one step, in which a value of one character may become a hundred bytes. */
export function checkValues(what: string, record: string, line: number): void {
  if (record.length <= MOST_VALUES_IN_RECORD) return;
  const marks = /[,;\t|[{]/g;
  for (let count = 0; marks.test(record); count++) {
    if (count < MOST_VALUES_IN_RECORD) continue;
    const limit = `the limit of ${grouped(MOST_VALUES_IN_RECORD)} separators and brackets`;
    throw new InputError(`${what} has more than ${limit}.`, { line });
  }
}

export function tooDeep(line?: number): InputError {
  return new InputError(`Values are nested deeper than the limit of ${DEEPEST_NESTING} levels.`, { line });
}
