import { didYouMean, InputError } from "../../core/errors.js";
import type { Action } from "../../process/action.js";
import type { Expression, Type } from "../../process/expression.js";
import { NULL_FIELD, TUPLE } from "../../process/smt-display.js";
import { sortOfType, toSmt, type Scope } from "../../process/smt-expression.js";
import { SortClass, SortInference } from "../../process/smt-sorts.js";
import { assignedValues } from "../../process/tree.js";
import { folded } from "../../solver/smt-formulas.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm, Sort } from "../../solver/smt-term.js";
import type { Composition } from "../composition.js";
import { inputName, isInput } from "./names.js";

/** What a variable holds: a term, or null. */
export type Symbolic = SmtTerm | null;

const ORDERING = new Set(["<", "<=", ">", ">=", "in", "subset"]);
const YIELDING_TRUTH = new Set([...ORDERING, "==", "!=", "and", "or", "implies", "iff", "not"]);

/** The sorts of a composition's variables and services, as declared or used, and its expressions as terms. */
export class Typing {
  private readonly inference = new SortInference();
  private readonly indexOf: ReadonlyMap<string, number>;
  private readonly arities = new Map<string, number>();

  /** @param conditions Those of the property in question. */
  constructor(
    readonly composition: Composition,
    conditions: readonly Expression[] = [],
  ) {
    const { net, program, parties } = composition;
    const { inference } = this;
    const declare = (known: SortClass, type?: Type): unknown => type && known.join(new SortClass(sortOfType(type)));
    this.indexOf = new Map(net.variables.map(({ name }, index) => [name, index]));
    for (const { name, parameters, returns } of program.services) {
      if (parameters) this.arities.set(name, parameters.length);
      parameters?.forEach(({ type }, index) => declare(inference.ofFunction(name, index), type));
      if (returns?.name !== "Tuple") declare(inference.ofFunction(name, "result"), returns);
      else
        returns.args.forEach((type, index) => declare(inference.ofFunction(outputName(name, index), "result"), type));
    }
    for (const { name, parameters } of program.processes) {
      const { variables } = parties.find((party) => party.name === name)!;
      for (const parameter of parameters) declare(this.classOf(variables.get(parameter.name)!), parameter.type);
    }
    net.inscriptions.forEach((_, transition) => composition.language === "proc" && this.learnStep(transition));
    for (const claim of [...program.assumptions, ...conditions]) this.learn(claim).join(new SortClass(smt.BOOL));
  }

  /** The net's variable for a name in the expressions of a transition, or else of a property. */
  variableOf(name: string, transition?: number): number | undefined {
    const { parties, duties } = this.composition;
    return (transition === undefined ? this.indexOf : parties[duties[transition].party].variables).get(name);
  }

  sortOf(variable: number): Sort {
    return this.classOf(variable).sort();
  }

  parameterOf(service: string, position: number): Sort {
    return this.inference.ofFunction(service, position).sort();
  }

  resultOf(service: string): Sort {
    return this.inference.ofFunction(service, "result").sort();
  }

