import { cached, unique } from "../core/arrays.js";
import { binary, mapOperands, negated, operandsOf, partsIn, showExpression, variable } from "../process/expression.js";
import type { BinaryOperator, Call, Expression } from "../process/expression.js";
import { servicesIn, statementsIn, variablesIn, type Signature, type TypedProcess } from "../process/types/typed.js";
import type { Sort } from "../solver/smt-term.js";
import { sortOfPart } from "./sorts.js";

interface Variant {
  readonly part: Expression;
  readonly why: string;
  /** The lower, the more common the slip that it undoes. */
  readonly cost: number;
}

const LOGIC: readonly BinaryOperator[] = ["and", "or"];
const TESTS: readonly (readonly BinaryOperator[])[] = [
  ["==", "!="],
  ["<", "<=", ">", ">="],
];
const OPPOSITES: readonly (readonly BinaryOperator[])[] = [
  ["<", ">="],
  [">", "<="],
];
const ARITHMETIC: readonly BinaryOperator[] = ["+", "-", "*"];
/** The operators that are mistaken for each other. */
const KINDRED: readonly (readonly BinaryOperator[])[] = [LOGIC, ...TESTS, ARITHMETIC, ["union", "minus", "intersect"]];
/** For a new call: the variables tried per parameter, and the lists of arguments. */
const MOST_CHOICES = 4;
const MOST_LISTS = 32;
/** The services that an edit may bring in. */
const MOST_OFFERED = 60;

/** Makes the well-typed expressions that differ from a given one by one slip. A `scope` lists the usable variables. */
export class Variants {
  /** How often the process calls each service. */
  readonly calls = new Map<string, number>();
  /** The services that an edit may call. Of many, those that seem forgotten are kept. */
  readonly offered: readonly Signature[];
  /** The services that contracts name. */
  private readonly named = new Set<string>();
  private readonly literals: Expression[];
  /** The services by the types of their parameters and results. */
  private readonly kinds = new Map<string, Signature[]>();

  constructor(private readonly process: TypedProcess) {
    const { services, requires, ensures } = process;
    const code = statementsIn(process.body).flatMap(({ values }) => values);
    const claims = [
      ...ensures,
      ...requires,
      ...[...services.values()].flatMap((each) => [...each.requires, ...each.ensures]),
    ];
    for (const name of servicesIn(code)) this.calls.set(name, (this.calls.get(name) ?? 0) + 1);
    for (const name of servicesIn(claims)) this.named.add(name);
    const literals = [...partsIn(claims), ...partsIn(code)].filter((part) => part.kind === "literal");
    this.literals = [...new Map(literals.map((part) => [showExpression(part), part])).values()].slice(0, MOST_OFFERED);
    const all = [...services.values()];
    const rank = (service: Signature): number => (this.isSpare(service) ? 0 : this.calls.has(service.name) ? 2 : 1);
    const kept = new Set(all.toSorted((a, b) => rank(a) - rank(b)).slice(0, MOST_OFFERED));
    this.offered = all.filter((service) => kept.has(service));
    for (const service of all) cached(this.kinds, kindOf(service), () => []).push(service);
  }

  /** `count` is the number of results that the place takes. */
  of(part: Expression, scope: readonly string[], count = 1): Variant[] {
    const found: Variant[] = [];
    const add = (other: Expression, why: string, cost: number): number => found.push({ part: other, why, cost });
    const instead = (other: Expression, cost: number): number =>
      add(other, `It has "${showExpression(part)}" where "${showExpression(other)}" is meant`, cost);
    const sort = count === 1 ? sortOfPart(part, this.process) : undefined;
    const isNegation = part.kind === "unary" && part.operator === "not";
    if (sort?.kind === "Bool" && part.kind !== "literal")
      add(negated(part), "The condition is the wrong way round", isNegation ? 0.5 : part.kind === "binary" ? 1.5 : 0.9);
    if (part.kind === "variable" || part.kind === "literal") {
      const base = part.kind === "variable" ? 1.2 : 2;
      this.alike(sort, scope).forEach((name, rank) => instead(variable(name), base + rarity(rank + 1)));
    }
    if (part.kind === "variable") {
      if (sort?.kind === "set")
        for (const name of this.alike(sort.element, scope).slice(0, MOST_CHOICES))
          instead({ kind: "set", items: [variable(name)] }, 1.5);
      for (const { name, parameters, results } of this.offered) {
        const isLike =
          parameters.length === 1 &&
          results.length === 1 &&
          [parameters[0].sort, results[0]].every(({ text }) => text === sort?.text);
        if (isLike && this.isSpecified(name) && !this.calls.has(name))
          add({ kind: "call", name, args: [part] }, `A call of "${name}" is missing`, 2.2);
      }
    } else if (part.kind === "literal") {
      const { value } = part;
      const near = typeof value === "number" ? [value + 1, value - 1] : typeof value === "boolean" ? [!value] : [];
      for (const other of this.literals)
        if (sort && sortOfPart(other, this.process)?.text === sort.text) instead(other, 1.5);
      for (const other of near) instead({ kind: "literal", value: other }, 1.6);
    } else if (part.kind === "field") {
      for (const [name, other] of this.process.fields) if (other.text === sort?.text) instead({ ...part, name }, 1.3);
    } else if (part.kind === "call") this.otherCalls(part, scope, count, add);
    else if (part.kind === "binary") {
      const isText = sort?.kind === "String";
      for (const operator of KINDRED.find((kind) => kind.includes(part.operator) && !isText) ?? [])
        add(
          { ...part, operator },
          `It has "${part.operator}" where "${operator}" is meant`,
          operatorCost(part.operator, operator),
        );
      if (KINDRED.some((kind) => kind.includes(part.operator)))
        for (const side of [part.left, part.right])
          if (
            side.kind !== "literal" &&
            sortOfPart(side, this.process)?.text === sort?.text &&
            (sort?.kind !== "Bool" || LOGIC.includes(part.operator))
          )
            instead(side, 1.4);
      if (["-", "/", "%", "minus", "subset", "implies"].includes(part.operator))
        add({ ...part, left: part.right, right: part.left }, "Its two sides are swapped", 1);
    }
    if (sort?.kind === "Bool") {
      for (const service of this.offered) {
        if (service.results.length !== 1 || service.results[0].kind !== "Bool" || this.calls.has(service.name))
          continue;
        for (const call of this.callsOf(service, scope).slice(0, MOST_CHOICES))
          add(
            part.kind === "literal" ? call : binary("and", part, call),
            `A test with "${service.name}" is missing`,
            2.6,
          );
      }
    }
    // A quantifier has names of its own, which an edit could capture.
    if ("body" in part) return found;
    operandsOf(part).forEach((operand, index) => {
      for (const inner of this.of(operand, scope)) {
        if (isNegation && inner.part.kind === "unary") continue;
        let at = 0;
        const other = mapOperands(part, (each) => (at++ === index ? inner.part : each));
        if (
          other.kind === "binary" &&
          !ARITHMETIC.includes(other.operator) &&
          showExpression(other.left) === showExpression(other.right)
        )
          continue;
        const isRepeated =
          inner.part.kind === "variable" &&
          operandsOf(part).some((each) => showExpression(each) === showExpression(inner.part));
        const wasRepeated =
          operand.kind === "variable" && variablesIn([part]).filter((name) => name === operand.name).length > 1;
        add(other, inner.why, inner.cost + 0.01 + Number(isRepeated) - Number(wasRepeated) / 2);
      }
    });
    return found;
  }

