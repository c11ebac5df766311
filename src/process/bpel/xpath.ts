/**
 * XPath 1.0's syntax tree, operators and conversions. They differ from those of later versions: `'1' = 1` is true,
 * `<` always compares numbers, and a set of nodes stands for its first. Nodes and the function library are a host's.
 */

export interface LocationStep {
  readonly axis: string;
  /** A name, `*`, `prefix:*`, or a kind such as `text()`. */
  readonly test: string;
  readonly predicates: readonly XPathSyntax[];
}

export type XPathSyntax =
  | { readonly kind: "literal"; readonly value: string | number }
  | { readonly kind: "variable"; readonly name: string }
  | { readonly kind: "call"; readonly name: string; readonly args: readonly XPathSyntax[] }
  /** `-x` is `-0 - x`, which keeps the sign of zero. */
  | { readonly kind: "operator"; readonly operator: string; readonly args: readonly [XPathSyntax, XPathSyntax] }
  | { readonly kind: "filter"; readonly from: XPathSyntax; readonly predicates: readonly XPathSyntax[] }
  | { readonly kind: "path"; readonly from: XPathSyntax | "root" | "context"; readonly steps: readonly LocationStep[] };

export type Scalar = string | number | boolean;
export type XPathValue<Node> = Scalar | readonly Node[];

export interface Focus<Node> {
  readonly node: Node;
  readonly position: number;
  readonly size: number;
}

export interface XPathHost<Node> {
  text(node: Node): string;
  /** The value of a variable, path, filter or union, or of a call that is not a conversion. */
  other(syntax: XPathSyntax, focus: Focus<Node> | undefined): XPathValue<Node>;
}