  /** Null passes through arithmetic, fields and calls; it is false, equal to itself only, and in no order. */
  translate(
    expression: Expression,
    valueOf: (variable: number) => Symbolic,
    transition?: number,
    sort?: Sort,
  ): Symbolic {
    const held = (name: string): Symbolic | undefined => {
      const variable = this.variableOf(name, transition);
      return variable === undefined ? undefined : valueOf(variable);
    };
    const isNull = (part: Expression): boolean => {
      if (part.kind === "literal") return part.value === null;
      if (part.kind === "variable") return held(part.name) === null;
      if (part.kind === "call") return part.args.some(isNull);
      if ("operator" in part && YIELDING_TRUTH.has(part.operator)) return false;
      return "operand" in part ? isNull(part.operand) : "left" in part && (isNull(part.left) || isNull(part.right));
    };
    const scope: Scope = {
      variable: ({ name, line, column }) => {
        const value = held(name);
        if (value) return value;
        const hint = didYouMean(
          name,
          this.composition.program.services.map((service) => service.name),
        );
        throw new InputError(`"${name}" has no value here.${hint}`, { line, column });
      },
      signature: (name) => ({ result: this.resultOf(name) }),
      special: (part, translate, expected) => {
        if (isNull(part)) return expected?.kind === "Bool" ? smt.FALSE : smt.unknown("null", expected ?? smt.REAL);
        if (part.kind === "field") return this.field(translate(part.operand), part.name);
        if (part.kind === "tuple")
          return smt.unknown(
            TUPLE,
            smt.opaqueSort("Tuple"),
            part.items.map((item) => translate(item)),
          );
        if (part.kind === "call") {
          this.refuseArity(part.name, part.args.length, part);
          const args = part.args.map((arg, index) => translate(arg, this.parameterOf(part.name, index)));
          return smt.unknown(part.name, this.resultOf(part.name), args);
        }
        if (part.kind === "set" && part.items.length === 0 && expected?.kind !== "set") return smt.setOf(smt.REAL, []);
        if (part.kind !== "binary" || !(isNull(part.left) || isNull(part.right))) return undefined;
        if (ORDERING.has(part.operator)) return smt.FALSE;
        if (part.operator !== "==" && part.operator !== "!=") return undefined;
        const [other, absent] = isNull(part.left) ? [part.right, part.left] : [part.left, part.right];
        const term = isNull(other) ? undefined : folded(translate(other));
        const mayBeNull = term?.kind === "unknown" && (absent.kind === "literal" || transition !== undefined);
        const isEqual = mayBeNull ? this.field(term, NULL_FIELD, smt.BOOL) : smt.truth(term === undefined);
        return part.operator === "==" ? isEqual : smt.not(isEqual);
      },
    };
    return isNull(expression) ? null : folded(toSmt(expression, scope, sort));
  }

  refuseArity(service: string, count: number, { line, column }: { line?: number; column?: number }): void {
    const declared = this.arities.get(service) ?? count;
    if (declared !== count)
      throw new InputError(`"${service}" takes ${declared} values, not ${count}.`, { line, column });
  }

  /** A field of an input is an input too. */
  private field(record: SmtTerm, name: string, sort = this.resultOf(`.${name}`)): SmtTerm {
    if (record.kind === "unknown" && record.name === TUPLE && name === NULL_FIELD) return smt.FALSE;
    const isOfInput = record.kind === "unknown" && isInput(record);
    return isOfInput
      ? smt.unknown(inputName(`${record.name.split("\0")[0]}.${name}`), sort)
      : smt.unknown(`.${name}`, sort, [record]);
  }

  private classOf(variable: number): SortClass {
    return this.inference.of(String(variable));
  }

  private learn(expression: Expression, transition?: number): SortClass {
    return this.inference.learn(expression, (part) => {
      if (part.kind === "field") return this.inference.ofFunction(`.${part.name}`, "result");
      const variable = part.kind === "variable" ? this.variableOf(part.name, transition) : undefined;
      return variable === undefined ? undefined : this.classOf(variable);
    });
  }

  private learnStep(transition: number): void {
    const { inference, composition } = this;
    const { writes } = composition.net.inscriptions[transition];
    const action = composition.net.inscriptions[transition].action as Action;
    const { sends, receives } = composition.duties[transition];
    const learn = (expression: Expression): SortClass => this.learn(expression, transition);
    const targets = writes.map((variable) => this.classOf(variable));
    const payload = (position: number): SortClass => inference.of(`message ${sends ?? receives} ${position}`);
    if (action.kind === "branch" || action.kind === "guard") learn(action.condition).join(new SortClass(smt.BOOL));
    if (action.kind === "assign") assignedValues(action).forEach((value, at) => learn(value).join(targets[at]));
    if (action.kind === "send") action.args.forEach((arg, at) => learn(arg).join(payload(at)));
    if (action.kind === "receive") targets.forEach((target, at) => target.join(payload(at)));
    if (action.kind === "next") targets[0].element().join(targets[1]);
    if (action.kind !== "invoke") return;
    action.args.forEach((arg, at) => learn(arg).join(inference.ofFunction(action.service, at)));
    targets.forEach((target, at) =>
      target.join(inference.ofFunction(outputName(action.service, at, targets.length), "result")),
    );
  }
}

/** Each output of a service that has several is a function of its own. */
export function outputName(service: string, position: number, outputs = 2): string {
  return outputs === 1 ? service : `output ${position + 1} of ${service}`;
}
