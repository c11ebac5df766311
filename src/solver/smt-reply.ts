import { OutOfBudget } from "../core/budget.js";
import { Rational } from "./smt-rational.js";
import * as smt from "./smt-term.js";
import type { SmtTerm, Sort } from "./smt-term.js";

export type SExpression = string | readonly SExpression[];

/** The solver's answer holds what we cannot compute with, such as an irrational number. */
export class BeyondTheory extends OutOfBudget {
  constructor(what: string) {
    super("abstraction", `The solver's answer needs ${what}, which whynet cannot compute with.`);
  }
}

export function parseReply(text: string): readonly SExpression[] {
  const open: SExpression[][] = [[]];
  for (const [token] of text.matchAll(/;.*|"(?:[^"]|"")*"|\|[^|]*\||[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else if (token === ")") open.at(-2)!.push(open.pop()!);
    else if (token[0] !== ";") open.at(-1)!.push(token[0] === "|" ? token.slice(1, -1) : token);
  }
  return open[0];
}

const TESTS = ["=>", "xor", "=", "distinct", "<", "<=", ">", ">=", "select", "subset", "is_int", "str.<", "str.<="];
const RESULT_SORTS = new Map<string, Sort>([
  ...TESTS.map((operator) => [operator, smt.BOOL] as const),
  ["to_real", smt.REAL],
  ["/", smt.REAL],
  ["to_int", smt.INT],
  ["str.len", smt.INT],
]);

export function readSort(source: SExpression): Sort {
  if (typeof source !== "string") return smt.setSort(readSort(source[1]));
  return smt.PLAIN_SORTS.get(source) ?? smt.opaqueSort(smt.unescaped(source.slice(1)));
}

/** A constant of the solver's own, such as a parameter, from `(name sort)`. */
export function readParameter(source: SExpression): SmtTerm {
  return smt.unknown(source[0] as string, readSort(source[1]));
}

/** `named` gives the term for a symbol with these arguments, or undefined if it is an operator. */
export function readTerm(
  source: SExpression,
  named: (symbol: string, args: readonly SmtTerm[]) => SmtTerm | undefined,
  locals: ReadonlyMap<string, SmtTerm> = new Map(),
): SmtTerm {
  if (typeof source === "string") return locals.get(source) ?? named(source, []) ?? readLiteral(source);
  const [head, ...rest] = source;
  const read = (part: SExpression): SmtTerm => readTerm(part, named, locals);
  if (head === "let" || head === "forall" || head === "exists" || head === "lambda") {
    const list = rest[0] as readonly SExpression[];
    const terms = list.map((entry) => (head === "let" ? read(entry[1]) : readParameter(entry)));
    const inner = new Map(locals);
    list.forEach((entry, index) => inner.set(entry[0] as string, terms[index]));
    const body = readTerm(rest[1], named, inner);
    return head === "let" ? body : smt.bind(head, terms, body);
  }
  if (head === "!") return read(rest[0]);
  if (head === "root-obj") throw new BeyondTheory("an irrational number");
  if (head === "_") {
    const test = rest[0] === "as-array" ? named(rest[1] as string, []) : undefined;
    if (test === undefined) throw new BeyondTheory(`"${rest[0]}"`);
    return test;
  }
  const args = rest.map(read);
  if (typeof head === "string") return named(head, args) ?? readOperation(head, args);
  if (head[0] === "as") return smt.operation(`(as const ${readSort(head[2]).text})`, readSort(head[2]), args);
  if (head[1] !== "map") throw new BeyondTheory(`"${head[1]}"`);
  const item = smt.unknown("item!", (args[0].sort as Sort & { kind: "set" }).element);
  const tests = args.map((set) => smt.member(item, set));
  return smt.bind(
    "lambda",
    [item],
    readOperation(typeof head[2] === "string" ? head[2] : (head[2][0] as string), tests),
  );
}

function readOperation(operator: string, args: readonly SmtTerm[]): SmtTerm {
  if (operator === "and") return smt.and(args);
  if (operator === "or") return smt.or(args);
  if (operator === "not") return smt.not(args[0]);
  if (operator === "ite" || operator === "if") return smt.ite(args[0], args[1], args[2]);
  const [left, right] = args.map((arg) => (arg.kind === "literal" && arg.value instanceof Rational ? arg.value : null));
  if (operator === "-" && left && args.length === 1) return smt.numeral(left.negated(), args[0].sort);
  if (operator === "/" && left && right?.sign) return smt.numeral(left.over(right), smt.REAL);
  if (args.some(({ sort }) => sort.kind === "Real")) args = args.map(smt.toReal);
  return smt.operation(operator, RESULT_SORTS.get(operator) ?? args[0].sort, args);
}

function readLiteral(token: string): SmtTerm {
  if (token === "true" || token === "false") return smt.truth(token === "true");
  if (/^\d/.test(token)) return smt.numeral(Rational.parse(token), token.includes(".") ? smt.REAL : smt.INT);
  if (token[0] !== '"') throw new BeyondTheory(`"${token}"`);
  const body = token.slice(1, -1).replaceAll('""', '"');
  return smt.string(
    body.replace(/\\u\{([0-9a-f]+)\}/gi, (_, code: string) => String.fromCodePoint(parseInt(code, 16))),
  );
}
