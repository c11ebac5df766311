import { cached, unique } from "../core/arrays.js";
import { mapOperands, operandsOf, showExpression } from "../process/expression.js";
import type { BinaryOperator, Call, Expression } from "../process/expression.js";
import { partsIn, showStatement, variablesIn } from "../process/types/typed.js";
import type { Body, Signature, Statement, TypedProcess } from "../process/types/typed.js";
import type { Sort } from "../solver/smt-term.js";
import { valueKey, type Dependence } from "./dependence.js";
import { binary, negated, sortOfPart, variable } from "./syntax.js";

/** A small change to one statement. */
export interface Edit {
  readonly at: Statement;
  /** What takes its place: a changed version, or a new call and then itself. */
  readonly into: readonly Statement[];
  readonly why: string;
  /** The lower, the likelier it is to be what was meant. */
  readonly cost: number;
}

interface Variant {
  readonly part: Expression;
  readonly why: string;
  readonly cost: number;
}

const KINDRED: readonly (readonly BinaryOperator[])[] = [
  ["and", "or"],
  ["==", "!="],
  ["<", "<=", ">", ">="],
  ["union", "minus", "intersect"],
  ["+", "-", "*"],
];
/** For a new call: the variables tried per parameter, and the lists of arguments. */
const MOST_CHOICES = 4;
const MOST_LISTS = 32;
/** A process that was right before one slip uses what it computes and the services that it declares. */
const UNUSED_VALUE = 2;
const UNUSED_SERVICE = 0.6;
/** A guard states what is wanted, so it is less likely to be wrong than the code. */
const GUARD_CHANGED = 2;

export function edited(process: TypedProcess, edits: readonly Edit[]): TypedProcess {
  const changes = new Map(edits.map((edit) => [edit.at.id, edit]));
  const change = (body: Body): Body =>
    body.flatMap((statement) => {
      const into = changes.get(statement.id)?.into ?? [statement];
      if (statement.blocks.length === 0) return into;
      return [...into.slice(0, -1), { ...into.at(-1)!, blocks: statement.blocks.map(change) }];
    });
  return { ...process, body: change(process.body) };
}

/** Proposes well-typed edits, and rates them by the slip that they undo and by what they leave unused. */
export class Editor {
  private readonly process: TypedProcess;
  private readonly calls = new Map<string, number>();
  /** The services that contracts name. */
  private readonly named = new Set<string>();
  private readonly literals: Expression[];
  private readonly known = new Map<Statement, Edit[]>();

  constructor(private readonly dependence: Dependence) {
    const { services, requires, ensures } = (this.process = dependence.process);
    const code = partsIn(dependence.statements.flatMap(({ values }) => values));
    const claims = partsIn([
      ...ensures,
      ...requires,
      ...[...services.values()].flatMap((each) => [...each.requires, ...each.ensures]),
    ]);
    for (const name of servicesIn(code)) this.calls.set(name, (this.calls.get(name) ?? 0) + 1);
    for (const name of servicesIn(claims)) this.named.add(name);
    const literals = [...claims, ...code].filter((part) => part.kind === "literal");
    this.literals = [...new Map(literals.map((part) => [showExpression(part), part])).values()];
  }

  editsOf(at: Statement): Edit[] {
    return cached(this.known, at, () => {
      const edits = [...this.changes(at), ...this.insertions(at)].sort((a, b) => a.cost - b.cost);
      const seen = new Set([showStatement(at)]);
      return edits.filter(({ into }) => seen.size < seen.add(into.map(showStatement).join("\n")).size);
    });
  }

  private changes(at: Statement): Edit[] {
    const scope = this.scopeOf(at);
    const versions = at.values.flatMap((value, index) =>
      this.variants(value, scope, at.kind === "assign" && at.values.length === 1 ? at.targets.length : 1).map(
        ({ part, why, cost }) => ({
          values: at.values.with(index, part),
          why,
          cost: cost + (at.kind === "guard" ? GUARD_CHANGED : 0),
        }),
      ),
    );
    for (const values of this.swaps(at.values)) versions.push({ values, why: "Two values are swapped", cost: 1 });
    const edits = versions.map(({ values, why, cost }): Edit => {
      const version = { ...at, values };
      return { at, into: [version], why, cost: cost + this.waste(at, [version]) };
    });
    for (const targets of this.swaps(at.targets.map(variable)))
      edits.push({ at, into: [{ ...at, targets: variablesIn(targets) }], why: "Two results are swapped", cost: 1.1 });
    if (at.kind !== "assign" || at.targets.length !== 1) return edits;
    const [target] = at.targets;
    const isLost = this.dependence.readersOf(valueKey(target, at)) === 0;
    for (const name of this.alike(this.process.variables.get(target), scope))
      edits.push({
        at,
        into: [{ ...at, targets: [name] }],
        why: `It sets "${target}" where "${name}" is meant`,
        cost: isLost ? 1.3 : 3.5,
      });
    return edits;
  }

  /** A call before the statement, which renews a variable that it reads or has no result. */
  private insertions(at: Statement): Edit[] {
    const scope = this.scopeOf(at);
    const read = unique(variablesIn(at.values));
    return [...this.process.services.values()].flatMap((service) => {
      const { name, results } = service;
      if (results.length > 1 || !this.isSpecified(name)) return [];
      const targets = this.alike(results[0], read).map((target) => [target]);
      const isEffect = this.dependence.hasEffect({ ...at, values: [{ kind: "call", name, args: [] }] });
      return [...targets, ...(isEffect ? [[]] : [])].flatMap((target) =>
        this.callsOf(service, unique([...target, ...read, ...scope])).map((call, rank): Edit => {
          const id = at.id - 0.5;
          const inserted: Statement = {
            id,
            origin: at.origin,
            kind: "assign",
            targets: target,
            values: [call],
            blocks: [],
            invariants: [],
          };
          const drops = target.some((each) => !variablesIn([call]).includes(each)) ? UNUSED_VALUE : 0;
          const cost =
            2 +
            drops +
            (this.dependence.writersOf(target[0], at).has("input") ? 0.3 : 0) +
            rank / 100 +
            this.waste(at, [inserted, at]);
          return { at, into: [inserted, at], why: `A call of "${name}" is missing before it`, cost };
        }),
      );
    });
  }

