import { unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { didYouMean, InputError } from "../core/errors.js";
import { displayName, type Origin } from "../core/origin.js";
import { ColouredNetBuilder, type Step } from "../net/coloured/builder.js";
import { E, type Action, type ProcessNet } from "./action.js";
import { freeVariables, mapOperands, operandsOf, showExpression, type Expression, type Name } from "./expression.js";
import type { Process } from "./program.js";
import { racesBetween } from "./races.js";
import type { Activity, BasicActivity, Block, CommonActivity, OwnActivity } from "./tree.js";

/** Stands for the place to which a guard's failure leads. */
const FAILURE = -1;
const ROUTE: Action = { kind: "route" };

export function translateProcess(process: Process, budget?: Budget): ProcessNet {
  class Watched extends Translation {
    override step(step: Step<Action>): number {
      if (this.builder.transitions.length % 256 === 0) budget?.check();
      return super.step(step);
    }
  }
  return new Watched().translate(process);
}

/**
 * From the process tree to a coloured net. Each activity becomes the part between two control places: it takes the
 * token from `from`, never puts one back there, and puts one on `to`. A language with kinds of its own overrides
 * `activity` for them, `step` to add arcs to every transition, and `variable` to give names a scope.
 */
export class Translation<Own extends OwnActivity = never, OwnAction = never> {
  readonly builder = new ColouredNetBuilder<Action | OwnAction>();
  /** Set it to undefined if anything but `parallel` makes steps concurrent. */
  protected racing: Set<number> | undefined = new Set();
  /** Where `return` leads; undefined inside `parallel`. */
  protected end: number | undefined;
  private readonly variables = new Map<string, number>();
  /** The variables that nothing writes so far, each with its first use. */
  private readonly unwritten = new Map<number, Name>();

  constructor() {
    this.builder.variable("(E)", { id: "E" }, true);
  }

  translate(process: Process<Own>): ProcessNet<OwnAction> {
    const end = this.process(process);
    for (const { name, line, column } of this.unwritten.values()) {
      const known = [...this.variables].filter(([, index]) => !this.unwritten.has(index)).map(([other]) => other);
      throw new InputError(`Nothing gives "${name}" a value.${didYouMean(name, known)}`, { line, column });
    }
    return this.builder.build(process.name, [end], this.racing);
  }

  /** Adds a process with a token on its first place, and returns its last place. */
  process({ origin, parameters, body }: Process<Own>): number {
    const source = this.builder.place({ ...origin, name: "start" }, 1);
    const end = (this.end = this.builder.place({ ...origin, name: "end" }));
    const first = this.entry(body, end);
    this.step({ origin, action: { kind: "start" }, from: [source], to: [first], writes: this.written(parameters) });
    this.block(body, first, end);
    return end;
  }

  /** The place at which a block that ends on `to` starts: a new one, or `to` if the block is empty. */
  entry(block: Block<Own>, to: number): number {
    return block.length === 0 ? to : this.before(block[0].origin);
  }

  /** `from` must be the block's `entry`. */
  block(block: Block<Own>, from: number, to: number): void {
    let at = from;
    block.forEach((activity, index) => {
      const next = index + 1 < block.length ? this.before(block[index + 1].origin) : to;
      this.activity(activity, at, next);
      at = next;
    });
  }

  activity(node: Activity<Own>, from: number, to: number): void {
    const activity = node as CommonActivity<Own>;
    const { origin } = activity;
    switch (activity.kind) {
      case "guard":
        return this.condition(activity.condition, origin, from, to, FAILURE);
      case "sequence":
        return this.routed(activity.body, origin, from, to);
      case "if": {
        const [yes, no] = [this.entry(activity.body, to), this.entry(activity.otherwise, to)];
        this.condition(activity.condition, origin, from, yes, no);
        this.block(activity.body, yes, to);
        return this.block(activity.otherwise, no, to);
      }
      case "while": {
        const head = this.before(origin);
        const first = this.entry(activity.body, head);
        this.route(origin, [from], [head]);
        this.condition(activity.condition, origin, head, first, to);
        return this.block(activity.body, first, head);
      }
      case "foreach": {
        const head = this.before(origin);
        const first = this.entry(activity.body, head);
        const left = { name: `(items left at ${origin.id})` };
        this.basic({ kind: "assign", targets: [left], value: activity.set }, origin, from, head);
        const writes = this.written([left, activity.variable]);
        const reads = [writes[0]];
        this.step({ origin, action: { kind: "next" }, from: [head], to: [first], reads, writes });
        this.step({ origin, action: { kind: "exhausted" }, from: [head], to: [to], reads });
        return this.block(activity.body, first, head);
      }
      case "parallel":
        return this.parallel(activity.branches, origin, from, to);
      case "choose":
        return activity.branches.forEach((branch) => {
          const name = `choose ${branch.length === 0 ? "{}" : `{ ${displayName(branch[0].origin)}${branch.length > 1 ? " …" : ""} }`}`;
          this.routed(branch, { ...origin, name }, from, to);
        });
      case "pick":
        return activity.branches.forEach(({ trigger, body }) => {
          const first = this.entry(body, to);
          this.basic(trigger, trigger.origin, from, first);
          this.block(body, first, to);
        });
      case "return":
        if (this.end !== undefined) return this.basic(activity, origin, from, this.end);
        throw new InputError('A "return" cannot stand inside "parallel".', {
          line: origin.line,
          column: origin.column,
        });
      default:
        return this.basic(activity, origin, from, to);
    }
  }

  /** Leads from `from` to `yes` or to `no`. `and` and `or` look no further than they must. */
  condition(condition: Expression, origin: Origin, from: number, yes: number, no: number): void {
    if (condition.kind === "unary" && condition.operator === "not") {
      return this.condition(condition.operand, origin, from, no, yes);
    }
    if (condition.kind === "binary" && ["and", "or", "implies"].includes(condition.operator)) {
      const rest = this.before(origin);
      if (condition.operator === "or") this.condition(condition.left, origin, from, yes, rest);
      else this.condition(condition.left, origin, from, rest, condition.operator === "and" ? no : yes);
      return this.condition(condition.right, origin, rest, yes, no);
    }
    const at = { place: from };
    const atom = this.withoutInnerCalls(condition, origin, at);
    const reads = this.read([atom]);
    const text = showExpression(condition);
    for (const outcome of [true, false]) {
      const to = outcome ? yes : no;
      if (to === FAILURE) continue;
      const kind = yes === FAILURE || no === FAILURE ? "guard" : "branch";
      const name = kind === "guard" ? `guard ${outcome ? "" : "not "}${text}` : `${text} is ${outcome}`;
      const action: Action = { kind, condition: atom, outcome };
      const writes = kind === "guard" ? [E] : [];
      this.step({ origin: { ...origin, name }, action, from: [at.place], to: [to], reads, writes });
    }
  }

  parallel(branches: readonly Block<Own>[], origin: Origin, from: number, to: number): void {
    const { end, builder } = this;
    const lasts = branches.map((_, index) => builder.place({ ...origin, name: `end of branch ${index + 1}` }));
    const firsts = branches.map((branch, index) => this.entry(branch, lasts[index]));
    const starts = [this.route(origin, [from], firsts) + 1];
    this.end = undefined;
    branches.forEach((branch, index) => {
      this.block(branch, firsts[index], lasts[index]);
      starts.push(builder.transitions.length);
    });
    this.end = end;
    for (const transition of racesBetween(builder.inscriptions, starts)) this.racing?.add(transition);
    this.route({ ...origin, name: `end of ${displayName(origin)}` }, lasts, [to]);
  }

  basic(activity: BasicActivity, origin: Origin, from: number, to: number): void {
    const at = { place: from };
    const plain = (expression: Expression): Expression => this.withoutCalls(expression, origin, at);
    let action = activity;
    if ("value" in activity) action = { ...activity, value: plain(activity.value) };
    else if ("args" in activity && activity.args.some(hasCall))
      action = { ...activity, args: activity.args.map(plain) };
    const reads = this.read("value" in action ? [action.value] : "args" in action ? action.args : []);
    const writes = "targets" in action ? this.written(action.targets) : [];
    this.step({ origin, action, from: [at.place], to: [to], reads, writes });
  }

  /** Every transition is added here. */
  step(step: Step<Action | OwnAction>): number {
    return this.builder.transition(step);
  }

  route(origin: Origin, from: readonly number[], to: readonly number[]): number {
    return this.step({ origin, action: ROUTE, from, to, silent: true });
  }

  before({ id, name, line, column }: Origin): number {
    return this.builder.place({ id, name: `before ${name ?? id}`, line, column });
  }

  /** The variable that a name stands for, made at its first use. */
  variable(use: Name): number {
    const { name, line, column } = use;
    let variable = this.variables.get(name);
    if (variable === undefined) {
      this.variables.set(name, (variable = this.builder.variable(name, { id: name, line, column })));
      this.unwritten.set(variable, use);
    }
    return variable;
  }

  read(expressions: readonly Expression[]): number[] {
    const uses: Name[] = [];
    for (const expression of expressions) freeVariables(expression, uses);
    return unique(uses.map((use) => this.variable(use)));
  }

  written(targets: readonly Name[]): number[] {
    const variables = targets.map((target) => this.variable(target));
    for (const variable of variables) this.unwritten.delete(variable);
    return variables;
  }

  private routed(block: Block<Own>, origin: Origin, from: number, to: number): void {
    const first = this.entry(block, to);
    this.route(origin, [from], [first]);
    this.block(block, first, to);
  }

  /** Makes each call in the expression a step of its own from `at` on, and puts its result in its place. */
  private withoutCalls(expression: Expression, origin: Origin, at: { place: number }): Expression {
    const flat = this.withoutInnerCalls(expression, origin, at);
    if (flat.kind !== "call") return flat;
    const text = showExpression(expression);
    const result = { kind: "variable", name: `${text} at ${flat.line}:${flat.column}` } as const;
    const next = this.before(origin);
    const call = { kind: "invoke", service: flat.name, args: flat.args, targets: [result] } as const;
    this.basic(call, { ...origin, name: text }, at.place, next);
    at.place = next;
    return result;
  }

  private withoutInnerCalls(expression: Expression, origin: Origin, at: { place: number }): Expression {
    if ("body" in expression || !operandsOf(expression).some(hasCall)) return expression;
    return mapOperands(expression, (operand) => this.withoutCalls(operand, origin, at));
  }
}

/** Calls under a quantifier state facts, and are not executed. */
function hasCall(expression: Expression): boolean {
  return expression.kind === "call" || (!("body" in expression) && operandsOf(expression).some(hasCall));
}
