import { counted } from "../../core/wording.js";
import { BOOL, REAL, type Sort } from "../../solver/smt-term.js";
import { mapOperands, type Expression, type Name } from "../expression.js";
import type { Contract, Process, Program } from "../program.js";
import { showSort } from "../smt-expression.js";
import { activitiesIn, assignedValues, type Activity, type Block } from "../tree.js";
import { clausesOf, substituted, withoutTuples } from "./clauses.js";
import { ExpressionTypes, showDraft, typeError, type Names, type ServiceDraft } from "./expressions.js";
import { BUILT_IN, fits, is, known, open, setOf, sortOf, unify, type Draft } from "./inference.js";
import {
  MOST_STATEMENTS,
  onlyCollect,
  PRIME,
  resultNames,
  SEEN,
  statementsIn,
  variablesIn,
  writtenIn,
} from "./typed.js";
import type { Body, Signature, Statement, TypedProcess } from "./typed.js";

/** Gives every name in the process and the contracts a type. Throws an `InputError` with line and column. */
export function checkTypes(program: Program, process: Process): TypedProcess {
  const extra = activitiesIn(process.body)[MOST_STATEMENTS];
  if (extra)
    throw typeError(`Contracts can be verified for at most ${counted(MOST_STATEMENTS, "statement")}.`, extra.origin);
  const reals = new Set<string>();
  for (;;) {
    const before = reals.size;
    const typed = new Checker(program, process, reals).run();
    if (reals.size === before) return typed;
  }
}

class Checker {
  private readonly types: ExpressionTypes;
  private readonly variables = new Map<string, Draft>();
  /** The variable that a name stands for now, where they differ. */
  private readonly renamed = new Map<string, Expression & Name>();
  /** The variables that were first set in a block that has ended. Their names are free for another type. */
  private readonly left = new Set<string>();
  private readonly code: Names = { types: this.variables, isClaim: false };
  /** The declared type of each variable that is returned. */
  private readonly returned = new Map<string, Draft>();
  private results?: Draft[];
  private count = 0;

  constructor(
    private readonly program: Program,
    private readonly process: Process,
    /** The variables that start as an `Int` and get a `Real` later. The check adds those that it finds. */
    private readonly reals: Set<string>,
  ) {
    this.types = new ExpressionTypes(program);
  }

  run(): TypedProcess {
    const { process, types, variables } = this;
    const parameters = process.parameters.map(({ name, type }) => ({ name, type: types.named(type) }));
    for (const { name, type } of parameters) variables.set(name, type);
    this.results = types.results(process.returns);
    for (const activity of activitiesIn(process.body)) {
      if (activity.kind !== "return" || activity.args.length !== this.results?.length) continue;
      for (const [index, arg] of activity.args.entries())
        if (arg.kind === "variable") this.returned.set(arg.name, this.results[index]);
    }
    const body = this.block(process.body);
    const services = [...types.services.values()].map((service) => this.service(service));
    this.renamed.delete("result");
    const ensures = process.ensures.map((claim) => substituted(claim, this.renamed));
    const own = this.contract({ ...process, ensures }, parameters, this.results ?? [], variables);
    const assumptions = this.claims(this.program.assumptions, new Map());
    for (const { at, type } of types.nulls) {
      if (sortOf(type).kind !== "opaque")
        throw typeError(
          `Only a value of a declared type can be null, but this one has the type ${showDraft(type)}.`,
          at,
        );
    }
    const sorts = (drafts: Map<string, Draft>): Map<string, Sort> =>
      new Map([...drafts].map(([name, type]) => [name, sortOf(type)]));
    return {
      ...own(),
      name: process.name,
      line: process.origin.line,
      deterministic: false,
      body,
      variables: sorts(variables),
      fields: sorts(types.fields),
      services: new Map(services.map((finish) => finish()).map((service) => [service.name, service])),
      assumptions,
      usesNull: types.nulls.length > 0,
    };
  }

  private service(service: ServiceDraft): () => Signature {
    const { name, line, column, deterministic, ensures } = service.declared;
    if (variablesIn(ensures).includes("result")) service.results ??= [open()];
    const finish = this.contract(service.declared, service.parameters ?? [], service.results ?? [], new Map());
    // Another contract may yet be the first to call it.
    return () => ({
      name,
      line,
      column,
      // One that is only named, and never called, has no second answer to differ from the first.
      deterministic: deterministic || service.named !== undefined,
      isOnlyNamed: !deterministic && service.named !== undefined,
      ...finish(service.parameters, service.results),
    });
  }

