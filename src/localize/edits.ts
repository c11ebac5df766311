import { cached, unique } from "../core/arrays.js";
import type { BinaryOperator } from "../process/expression.js";
import { binary, variable } from "../process/expression.js";
import { servicesIn, showStatement, variablesIn } from "../process/types/typed.js";
import type { Body, Statement, TypedProcess } from "../process/types/typed.js";
import type { Sort } from "../solver/smt-term.js";
import { valueKey, type Dependence } from "./dependence.js";
import { Variants } from "./variants.js";

/** A small change to one statement. */
export interface Edit {
  readonly at: Statement;
  /** What takes its place: a changed version, or a new call and then itself. */
  readonly into: readonly Statement[];
  readonly why: string;
  /** The lower, the likelier it is to be what was meant. */
  readonly cost: number;
}

/** The operators with which a variable of each type gathers values. */
const JOINS: Partial<Record<Sort["kind"], readonly BinaryOperator[]>> = {
  set: ["union"],
  Int: ["+"],
  Real: ["+"],
  Bool: ["or", "and"],
};
/** A process that was right before one slip uses what it computes and the services that it declares. */
const UNUSED_VALUE = 2;
const UNUSED_SERVICE = 0.6;
/** A guard states what is wanted, so it is less likely to be wrong than the code. */
const GUARD_CHANGED = 2;
/** A plain copy is what a forgotten call leaves behind. */
const CALL_FOR_COPY = 0.6;
/** The latest variables, any of which an edit may use. */
const MOST_RECENT = 24;
/** The places at which a forgotten service is tried first, and the edits at each. */
const MOST_FITTING = 4;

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
  private readonly stock: Variants;
  private readonly known = new Map<Statement, Edit[]>();

  constructor(private readonly dependence: Dependence) {
    this.process = dependence.process;
    this.stock = new Variants(this.process);
  }

  editsOf(at: Statement): Edit[] {
    return cached(this.known, at, () => {
      const scope = this.scopeOf(at);
      const isCallable = (name: string): boolean => !this.process.services.get(name)!.isOnlyNamed;
      const edits = [...this.changes(at, scope), ...this.insertions(at, scope)]
        .filter(({ into }) => servicesIn(into.flatMap(({ values }) => values)).every(isCallable))
        .sort((a, b) => a.cost - b.cost);
      const seen = new Set([showStatement(at)]);
      return edits.filter(({ into }) => seen.size < seen.add(into.map(showStatement).join("\n")).size);
    });
  }

  /**
   * The edits that call a service which the process seems to have forgotten, where its contract speaks of the same
   * things as those of the statement and of its sources. The best fit comes first.
   */
  forgottenCalls(): Edit[] {
    const { services, ensures } = this.process;
    const calledIn = (statements: readonly Statement[]): string[] =>
      servicesIn(statements.flatMap(({ values }) => values));
    const topicsOf = (name: string): string[] => {
      const service = services.get(name)!;
      return unique(servicesIn([...service.requires, ...service.ensures]));
    };
    const spare = this.stock.offered.filter((service) => this.stock.isSpare(service));
    const wanted = spare.map(({ name }) => ({ name, topics: topicsOf(name) }));
    const places = this.dependence.statements.flatMap((at) => {
      const writers = variablesIn(at.values).flatMap((name) => [...this.dependence.writersOf(name, at)]);
      const near = calledIn([at, ...writers.filter((writer) => typeof writer !== "string")]).flatMap(topicsOf);
      if (at.kind === "return") near.push(...servicesIn(ensures));
      return wanted.map(({ name, topics }) => ({
        at,
        name,
        fit: topics.filter((topic) => near.includes(topic)).length,
      }));
    });
    return places
      .filter(({ fit }) => fit > 0)
      .sort((a, b) => b.fit - a.fit)
      .slice(0, MOST_FITTING)
      .flatMap(({ at, name }) =>
        this.editsOf(at)
          .filter(({ into }) => calledIn(into).includes(name))
          .slice(0, MOST_FITTING),
      );
  }

  private changes(at: Statement, scope: readonly string[]): Edit[] {
    const isCopy = at.kind === "assign" && at.values[0].kind === "variable";
    const versions = at.values.flatMap((value, index) =>
      this.stock
        .of(value, scope, at.kind === "assign" && at.values.length === 1 ? at.targets.length : 1)
        .map(({ part, why, cost }) => ({
          values: at.values.with(index, part),
          why,
          cost: cost + (at.kind === "guard" ? GUARD_CHANGED : 0) - (isCopy && part.kind === "call" ? CALL_FOR_COPY : 0),
        })),
    );
    for (const values of this.stock.swaps(at.values)) versions.push({ values, why: "Two values are swapped", cost: 1 });
    const isSelfCopy = ({ values }: { values: Statement["values"] }): boolean =>
      at.kind === "assign" && values[0].kind === "variable" && values[0].name === at.targets[0];
    const edits = versions
      .filter((version) => !isSelfCopy(version))
      .map(({ values, why, cost }): Edit => {
        const version = { ...at, values };
        return { at, into: [version], why, cost: cost + this.waste(at, [version]) };
      });
    for (const targets of this.stock.swaps(at.targets.map(variable)))
      edits.push({ at, into: [{ ...at, targets: variablesIn(targets) }], why: "Two results are swapped", cost: 1.1 });
    if (at.kind !== "assign" || at.targets.length !== 1) return edits;
    const [target] = at.targets;
    const joins = JOINS[this.process.variables.get(target)!.kind] ?? [];
    for (const operator of scope.includes(target) && !variablesIn(at.values).includes(target) ? joins : []) {
      const version = { ...at, values: [binary(operator, variable(target), at.values[0])] };
      edits.push({ at, into: [version], why: `It overwrites "${target}"`, cost: 1.4 + this.waste(at, [version]) });
    }
    if (joins.includes("union") && at.values[0].kind === "variable") {
      const version: Statement = { ...at, values: [{ kind: "set", items: [] }] };
      edits.push({ at, into: [version], why: `"${target}" should start empty`, cost: 1.3 + this.waste(at, [version]) });
    }
    const isLost = this.dependence.readersOf(valueKey(target, at)) === 0;
    for (const name of this.stock.alike(this.process.variables.get(target), scope))
      edits.push({
        at,
        into: [{ ...at, targets: [name] }],
        why: `It sets "${target}" where "${name}" is meant`,
        cost: isLost ? 1.3 : 3.5,
      });
    return edits;
  }

  /** A call before the statement, which renews a variable that it reads or has no result. */
  private insertions(at: Statement, scope: readonly string[]): Edit[] {
    const read = unique(variablesIn(at.values));
    return this.stock.offered.flatMap((service) => {
      const { name, results } = service;
      if (results.length > 1 || !this.stock.isSpecified(name)) return [];
      const targets = this.stock.alike(results[0], read).map((target) => [target]);
      const isEffect = this.dependence.hasEffect({ ...at, values: [{ kind: "call", name, args: [] }] });
      return [...targets, ...(isEffect ? [[]] : [])].flatMap((target) =>
        this.stock.callsOf(service, unique([...target, ...read, ...scope])).map((call, rank): Edit => {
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

  /** Latest first. Of the early ones, only the parameters and those whose value goes unused count. */
  private scopeOf(at: Statement): string[] {
    const { dependence } = this;
    const standsOut = (name: string): boolean =>
      [...dependence.writersOf(name, at)].some(
        (writer) => writer === "input" || dependence.readersOf(valueKey(name, writer)) === 0,
      );
    const read = variablesIn(at.values);
    const all = dependence.setBefore(at).reverse();
    return all.filter(
      (name, age) => age < MOST_RECENT || read.includes(name) || at.targets.includes(name) || standsOut(name),
    );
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
    const [called, calls] = [[at], into].map((list) => servicesIn(list.flatMap(({ values }) => values)));
    for (const name of calls.filter((each) => !called.includes(each)))
      waste += !this.stock.isSpecified(name)
        ? UNUSED_SERVICE
        : this.stock.calls.has(name)
          ? UNUSED_SERVICE / 2
          : -UNUSED_SERVICE;
    for (const name of called.filter((each) => !calls.includes(each)))
      if (!this.stock.isSpecified(name)) waste -= UNUSED_SERVICE;
      else if (this.stock.calls.get(name) === 1) waste += UNUSED_SERVICE;
    return waste;
  }
}
