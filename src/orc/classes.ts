import { unique } from "../core/arrays.js";
import type { Clause, Declaration, Expression } from "./syntax.js";
import type { Value } from "./values.js";

/**
 * A `def class` as a plain function. Its body runs as a site, out of reach of pruning, and answers with a record that
 * holds each of its functions as a site.
 */
export function classAsFunction(clause: Clause, makeSite: Value): Clause {
  const { at, name, body } = clause;
  const declarations: readonly Declaration[] = body.kind === "declare" ? body.declarations : [];
  const site = (target: Expression): Expression => ({
    kind: "call",
    target: { kind: "constant", value: makeSite, at },
    args: [target],
    at,
  });
  const methods = unique(declarations.flatMap((each) => (each.kind === "def" ? [each.name] : [])));
  const entries = methods.map((method) => [method, site({ kind: "variable", name: method, at })] as const);
  const goal: Expression = {
    kind: "sequence",
    first: body.kind === "declare" ? body.body : body,
    links: [{ expression: { kind: "stop" }, at }],
  };
  const instance: Expression = {
    kind: "declare",
    declarations,
    body: { kind: "parallel", items: [{ kind: "record", entries, at }, goal] },
  };
  const maker = site({ kind: "lambda", clause: { kind: "def", name, parameters: [], body: instance, at } });
  return { ...clause, isClass: false, body: { kind: "call", target: maker, args: [], at } };
}
