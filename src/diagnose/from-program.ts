import type { Budget } from "../core/budget.js";
import { didYouMean, InputError } from "../core/errors.js";
import type { Term, Terms } from "../logic/term.js";
import type { ProcessNet } from "../process/action.js";
import { compileExpression, evaluateAll } from "../process/evaluate.js";
import { operandsOf, type Expression } from "../process/expression.js";
import type { Program } from "../process/program.js";
import { isCondition, Subject, type Fact } from "./subject.js";

/** A `.proc` file's process, with its service declarations and its assumptions as known behaviour. */
export function subjectOfProgram({ services, assumptions }: Program, net: ProcessNet, budget?: Budget): Subject {
  const facts = assumptions.flatMap(factsOf);
  const subject = new Subject(
    net,
    { services: new Map(services.map((service) => [service.name, service])), facts },
    budget,
  );
  for (const { name, line, arity } of facts) {
    const operation = subject.operations.get(name);
    if (operation === undefined) {
      if (services.some((service) => service.name === name)) continue;
      const hint = didYouMean(name, subject.operations.keys());
      throw new InputError(`The process never calls "${name}".${hint}`, { line });
    }
    const steps = operation.transitions.map((transition) => subject.steps[transition]);
    const fits = steps.some(({ args, outputs }) => {
      const expected = isCondition(operation) ? 1 : outputs.length;
      return args.length === arity[0] && (expected === 0 || expected === arity[1]);
    });
    if (!fits) throw new InputError(`The process calls "${name}" with another number of values.`, { line });
  }
  refuseMisspelling(services, subject);
  return subject;
}

/** A misspelt name would leave the real service untrusted, and so change the diagnoses. */
function refuseMisspelling(services: Program["services"], { operations }: Subject): void {
  const declared = new Set(services.map(({ name }) => name));
  const undeclared = [...operations.values()].filter(({ name, kind }) => kind === "service" && !declared.has(name));
  // Names such as Stock1 and Stock2, or ShopA and ShopB, are siblings and no slips.
  const stem = (name: string): string => name.replace(/\d+|\p{Lu}$/gu, "");
  for (const { name, trusted, deterministic, line } of services) {
    if (operations.has(name) || !(trusted || deterministic) || stem(name).length < 4) continue;
    const others = undeclared.map((operation) => operation.name).filter((other) => stem(other) !== stem(name));
    const hint = didYouMean(name, others);
    if (hint) throw new InputError(`The process never calls "${name}".${hint}`, { line, element: name });
  }
}

function factsOf(assumption: Expression): (Fact & { readonly arity: readonly [number, number] })[] {
  if (assumption.kind === "binary" && assumption.operator === "and") {
    return [...factsOf(assumption.left), ...factsOf(assumption.right)];
  }
  let call = assumption;
  let result: Expression = { kind: "literal", value: true };
  if (assumption.kind === "unary" && assumption.operator === "not") {
    [call, result] = [assumption.operand, { kind: "literal", value: false }];
  } else if (assumption.kind === "binary" && assumption.operator === "==") {
    const { left, right } = assumption;
    [call, result] = left.kind === "call" ? [left, right] : [right, left];
  }
  const { line, column } = assumption;
  if (call.kind !== "call" || ![...call.args, result].every(isConstant)) {
    const forms = 'such as S("a") == "b", G("b") or not G("c")';
    throw new InputError(`Diagnosis supports "assume" only for a call with constant values, ${forms}.`, {
      line,
      column,
    });
  }
  const outputs = result.kind === "tuple" ? result.items : [result];
  const arity = [call.args.length, outputs.length] as const;
  return [{ name: call.name, inputs: valuesOf(call.args), outputs: valuesOf(outputs), line, arity }];
}

function isConstant(expression: Expression): boolean {
  if (expression.kind === "tuple") return operandsOf(expression).every(isConstant);
  return expression.kind === "literal";
}

function valuesOf(constants: readonly Expression[]): (terms: Terms) => Term[] {
  const evaluators = constants.map((constant) => compileExpression(constant, () => -1));
  return (terms) => evaluateAll(evaluators, [], terms);
}
