import { cached } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";
import { counted } from "../../core/wording.js";
import { BOOL, INT, REAL, STRING } from "../../solver/smt-term.js";
import { partsIn, showExpression, type Call, type Expression, type Name, type Type } from "../expression.js";
import type { Program, Service } from "../program.js";
import { showSort, sortOfType } from "../smt-expression.js";
import { clausesOf } from "./clauses.js";
import { asNumber, BUILT_IN, current, fits, is, known, open, setOf, sortOf, unify, type Draft } from "./inference.js";
import { asWritten, LARGEST_SET, variablesIn } from "./typed.js";

export interface Names {
  readonly types: ReadonlyMap<string, Draft>;
  /** Services only name values here: in a contract or a quantifier. */
  readonly isClaim: boolean;
  /** In a quantifier of the code, whose value the run itself depends on. */
  readonly isEvaluated?: boolean;
}

/** What a declaration leaves out is settled by the first call. */
export interface ServiceDraft {
  readonly declared: Service;
  parameters?: { readonly name: string; readonly type: Draft }[];
  results?: Draft[];
  /** Where a claim first names it. */
  named?: Call;
  isCalled?: boolean;
}

export function typeError(message: string, { line, column }: Location): InputError {
  return new InputError(asWritten(message), { line, column });
}

export const showDraft = (type: Draft): string => showSort(sortOf(type));

/** Infers the types of expressions, and throws an `InputError` at the first that does not fit. */
export class ExpressionTypes {
  readonly services = new Map<string, ServiceDraft>();
  readonly fields = new Map<string, Draft>();
  readonly nulls: { readonly at: Location; readonly type: Draft }[] = [];
  private readonly declaredTypes: ReadonlySet<string>;
  /** The services of which a postcondition speaks apart from its result: the call may change their answers. */
  private readonly changed = new Set<string>();

  constructor(program: Program) {
    this.declaredTypes = new Set(program.types.map(({ name }) => name));
    for (const declared of program.services) {
      const parameters = declared.parameters?.map(({ name, type }) => ({ name, type: this.named(type) }));
      this.services.set(declared.name, { declared, parameters, results: this.results(declared.returns) });
      for (const clause of declared.ensures.flatMap((claim) => clausesOf(claim))) {
        if (variablesIn([clause]).some((name) => /^result\d*$/.test(name))) continue;
        for (const part of partsIn([clause])) if (part.kind === "call") this.changed.add(part.name);
      }
    }
  }

  results(type: Type | undefined): Draft[] | undefined {
    return type && (type.name === "Tuple" ? type.args : [type]).map((each) => this.named(each));
  }

  named(type: Type | undefined): Draft {
    if (type === undefined) return open();
    const { name, args } = type;
    if (name === "Tuple") throw typeError("Only what a service or process returns can be a tuple.", type);
    if (name === "Set") {
      if (args.length !== 1) throw typeError("A set needs the type of its items, as in Set<Order>.", type);
      return setOf(this.named(args[0]));
    }
    const sort = this.declaredTypes.has(name) ? sortOfType(type) : BUILT_IN.get(name);
    if (sort === undefined) {
      const hint = didYouMean(name, [...this.declaredTypes, ...BUILT_IN.keys(), "Set"]);
      throw typeError(
        `There is no type "${name}".${hint || (args.length > 0 ? " Only Set takes a type in <>." : ` Declare it with "type ${name}".`)}`,
        type,
      );
    }
    if (args.length > 0) throw typeError(`"${name}" takes no type in <>; only Set does.`, type);
    return known(sort);
  }

  /** `role` completes "but … needs". */
  expect(expression: Expression, wanted: Draft, names: Names, role: string): void {
    const set = current(wanted);
    if (expression.kind === "set" && set.kind === "set" && expression.items.length <= LARGEST_SET) {
      for (const item of expression.items) this.expect(item, set.element, names, role);
      return;
    }
    const type = this.infer(expression, names);
    if (!fits(type, wanted)) throw misfit(expression, type, `${role} needs ${showDraft(wanted)}`);
  }

  /** The type of a set's items. */
  itemOf(set: Expression, names: Names, role: string): Draft {
    const [type, item] = [this.infer(set, names), open()];
    if (!unify(type, setOf(item))) throw misfit(set, type, `${role} needs a set`);
    return item;
  }

  /** The types of a call's results, of which there must be `count`, unless that is 0. */
  call(call: Call, count: number, names: Names): Draft[] {
    const { name, args } = call;
    const service = this.services.get(name);
    if (service === undefined) {
      const hint = didYouMean(name, this.services.keys()) || ` Declare it with "service ${name}(…)".`;
      throw typeError(`There is no service "${name}".${hint}`, call);
    }
    if (names.isClaim) service.named ??= call;
    if (!names.isClaim || names.isEvaluated) service.isCalled = true;
    if (service.named && (service.isCalled || this.changed.has(name)) && !service.declared.deterministic) {
      const reason = `"${name}" may answer differently each time, so a contract or quantifier cannot name its answer.`;
      const advice = `If it does not, add "deterministic" on line ${service.declared.line}.`;
      throw typeError(`${reason} ${advice}`, service.named);
    }
    const parameters = (service.parameters ??= args.map((_, index) => ({ name: `input${index + 1}`, type: open() })));
    if (parameters.length !== args.length)
      throw typeError(`"${name}" takes ${counted(parameters.length, "argument")}, but gets ${args.length}.`, call);
    args.forEach((arg, at) => this.expect(arg, parameters[at].type, names, `"${parameters[at].name}" of "${name}"`));
    if (count === 0) return [];
    const results = (service.results ??= Array.from({ length: count }, open));
    if (results.length === count) return results;
    throw typeError(`"${name}" returns ${counted(results.length, "value")}, but this place takes ${count}.`, call);
  }