  /** Checks it now, and gives its sorts later, when all is inferred. */
  private contract(
    { requires, ensures }: Contract,
    parameters: { readonly name: string; readonly type: Draft }[],
    results: Draft[],
    locals: ReadonlyMap<string, Draft>,
  ): (inputs?: typeof parameters, outputs?: Draft[]) => Omit<Signature, "name" | "deterministic"> {
    const before = new Map(parameters.map(({ name, type }) => [name, type]));
    const names = resultNames(results.length);
    const after = new Map([...locals, ...before, ...names.map((name, index) => [name, results[index]] as const)]);
    const claims = { requires: this.claims(requires, before), ensures: this.claims(ensures, after, names) };
    return (inputs = parameters, outputs = results) => ({
      ...claims,
      parameters: inputs.map(({ name, type }) => ({ name, sort: sortOf(type) })),
      results: outputs.map(sortOf),
    });
  }

  private claims(
    claims: readonly Expression[],
    types: ReadonlyMap<string, Draft>,
    results: string[] = [],
  ): Expression[] {
    return claims.flatMap((written) => {
      const claim = this.respelled(withoutTuples(written, results));
      this.types.expect(claim, known(BOOL), { types, isClaim: true }, "a contract");
      return clausesOf(claim);
    });
  }

  /** Gives the built-in types in quantifiers their one spelling. */
  private respelled(expression: Expression): Expression {
    const inner = mapOperands(expression, (operand) => this.respelled(operand));
    if (!("body" in inner) || !inner.type || !BUILT_IN.has(inner.type.name)) return inner;
    return { ...inner, type: { ...inner.type, name: showSort(sortOf(this.types.named(inner.type))) } };
  }

  private block(block: Block): Body {
    return block.flatMap((activity) => this.activity(activity));
  }

  private inner(blocks: readonly Block[]): Body[] {
    const before = this.variables.size;
    const bodies = blocks.map((block) => this.block(block));
    for (const name of [...this.variables.keys()].slice(before)) this.left.add(name);
    return bodies;
  }

  private activity(activity: Activity): Body {
    const { types, code } = this;
    const head = { id: this.count++, origin: activity.origin, targets: [], values: [], blocks: [], invariants: [] };
    const value = (written: Expression): Expression => this.respelled(substituted(written, this.renamed));
    const test = (written: Expression): Expression[] => {
      types.expect(value(written), known(BOOL), code, `"${activity.kind}"`);
      return [value(written)];
    };
    switch (activity.kind) {
      case "invoke": {
        const { service: name, origin, targets } = activity;
        const call = {
          kind: "call",
          name,
          args: activity.args.map(value),
          line: origin.line,
          column: origin.column,
        } as const;
        const results = types.call(call, targets.length, code);
        return [
          { ...head, kind: "assign", values: [call], targets: targets.map((to, at) => this.set(to, results[at])) },
        ];
      }
      case "assign": {
        const { targets } = activity;
        const values = assignedValues(activity).map(value);
        const drafts = values.map((each) => types.infer(each, code));
        return [{ ...head, kind: "assign", values, targets: targets.map((to, at) => this.set(to, drafts[at])) }];
      }
      case "receive":
        return [{ ...head, kind: "receive", targets: activity.targets.map((to) => this.set(to, open())) }];
      case "send": {
        const values = activity.args.map(value);
        for (const each of values) types.infer(each, code);
        return values.length === 0 ? [] : [{ ...head, kind: "assign", values }];
      }
      case "guard":
        return [{ ...head, kind: "guard", values: test(activity.condition) }];
      case "return": {
        const [first] = activity.args;
        const values = (first?.kind === "tuple" && activity.args.length === 1 ? first.items : activity.args).map(value);
        const results = (this.results ??= values.map(open));
        if (values.length !== results.length) {
          const message = `"${this.process.name}" returns ${counted(results.length, "value")}, but this gives ${values.length}.`;
          throw typeError(message, activity.origin);
        }
        values.forEach((each, at) => types.expect(each, results[at], code, `the result of "${this.process.name}"`));
        return [{ ...head, kind: "return", values }];
      }
      case "if": {
        const values = test(activity.condition);
        return [{ ...head, kind: "if", values, blocks: this.inner([activity.body, activity.otherwise]) }];
      }
      case "while": {
        const values = test(activity.condition);
        const invariants = this.claims(activity.invariants.map(value), this.variables);
        return [{ ...head, kind: "while", values, invariants, blocks: [this.loopBody(activity.body)] }];
      }
      case "foreach": {
        const set = value(activity.set);
        const item = types.itemOf(set, code, '"foreach"');
        const invariants = this.claims(
          activity.invariants.map(value),
          new Map([[SEEN, setOf(item)], ...this.variables]),
        );
        const { name } = activity.variable;
        const outer = this.renamed.get(name)?.name ?? name;
        const isHiding = this.variables.has(outer) && !this.left.has(outer);
        const variable = this.declare(name, item);
        const body = this.loopBody(activity.body);
        this.left.add(variable);
        if (isHiding) this.renamed.set(name, { kind: "variable", name: outer });
        return [{ ...head, kind: "foreach", targets: [variable], values: [set], invariants, blocks: [body] }];
      }
      case "choose":
        return [{ ...head, kind: "choose", blocks: this.inner(activity.branches) }];
      case "pick": {
        const blocks = this.inner(activity.branches.map(({ trigger, body }) => [trigger, ...body]));
        return [{ ...head, kind: "choose", blocks }];
      }
      case "parallel":
        return [withoutRaces({ ...head, kind: "parallel", blocks: activity.branches.map((each) => this.block(each)) })];
      case "sequence":
        return this.block(activity.body);
      default:
        return [];
    }
  }

