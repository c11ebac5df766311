import fc from "fast-check";
import { diagnose, type DiagnoseOptions } from "../../src/index.js";

export type Statement =
  | { kind: "call"; name: string; target: string; args: string[] }
  | { kind: "guard"; name: string; args: string[] }
  | { kind: "if"; name: string; args: string[]; body: Statement[]; otherwise: Statement[] }
  | { kind: "while"; name: string; args: string[]; body: Statement[] }
  | { kind: "parallel"; body: Statement[]; otherwise: Statement[] };

export interface Logged {
  id: string;
  activity: string;
  in: string[];
  out: (string | boolean)[];
}

export interface Problem {
  body: Statement[];
  deterministic: string[];
  trusted: string[];
  trace: Logged[];
}

export const SERVICES = ["S1", "S2", "S3"];

/** Diagnoses a process and a trace that are given as text, or as events. */
export async function diagnosed(
  process: string,
  trace: string | object[],
  options?: DiagnoseOptions,
  name = "t.jsonl",
) {
  const content = typeof trace === "string" ? trace : trace.map((event) => JSON.stringify(event)).join("\n");
  const model = { name: process.startsWith("<") ? "p.pnml" : "p.proc", content: process };
  return (await diagnose(model, { name, content }, options)) as any[];
}

/** Events from lines such as `S a b -> c`, numbered from t0. */
export function events(...lines: string[]): object[] {
  const values = (text = "") =>
    text
      .split(" ")
      .filter(Boolean)
      .map((word) => (/^(true|false|\d+)$/.test(word) ? JSON.parse(word) : word));
  return lines.map((line, index) => {
    const [[activity, ...inputs], out] = line.split("->").map(values);
    return {
      id: `t${index}`,
      activity,
      in: inputs,
      ...(out?.[0] === "error" ? { status: "error" } : { out: out ?? [] }),
    };
  });
}

export function sorted(sets: readonly (readonly string[])[]): string[] {
  return sets.map((set) => set.toSorted().join(" ")).sort();
}

/** The process as text. With `unrolled`, each loop becomes that many nested decisions, and one more round fails. */
export function processText({ body, deterministic, trusted }: Problem, unrolled?: number): string {
  const block = (statements: Statement[]): string => `{\n${statements.map(line).join("\n")}\n}`;
  const line = (one: Statement): string => {
    if (one.kind === "parallel") return `parallel ${block(one.body)} and ${block(one.otherwise)}`;
    const call = `${one.name}(${one.args.join(", ")})`;
    if (one.kind === "call") return `${one.target} = ${call}`;
    if (one.kind === "guard") return `guard ${call}`;
    if (one.kind === "if") return `if ${call} ${block(one.body)} else ${block(one.otherwise)}`;
    if (unrolled === undefined) return `while ${call} ${block(one.body)}`;
    const round = `if ${call} {\n${one.body.map(line).join("\n")}\n`;
    return `${round.repeat(unrolled)}if ${call} { guard false }${"}".repeat(unrolled)}`;
  };
  const traits = (name: string) =>
    `${deterministic.includes(name) ? " deterministic" : ""}${trusted.includes(name) ? " trusted" : ""}`;
  return `${SERVICES.map((name) => `service ${name}${traits(name)}\n`).join("")}process P(a, b) ${block(body)}`;
}

/** Tiny processes with a run that fails and some re-executions. With `loop`, there is one, and all is deterministic. */
export function failedProblems(loop = false): fc.Arbitrary<Problem> {
  return fc
    .infiniteStream(fc.noBias(fc.nat(9999)))
    .map((stream) => problemFrom((count) => stream.next().value! % count, loop))
    .filter((problem) => problem !== undefined);
}

function problemFrom(below: (count: number) => number, loop: boolean): Problem | undefined {
  const pick = <T>(items: readonly T[]): T => items[below(items.length)];
  const variable = () => pick(["a", "b"]);
  const call = (): Statement => {
    const name = pick(SERVICES);
    return { kind: "call", name, target: variable(), args: name === "S3" ? ["a", "b"] : [variable()] };
  };
  const guard = (): Statement => ({ kind: "guard", name: "G", args: [variable()] });
  let room = 2 + below(5);
  const block = (most: number): Statement[] =>
    Array.from({ length: below(most + 1) }).flatMap(() => (room-- > 0 ? [statement()] : []));
  const statement = (): Statement => {
    const kind = pick(["call", "call", "call", "if", "if", "guard", "parallel"] as const);
    if (kind === "if") return { kind, name: pick(["X", "Y"]), args: [variable()], body: block(2), otherwise: block(1) };
    if (kind === "parallel" && !loop) return { kind, body: [call(), ...block(1)], otherwise: block(2) };
    return kind === "guard" ? guard() : call();
  };
  const repeated: Statement[] = loop
    ? [{ kind: "while", name: "X", args: [variable()], body: [call(), ...block(2)] }]
    : [];
  const body = [call(), ...repeated, ...block(4), guard()];
  const deterministic = SERVICES.filter(() => loop || below(3) === 0);
  const trusted = SERVICES.filter((name) => !deterministic.includes(name) && below(5) === 0);

  const value = () => pick(["u", "v", "w"]);
  const values: Record<string, string> = { a: value(), b: value() };
  const trace: Logged[] = [{ id: "t0", activity: "START", in: [], out: [values.a, values.b] }];
  const answers = new Map<string, string | boolean>();
  const execute = (activity: string, inputs: string[], afresh = false) => {
    const key = [activity, ...inputs].join();
    const isService = SERVICES.includes(activity);
    if (!answers.has(key) || (isService && (afresh || !deterministic.includes(activity)))) {
      answers.set(key, isService ? value() : below(2) === 0);
    }
    trace.push({ id: `t${trace.length}`, activity, in: inputs, out: [answers.get(key)!] });
    return answers.get(key)!;
  };
  const passes = (statements: Statement[]): boolean =>
    statements.every((one) => {
      if (trace.length > 14) return true;
      if (one.kind === "parallel") return passes(one.body) && passes(one.otherwise);
      const answer = execute(
        one.name,
        one.args.map((name) => values[name]),
      );
      if (one.kind === "call") return (values[one.target] = answer as string) !== undefined;
      if (one.kind === "guard") return answer as boolean;
      return one.kind === "if" ? passes(answer ? one.body : one.otherwise) : !answer || passes([...one.body, one]);
    });
  if (passes(body)) return undefined;
  for (let count = below(3); count > 0; count--) {
    const again = pick(trace.filter(({ activity }) => SERVICES.includes(activity)));
    execute("G", [execute(again.activity, below(2) ? again.in : again.in.map(value), true) as string]);
  }
  return { body, deterministic, trusted, trace };
}