  /** `count` is the number of results that the place takes. */
  private variants(part: Expression, scope: readonly string[], count = 1): Variant[] {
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
      this.alike(sort, scope).forEach((name, rank) => instead(variable(name), base + rank / 200));
    }
    if (part.kind === "literal") {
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
          0.85 + (KINDRED[2].includes(operator) || operator.endsWith("=") ? 0 : 0.4),
        );
      if (["-", "/", "%", "minus", "subset", "implies"].includes(part.operator))
        add({ ...part, left: part.right, right: part.left }, "Its two sides are swapped", 1);
    }
    if (sort?.kind === "Bool" && part.kind !== "literal") {
      for (const service of this.process.services.values()) {
        if (service.results.length !== 1 || service.results[0].kind !== "Bool" || this.calls.has(service.name))
          continue;
        for (const call of this.callsOf(service, scope).slice(0, MOST_CHOICES))
          add(binary("and", part, call), `A test with "${service.name}" is missing`, 2.6);
      }
    }
    // A quantifier has names of its own, which an edit could capture.
    if ("body" in part) return found;
    operandsOf(part).forEach((operand, index) => {
      for (const inner of this.variants(operand, scope)) {
        if (isNegation && inner.part.kind === "unary") continue;
        let at = 0;
        const other = mapOperands(part, (each) => (at++ === index ? inner.part : each));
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
    const shape = (sorts: readonly Sort[]): string => sorts.map(({ text }) => text).join();
    const inputs = ({ parameters }: Signature): string => shape(parameters.map(({ sort }) => sort));
    for (const args of this.swaps(
      call.args,
      own.parameters.map(({ sort }) => sort),
    ))
      add({ ...call, args }, "Two arguments are swapped", 0.8);
    for (const other of this.process.services.values()) {
      if (other === own || (count > 0 && shape(other.results) !== shape(own.results))) continue;
      const why = `It calls "${own.name}" where "${other.name}" is meant`;
      if (inputs(other) === inputs(own)) add({ ...call, name: other.name }, why, 1.2);
      else
        for (const part of this.callsOf(other, unique([...variablesIn(call.args), ...scope])).slice(0, MOST_CHOICES))
          add(part, why, 2.4);
    }
  }

  private swaps(
    items: readonly Expression[],
    sorts = items.map((item) => sortOfPart(item, this.process)),
  ): Expression[][] {
    return items.flatMap((one, first) =>
      items.flatMap((other, second) =>
        first < second && sorts[first] && sorts[first].text === sorts[second]?.text
          ? [items.with(first, other).with(second, one)]
          : [],
      ),
    );
  }

  private callsOf({ name, parameters }: Signature, scope: readonly string[]): Call[] {
    let lists: string[][] = [[]];
    for (const { sort } of parameters) {
      const choices = this.alike(sort, scope).slice(0, MOST_CHOICES);
      lists = lists
        .flatMap((list) => choices.filter((each) => !list.includes(each)).map((each) => [...list, each]))
        .slice(0, MOST_LISTS);
    }
    return lists.map((list) => ({ kind: "call", name, args: list.map(variable) }));
  }

  /** Latest first. */
  private scopeOf(at: Statement): string[] {
    return this.dependence.setBefore(at).reverse();
  }

  private alike(sort: Sort | undefined, names: readonly string[]): string[] {
    return names.filter((name) => this.process.variables.get(name)!.text === sort?.text);
  }

  /** What the edit costs more for the values and services that it leaves unused, and less for those that it uses. */
  private waste(at: Statement, into: readonly Statement[]): number {
    const { dependence } = this;
    const count = (list: readonly string[], key: string): number => list.filter((each) => each === key).length;
    const [read, reads] = [dependence.valuesRead(at), into.flatMap((version) => dependence.valuesRead(at, version))];
    let waste = 0;
    for (const key of new Set([...read, ...reads])) {
      const before = dependence.readersOf(key);
      const after = before - count(read, key) + count(reads, key);
      waste +=
        (key.startsWith("input") ? UNUSED_VALUE / 2 : UNUSED_VALUE) * (Number(after === 0) - Number(before === 0));
    }
    const [called, calls] = [[at], into].map((list) => servicesIn(partsIn(list.flatMap(({ values }) => values))));
    for (const name of calls.filter((each) => !called.includes(each)))
      waste += !this.isSpecified(name) ? UNUSED_SERVICE : this.calls.has(name) ? UNUSED_SERVICE / 2 : -UNUSED_SERVICE;
    for (const name of called.filter((each) => !calls.includes(each)))
      if (!this.isSpecified(name)) waste -= UNUSED_SERVICE;
      else if (this.calls.get(name) === 1) waste += UNUSED_SERVICE;
    return waste;
  }

  /** Whether a contract says anything of its answers. */
  private isSpecified(name: string): boolean {
    return this.named.has(name) || this.process.services.get(name)!.ensures.length > 0;
  }
}

function servicesIn(parts: readonly Expression[]): string[] {
  return parts.flatMap((part) => (part.kind === "call" ? [part.name] : []));
}