const ARITHMETIC: Record<string, ((left: number, right: number) => number) | undefined> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  div: (left, right) => left / right,
  mod: (left, right) => left % right,
};
const ORDER: Record<string, ((left: number, right: number) => boolean) | undefined> = {
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

export function evaluate<Node>(syntax: XPathSyntax, host: XPathHost<Node>, focus?: Focus<Node>): XPathValue<Node> {
  if (syntax.kind === "literal") return syntax.value;
  if (syntax.kind !== "call" && syntax.kind !== "operator") return host.other(syntax, focus);
  const arg = (index: number): XPathValue<Node> => evaluate(syntax.args[index], host, focus);
  if (syntax.kind === "call") {
    const { name, args } = syntax;
    if (args.length === 0 && (name === "true" || name === "false")) return name === "true";
    if (args.length === 1 && (name === "not" || name === "boolean")) return asBoolean(arg(0)) === (name !== "not");
    if (args.length === 1 && name === "number") return asNumber(arg(0), host);
    if (args.length === 1 && name === "string") return asString(arg(0), host);
    if (args.length > 1 && name === "concat") return args.map((_, index) => asString(arg(index), host)).join("");
    return host.other(syntax, focus);
  }
  const { operator } = syntax;
  if (operator === "|") return host.other(syntax, focus);
  if (operator === "and") return asBoolean(arg(0)) && asBoolean(arg(1));
  if (operator === "or") return asBoolean(arg(0)) || asBoolean(arg(1));
  const [left, right] = [arg(0), arg(1)];
  return ARITHMETIC[operator]?.(asNumber(left, host), asNumber(right, host)) ?? compare(operator, left, right, host);
}

function compare<Node>(
  operator: string,
  left: XPathValue<Node>,
  right: XPathValue<Node>,
  host: XPathHost<Node>,
): boolean {
  const hasBoolean = typeof left === "boolean" || typeof right === "boolean";
  const items = (value: XPathValue<Node>): readonly Scalar[] =>
    typeof value !== "object" ? [value] : hasBoolean ? [value.length > 0] : value.map((node) => host.text(node));
  const [ones, others] = [items(left), items(right)];
  const numbers = (values: readonly Scalar[]): number[] => values.map((value) => asNumber(value, host));
  const order = ORDER[operator];
  // Some pair must compare so, but trying each pair of two large sets would outlast any time limit.
  if (order) {
    const [least, most] = operator.startsWith("<") ? [Math.min, Math.max] : [Math.max, Math.min];
    return order(extreme(numbers(ones), least), extreme(numbers(others), most));
  }
  const areNumbers = typeof left === "number" || typeof right === "number";
  const [as, bs] = [ones, others].map((values): readonly Scalar[] =>
    hasBoolean ? values.map(asBoolean) : areNumbers ? numbers(values) : values,
  );
  if (operator === "!=")
    return as.length > 0 && bs.length > 0 && (as.some((a) => a !== bs[0]) || bs.some((b) => b !== as[0]));
  const known = new Set(bs);
  return as.some((a) => known.has(a) && !Number.isNaN(a));
}

/** NaN if there is no number. */
function extreme(numbers: readonly number[], pick: (a: number, b: number) => number): number {
  return numbers.reduce(
    (best, each) => (Number.isNaN(best) ? each : Number.isNaN(each) ? best : pick(best, each)),
    NaN,
  );
}

export function asBoolean<Node>(value: XPathValue<Node>): boolean {
  return typeof value === "object" ? value.length > 0 : Boolean(value);
}

export function asNumber<Node>(value: XPathValue<Node>, host: Pick<XPathHost<Node>, "text">): number {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  const text = asString(value, host);
  return /^[ \t\r\n]*-?(\d+(\.\d*)?|\.\d+)[ \t\r\n]*$/.test(text) ? Number(text) : NaN;
}

export function asString<Node>(value: XPathValue<Node>, host: Pick<XPathHost<Node>, "text">): string {
  if (typeof value === "object") return value.length === 0 ? "" : host.text(value[0]);
  const text = String(value);
  if (typeof value !== "number" || !text.includes("e")) return text;
  const [, sign, first, rest, exponent] = /^(-?)(\d)\.?(\d*)e(.*)$/.exec(text)!;
  const shift = Number(exponent);
  return sign + (shift > 0 ? first + rest.padEnd(shift, "0") : `0.${"0".repeat(-shift - 1)}${first}${rest}`);
}

export function partsOf(syntax: XPathSyntax): readonly XPathSyntax[] {
  if ("args" in syntax) return syntax.args;
  if (syntax.kind === "filter") return [syntax.from, ...syntax.predicates];
  if (syntax.kind !== "path") return [];
  return [
    ...(typeof syntax.from === "string" ? [] : [syntax.from]),
    ...syntax.steps.flatMap((step) => step.predicates),
  ];
}

const NOT_CONSTANT = new Error("The value depends on data.");

/** The value if it follows from literals and from what `known` says of variables and calls. */
export function constantOf(
  syntax: XPathSyntax | undefined,
  known?: (part: XPathSyntax) => Scalar | undefined,
): Scalar | undefined {
  const other = (part: XPathSyntax): Scalar => {
    const value = known?.(part);
    if (value === undefined) throw NOT_CONSTANT;
    return value;
  };
  try {
    return syntax && (evaluate<never>(syntax, { text: String, other }) as Scalar);
  } catch (error) {
    if (error === NOT_CONSTANT) return undefined;
    throw error;
  }
}

const OPPOSITES: Record<string, string | undefined> = { "!=": "=", ">=": "<", "<=": ">" };

/** What a condition asks, as a key that its opposite shares, where each side is one value of the right type. */
export function questionOf(syntax: XPathSyntax): { key: string; isNegated: boolean } {
  if (syntax.kind === "call" && syntax.name === "not" && syntax.args.length === 1) {
    const { key, isNegated } = questionOf(syntax.args[0]);
    return { key, isNegated: !isNegated };
  }
  const opposite = syntax.kind === "operator" ? OPPOSITES[syntax.operator] : undefined;
  return {
    key: JSON.stringify(opposite ? { ...syntax, operator: opposite } : syntax),
    isNegated: opposite !== undefined,
  };
}
