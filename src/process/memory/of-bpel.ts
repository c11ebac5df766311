import type { Budget } from "../../core/budget.js";
import type { BpelStep } from "../bpel/action.js";
import type { ControlNet } from "../bpel/control.js";
import { constantIn, type Copy, type Declaration, type XPath } from "../bpel/tree.js";
import { copyAccesses } from "../bpel/uses.js";
import { constantOf, partsOf, type XPathSyntax } from "../bpel/xpath.js";
import type { BinaryOperator, Expression } from "../expression.js";
import { binary, negation } from "../expression.js";
import { memoryOf, withMemory, type DataUse } from "./memory.js";

const OPERATORS = new Map<string, BinaryOperator>([
  ...(["and", "or", "!=", "<", "<=", ">", ">="] as const).map((same) => [same, same] as const),
  ["=", "=="],
]);

/** The functions whose value follows from their arguments and the variables that they name. */
const FIXED =
  /^(\w+:getVariable(Data|Property)|true|false|not|boolean|number|string(-length)?|concat|count|sum|floor|ceiling|round|contains|starts-with|substring(-before|-after)?|normalize-space|translate|(local-)?name|position|last)$/;

/** The net of a BPEL process that remembers its decisions, if any bears on another. */
export function rememberingBpel(control: ControlNet, budget: Budget): ControlNet | undefined {
  const nameOf = (variable: number): string => `${control.variables[variable].name}\0${variable}`;
  const uses = control.inscriptions.map(({ action, writes }): DataUse => {
    const { effect, fails, choice, variables }: Partial<BpelStep> = action.kind === "bpel" ? action : {};
    const names = new Set(writes.map(nameOf));
    const use = {
      choice: choice === undefined ? undefined : `place ${choice}`,
      changes: (name: string) => names.has(name),
    };
    const variable = (declaration: Declaration): Expression => ({
      kind: "variable",
      name: nameOf(variables!.get(declaration)!),
    });
    if (fails) return use;
    if (effect?.kind === "copy") return { ...use, ensures: constantsCopied(effect.copies, variable) };
    const condition =
      effect?.kind === "test" && !effect.isConstant ? conditionOf(effect.condition, variable) : undefined;
    return { ...use, needs: condition && effect?.kind === "test" && !effect.outcome ? negation(condition) : condition };
  });
  const memory = memoryOf(uses, budget);
  return memory && { ...control, skeleton: withMemory(control.skeleton, memory) };
}

type Naming = (declaration: Declaration) => Expression;

function conditionOf({ syntax, variables, modern }: XPath, variable: Naming): Expression | undefined {
  const parts = syntax ? [syntax] : [];
  for (const part of parts) parts.push(...partsOf(part));
  if (!syntax || parts.some((part) => part.kind === "call" && !FIXED.test(part.name))) return undefined;
  const convert = (part: XPathSyntax): Expression => {
    const value = modern && part.kind === "operator" && part.operator !== "-" ? undefined : constantOf(part);
    if (value !== undefined && !Number.isNaN(value)) return { kind: "literal", value };
    if (part.kind === "call" && part.name === "not" && part.args.length === 1) return negation(convert(part.args[0]));
    if (part.kind === "operator" && OPERATORS.has(part.operator))
      return {
        kind: "binary",
        operator: OPERATORS.get(part.operator)!,
        left: convert(part.args[0]),
        right: convert(part.args[1]),
      };
    const [name, ...field] = part.kind === "variable" ? part.name.split(".") : [];
    if (variables.has(name)) return partOf(variable(variables.get(name)!), field.join(".") || undefined);
    const text = JSON.stringify(part);
    const args = [...variables].flatMap(([used, declaration]) =>
      text.includes(JSON.stringify(used).slice(0, -1)) ? variable(declaration) : [],
    );
    return { kind: "call", name: written(part), args };
  };
  return convert(syntax);
}

function partOf(operand: Expression, name: string | undefined): Expression {
  return name === undefined ? operand : { kind: "field", operand, name };
}

/** Text that tells expressions apart. */
function written(part: XPathSyntax): string {
  const list = (parts: readonly XPathSyntax[]): string => parts.map((each) => `[${written(each)}]`).join("");
  if (part.kind === "literal") return JSON.stringify(part.value);
  if (part.kind === "variable") return `$${part.name}`;
  if (part.kind === "call") return `${part.name}(${part.args.map(written).join(", ")})`;
  if (part.kind === "operator") return `(${part.args.map(written).join(` ${part.operator} `)})`;
  if (part.kind === "filter") return `(${written(part.from)})${list(part.predicates)}`;
  const steps = part.steps.map(
    ({ axis, test, predicates }) => `/${axis === "child" ? "" : `${axis}::`}${test}${list(predicates)}`,
  );
  return `${typeof part.from === "string" ? part.from : written(part.from)}${steps.join("")}`;
}

/** What holds once the copies are done, of those that put a constant in a whole variable or part. */
function constantsCopied(copies: readonly Copy[], variable: Naming): Expression[] {
  const later = new Set<Declaration>();
  return copies.toReversed().flatMap((copy) => {
    const { from, to } = copy;
    const isLast = to.kind === "variable" && !to.query && !to.property && !later.has(to.variable);
    for (const declaration of copyAccesses(copy).writes) later.add(declaration);
    const text = from.kind === "literal" && !from.isXml ? from.content : undefined;
    const value =
      from.kind === "expression" ? constantIn(from.xpath) : text && /^-?\d+$/.test(text) ? Number(text) : text;
    // A part or an element is a node, which counts as true whatever it holds.
    const isNode = to.kind === "variable" && !to.variable.type.type?.endsWith("XMLSchema}boolean");
    if (!isLast || value === undefined || Number.isNaN(value) || (typeof value === "boolean" && isNode)) return [];
    if (typeof value === "string" && !isNode) return [];
    return binary("==", partOf(variable(to.variable), to.part), { kind: "literal", value });
  });
}
