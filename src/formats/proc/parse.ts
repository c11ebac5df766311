import { unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { grouped, quoted } from "../../core/wording.js";
import type { Name } from "../../process/expression.js";
import type { Program } from "../../process/program.js";
import { NOT_UTF8, refuseManyLines, UNDECODED } from "../text.js";
import { parse } from "./proc.generated.js";
import { SyntaxBuilder } from "./syntax-builder.js";

const LONGEST_TEXT = 20_000_000;

const KEYWORDS = (
  "type service process assume assert possible measure trusted deterministic requires ensures invariant " +
  "if else while foreach guard parallel choose pick after send receive wait work mark return"
).split(" ");

interface GrammarError {
  readonly location: { readonly start: { readonly offset: number } };
  readonly expected: readonly { readonly type: string; readonly text?: string; readonly description?: string }[];
}

/** The syntax tree of a `.proc` file. Throws an `InputError` with line and column. */
export function parseProc(text: string, budget?: Budget): Program {
  if (text.length > LONGEST_TEXT)
    throw new InputError(`A .proc file can have at most ${grouped(LONGEST_TEXT)} characters.`);
  refuseManyLines(text, "A .proc file");
  const syntax = new SyntaxBuilder(text, budget);
  let declarations: [keyof Program, never][];
  try {
    declarations = parse(text, { syntax }) as typeof declarations;
  } catch (error) {
    if (!(error instanceof SyntaxError && "expected" in error)) throw error;
    const { location, expected } = error as unknown as GrammarError;
    throw new InputError(describe(text, location.start.offset, expected), syntax.at(location.start.offset));
  }
  const program: Record<keyof Program, never[]> = {
    types: [],
    services: [],
    processes: [],
    assumptions: [],
    properties: [],
    measures: [],
  };
  for (const [list, declaration] of declarations) program[list].push(declaration);
  refuseRepeats(program);
  return program;
}

function refuseRepeats({ types, services, processes, properties, measures }: Program): void {
  const processNames = processes.map(({ name, origin }) => ({ ...origin, name }));
  const parameters = [...processes, ...services].map((declaration) => declaration.parameters ?? []);
  for (const names of [types, services, processNames, [...properties, ...measures], ...parameters]) {
    const seen = new Map<string, Name>();
    for (const { name, line, column } of names) {
      const first = seen.get(name);
      if (first) throw new InputError(`"${name}" is already declared on line ${first.line}.`, { line, column });
      seen.set(name, { name, line });
    }
  }
}

function describe(text: string, offset: number, expected: GrammarError["expected"]): string {
  if (text[offset] === UNDECODED) return NOT_UTF8;
  const descriptions = expected.flatMap(({ type, text: literal, description }) =>
    type === "literal" ? [quoted(literal!)] : type === "other" ? [description!] : [],
  );
  // What could merely go on, such as an operator, is rarely what is missing.
  const optional = ["space", "an operator", '"."', '";"', '"`"', '"//"', '"/*"'];
  let wanted = unique(descriptions).filter((description) => !optional.includes(description));
  const whole = ["a statement", "an expression"].find((description) => wanted.includes(description));
  if (whole !== undefined) wanted = [whole, ...wanted.filter((description) => ['"}"', '")"'].includes(description))];
  const found = /^(?:[\p{L}\p{N}_]+|[^])/u.exec(text.slice(offset, offset + 40))?.[0];
  const wordBefore = /(?:^|[\r\n{}])\s*(\p{L}+) +$/u.exec(text.slice(Math.max(0, offset - 40), offset))?.[1];
  const slips = [wordBefore, found].map((word) =>
    word === undefined || word.length < 2 || KEYWORDS.includes(word) ? "" : didYouMean(word, KEYWORDS),
  );
  const hint = found === "=" && wanted.includes('"{"') ? ' To compare, write "==".' : slips[0] || slips[1];
  const choices = wanted.length < 2 ? wanted.join("") : `${wanted.slice(0, -1).join(", ")} or ${wanted.at(-1)}`;
  const what =
    found === undefined ? "the end of the file" : /[\r\n]/.test(found) ? "the end of the line" : quoted(found);
  return `${choices === "" ? "Did not expect" : `Expected ${choices}, but found`} ${what}.${hint}`;
}