  /** A round may read what only an earlier round has set. */
  private loopBody(block: Block): Body {
    const unset = activitiesIn(block)
      .flatMap((activity) => ("targets" in activity ? activity.targets : []))
      .filter(({ name }) => !this.variables.has(name));
    for (const { name } of unset) this.variables.set(name, this.reals.has(name) ? known(REAL) : open());
    const [body] = this.inner([block]);
    for (const { name } of unset) this.left.add(name);
    return body;
  }

  private set(target: Name, value: Draft): string {
    const name = this.renamed.get(target.name)?.name ?? target.name;
    const type = this.variables.get(name);
    // An empty set learns its type now, so that a wrong item is blamed and not the `return`.
    if (type === undefined && this.returned.has(name)) unify(value, this.returned.get(name)!);
    if (type === undefined) return this.declare(name, value);
    const isParameter = this.process.parameters.some((parameter) => parameter.name === name);
    if (fits(value, type)) return name;
    if (is(type, "Int") && is(value, "Real") && !isParameter) return (this.reals.add(name), name);
    if (this.left.has(name)) return this.declare(target.name, value);
    throw typeError(
      `"${name}" has the type ${showDraft(type)}, but gets a value of the type ${showDraft(value)}.`,
      target,
    );
  }

  private declare(written: string, type: Draft): string {
    let name = written;
    while (this.variables.has(name)) name += PRIME;
    this.variables.set(name, this.reals.has(name) ? known(REAL) : type);
    if (name !== written) this.renamed.set(written, { kind: "variable", name });
    return name;
  }
}

/** Branches are read one after the other, which is right only if their order cannot matter. */
function withoutRaces(parallel: Statement): Statement {
  const all = statementsIn(parallel.blocks.flat());
  const leaving = all.find(({ kind }) => kind === "return");
  if (leaving) throw typeError('A process cannot return from inside "parallel".', leaving.origin);
  const written = parallel.blocks.map(writtenIn);
  parallel.blocks.forEach((block, own) => {
    for (const { targets, values, origin } of statementsIn(block)) {
      const shared = [...targets, ...variablesIn(values)].find(
        (name) => written.some((names, other) => other !== own && names.has(name)) && !onlyCollect(all, name),
      );
      if (shared === undefined) continue;
      throw typeError(
        `Another branch of this "parallel" sets "${shared}". Contracts cannot be verified for branches that race.`,
        origin,
      );
    }
  });
  return parallel;
}
