import { mapOperands, type Expression } from "../expression.js";

const ORDINALS = ["first", "second", "third", "fourth"];

/** The smallest claims whose conjunction is the expression. */
export function clausesOf(claim: Expression): Expression[] {
  if (claim.kind === "forall") return clausesOf(claim.body).map((body) => ({ ...claim, body }));
  if (claim.kind !== "binary") return [claim];
  if (claim.operator === "and") return [...clausesOf(claim.left), ...clausesOf(claim.right)];
  return claim.operator === "implies" ? clausesOf(claim.right).map((right) => ({ ...claim, right })) : [claim];
}

/** Replaces free variables. What comes in must not use a name that the expression binds. */
export function substituted(expression: Expression, values: ReadonlyMap<string, Expression>): Expression {
  if (expression.kind === "variable") {
    const { line, column } = expression;
    return { line, column, ...(values.get(expression.name) ?? expression) };
  }
  if (!("body" in expression)) return mapOperands(expression, (operand) => substituted(operand, values));
  const inner = new Map(values);
  inner.delete(expression.variable.name);
  const set = expression.set && substituted(expression.set, values);
  return { ...expression, set, body: substituted(expression.body, inner) };
}

/** Spells out comparisons of tuples, and calls several results by their own `names`. */
export function withoutTuples(expression: Expression, names: readonly string[]): Expression {
  const { line, column } = expression;
  const itemsOf = (part: Expression): readonly Expression[] | undefined => {
    if (part.kind === "tuple") return part.items;
    if (part.kind !== "variable" || part.name !== "result" || names.length < 2) return undefined;
    return names.map((name) => ({ ...part, name }));
  };
  const item = expression.kind === "field" && itemsOf(expression.operand)?.[ORDINALS.indexOf(expression.name)];
  if (item) return withoutTuples(item, names);
  if (expression.kind === "binary" && (expression.operator === "==" || expression.operator === "!=")) {
    const [lefts, rights] = [itemsOf(expression.left), itemsOf(expression.right)];
    const operator = expression.operator === "==" ? "and" : "or";
    if (lefts?.length && lefts.length === rights?.length) {
      return lefts
        .map((left, index) => withoutTuples({ ...expression, left, right: rights[index] }, names))
        .reduce((left, right) => ({ kind: "binary", operator, left, right, line, column }));
    }
  }
  return mapOperands(expression, (operand) => withoutTuples(operand, names));
}