  private otherCalls(
    call: Call,
    scope: readonly string[],
    count: number,
    add: (part: Expression, why: string, cost: number) => void,
  ): void {
    const own = this.process.services.get(call.name)!;

    for (const args of this.swaps(
      call.args,
      own.parameters.map(({ sort }) => sort),
    ))
      add({ ...call, args }, "Two arguments are swapped", 0.8);
    const peers = this.kinds.get(kindOf(own))!.filter((other) => other !== own);
    const spare = peers.filter((other) => this.isSpare(other)).length;
    for (const other of this.offered) {
      if (other === own || (shape(other.results) !== shape(own.results) && (count > 0 || other.ensures.length === 0)))
        continue;
      const why = `It calls "${own.name}" where "${other.name}" is meant`;
      if (inputsOf(other) === inputsOf(own))
        add({ ...call, name: other.name }, why, 1.2 + rarity(this.isSpare(other) ? spare : peers.length));
      else
        for (const part of this.callsOf(other, unique([...variablesIn(call.args), ...scope])).slice(0, MOST_CHOICES))
          add(part, why, 2.4);
    }
  }

  swaps(items: readonly Expression[], sorts = items.map((item) => sortOfPart(item, this.process))): Expression[][] {
    return items.flatMap((one, first) =>
      items.flatMap((other, second) =>
        first < second && sorts[first] && sorts[first].text === sorts[second]?.text
          ? [items.with(first, other).with(second, one)]
          : [],
      ),
    );
  }

  callsOf({ name, parameters }: Signature, scope: readonly string[]): Call[] {
    let lists: string[][] = [[]];
    for (const { sort } of parameters) {
      const choices = this.alike(sort, scope).slice(0, MOST_CHOICES);
      lists = lists
        .flatMap((list) => choices.filter((each) => !list.includes(each)).map((each) => [...list, each]))
        .slice(0, MOST_LISTS);
    }
    return lists.map((list) => ({ kind: "call", name, args: list.map(variable) }));
  }

  alike(sort: Sort | undefined, names: readonly string[]): string[] {
    return names.filter((name) => this.process.variables.get(name)!.text === sort?.text);
  }

  /** A service that has a contract and is never called stands out from the rest. */
  isSpare({ name, requires, ensures }: Signature): boolean {
    return !this.calls.has(name) && requires.length + ensures.length > 0;
  }

  /** Whether a contract says anything of it. */
  isSpecified(name: string): boolean {
    const { requires, ensures } = this.process.services.get(name)!;
    return this.named.has(name) || requires.length + ensures.length > 0;
  }
}

const shape = (sorts: readonly Sort[]): string => sorts.map(({ text }) => text).join();
const inputsOf = ({ parameters }: Signature): string => shape(parameters.map(({ sort }) => sort));
const kindOf = (service: Signature): string => `${inputsOf(service)}: ${shape(service.results)}`;

function operatorCost(written: BinaryOperator, meant: BinaryOperator): number {
  if (TESTS.flat().includes(meant))
    return OPPOSITES.some((pair) => pair.includes(written) && pair.includes(meant)) ? 0.8 : 0.85;
  // To gather less is an easy way to meet a contract, and seldom what was meant.
  if (written === "union" || meant === "*") return 2.9;
  return written === "+" ? 1.6 : 1.25;
}

/** What a choice costs for being one of so many. */
function rarity(choices: number): number {
  return 0.08 * Math.log2(Math.max(1, choices));
}