  infer(expression: Expression, names: Names): Draft {
    switch (expression.kind) {
      case "literal": {
        const { value } = expression;
        if (typeof value === "number") return known(Number.isInteger(value) ? INT : REAL);
        if (value !== null) return known(typeof value === "string" ? STRING : BOOL);
        this.nulls.push({ at: expression, type: open() });
        return this.nulls.at(-1)!.type;
      }
      case "variable":
        return names.types.get(expression.name) ?? this.unknownName(expression, names);
      case "field": {
        const owner = this.infer(expression.operand, names);
        if (sortOf(owner).kind !== "opaque") throw misfit(expression.operand, owner, "only a declared type has fields");
        return cached(this.fields, expression.name, open);
      }
      case "call":
        return this.call(expression, 1, names)[0];
      case "set": {
        if (expression.items.length > LARGEST_SET)
          throw typeError(`A set can be written with at most ${LARGEST_SET} items.`, expression);
        const item = expression.items.length > 0 ? this.infer(expression.items[0], names) : open();
        for (const other of expression.items.slice(1)) this.expect(other, item, names, "this set");
        return setOf(item);
      }
      case "unary":
        if (expression.operator === "-") return this.number(expression.operand, names, '"-"');
        this.expect(expression.operand, known(BOOL), names, '"not"');
        return known(BOOL);
      case "binary":
        return this.binary(expression, names);
      case "forall":
      case "exists": {
        const { kind, set, type, variable, body } = expression;
        const item = set ? this.itemOf(set, names, `"${kind}"`) : this.named(type);
        this.expect(
          body,
          known(BOOL),
          {
            types: new Map(names.types).set(variable.name, item),
            isClaim: true,
            isEvaluated: names.isEvaluated ?? !names.isClaim,
          },
          `"${kind}"`,
        );
        return known(BOOL);
      }
      default:
        throw typeError(
          "A tuple can only be returned, compared in a contract, or assigned to as many variables.",
          expression,
        );
    }
  }

  private binary({ operator, left, right }: Expression & { readonly kind: "binary" }, names: Names): Draft {
    const role = `"${operator}"`;
    const both = (type: Draft): Draft => {
      for (const side of [left, right]) this.expect(side, type, names, role);
      return type;
    };
    if (["and", "or", "implies", "iff"].includes(operator)) return both(known(BOOL));
    if (operator === "%") return both(known(INT));
    if (operator === "in") {
      this.expect(left, this.itemOf(right, names, role), names, "an item of this set");
      return known(BOOL);
    }
    if (["union", "intersect", "minus", "subset"].includes(operator)) {
      const [set, other] = [left, right].map((side) => setOf(this.itemOf(side, names, role)));
      if (!unify(set, other)) throw misfit(right, other, `the left side of ${role} has ${showDraft(set)}`);
      return operator === "subset" ? known(BOOL) : set;
    }
    const [first, second] = [this.infer(left, names), this.infer(right, names)];
    const isTest = !"+-*/".includes(operator);
    const areNumbers = [first, second].some((type) => is(type, "Int") || is(type, "Real"));
    const areText = (isTest || operator === "+") && (is(first, "String") || is(second, "String"));
    if (areText || (!areNumbers && (operator === "==" || operator === "!="))) {
      if (!unify(first, second)) throw misfit(right, second, `the left side of ${role} has ${showDraft(first)}`);
      return isTest ? known(BOOL) : first;
    }
    if (!asNumber(first)) throw misfit(left, first, `${role} needs a number here`);
    if (!asNumber(second)) throw misfit(right, second, `${role} needs a number here`);
    if (isTest) return known(BOOL);
    if (operator === "/" || is(first, "Real") || is(second, "Real")) return known(REAL);
    if (!areNumbers) unify(first, second);
    return is(first, "Int") ? second : first;
  }

  private number(expression: Expression, names: Names, role: string): Draft {
    const type = this.infer(expression, names);
    if (!asNumber(type)) throw misfit(expression, type, `${role} needs a number`);
    return type;
  }

  private unknownName(use: Name, { types }: Names): never {
    const hint = this.services.has(use.name)
      ? ` To call the service, write "${use.name}(…)".`
      : use.name === "result" && types.has("result2")
        ? ' Several results are called "result1", "result2" and so on.'
        : didYouMean(use.name, types.keys());
    throw typeError(`"${use.name}" has no value here: it is no parameter, and nothing sets it before.${hint}`, use);
  }
}

function misfit(expression: Expression, type: Draft, need: string): InputError {
  return typeError(`"${showExpression(expression)}" has the type ${showDraft(type)}, but ${need}.`, expression);
}
