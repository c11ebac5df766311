import { InputError } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";
import { grouped, listed, quoted } from "../../core/wording.js";
import { parseNumber } from "../../orc/numbers.js";
import type { Declaration, Expression } from "../../orc/syntax.js";
import { Failure, SIGNAL, type Value } from "../../orc/values.js";
import { decoded, NOT_UTF8, UNDECODED } from "../text.js";
import { parse } from "./orc.generated.js";

const LONGEST_TEXT = 2_000_000;

/** What could merely go on is rarely what is missing. */
const CONTINUATIONS = new Set(["space", "an operator", ...[..."?.([<>|;#", "::", ":!:"].map(quoted)]);

const HINTS: readonly (readonly [before: RegExp, hint: string])[] = [
  [/==$/, 'To compare, write "=".'],
  [/!$/, 'Not-equal is "/=", and negation is "~".'],
  [/(?<![<>:])[<>] *[\w.]+ *\S?$/, 'Less-than and greater-than are "<:" and ":>".'],
];

interface GrammarError extends SyntaxError {
  readonly location: { readonly start: { readonly offset: number } & Location };
  readonly expected: readonly { readonly text?: string; readonly description?: string }[] | null;
}

/** Gives what an `include` stands for. */
export type Includer = (path: string, at: Location) => Declaration;

const NO_INCLUDES: Includer = (_, at) => {
  throw new InputError("Nothing can be included here.", at);
};

/** Throws an `InputError` with line and column. */
export function parseOrc(text: string, include = NO_INCLUDES): Expression {
  return parsed(text, false, include) as Expression;
}

/** The content of a file that is included. */
export function parseDeclarations(text: string, include = NO_INCLUDES): Declaration[] {
  return parsed(text, true, include) as Declaration[];
}

function parsed(given: string, declarations: boolean, include: Includer): unknown {
  if (given.length > LONGEST_TEXT)
    throw new InputError(`An Orc file can have at most ${grouped(LONGEST_TEXT)} characters.`, { line: 1 });
  const text = given.replace(/\r\n?/g, "\n");
  const reached = { offset: 0 };
  try {
    return parse(text, { declarations, include, number, decoded, SIGNAL, reached });
  } catch (error) {
    if (error instanceof RangeError)
      throw new InputError("The program is nested too deeply.", {
        line: text.slice(0, reached.offset).split("\n").length,
      });
    if (!(error instanceof SyntaxError && "expected" in error)) throw error;
    const { location, expected, message } = error as GrammarError;
    const { offset, line, column } = location.start;
    throw new InputError(expected ? describe(text, offset, expected) : message, { line, column });
  }
}

function number(digits: string, here: () => Location): Value {
  try {
    return parseNumber(digits);
  } catch (error) {
    throw error instanceof Failure ? new InputError("This number is too large.", here()) : error;
  }
}

function describe(text: string, offset: number, expected: NonNullable<GrammarError["expected"]>): string {
  if (text[offset] === UNDECODED) return NOT_UTF8;
  const all = new Set(
    expected.flatMap(({ text: literal, description }) => (literal ? quoted(literal) : (description ?? []))),
  );
  const wanted = all.has("an expression") ? ["an expression"] : [...all].filter((each) => !CONTINUATIONS.has(each));
  const found = /^(?:[\p{L}\p{N}_]+|[^])/u.exec(text.slice(offset, offset + 40))?.[0];
  const what = found === undefined ? "the end of the file" : quoted(found);
  const hint =
    found === undefined && /^\(/m.test(text)
      ? 'A line that starts with "(" goes on the one before as a call; write "#" between them.'
      : HINTS.find(([before]) => before.test(text.slice(Math.max(0, offset - 40), offset + 1)))?.[1];
  const complaint = wanted.length === 0 ? "Did not expect" : `Expected ${listed(wanted, "or")}, but found`;
  return `${complaint} ${what}.${hint ? ` ${hint}` : ""}`;
}
