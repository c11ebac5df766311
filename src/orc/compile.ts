import { cached } from "../core/arrays.js";
import { InputError } from "../core/errors.js";
import { inFile } from "../core/in-file.js";
import type { Location, Origin } from "../core/origin.js";
import { counted } from "../core/wording.js";
import { classAsFunction } from "./classes.js";
import { ANY, STOP, type Definition, type Node, type Operand, type Shape } from "./core.js";
import { Shaper, variablesOf } from "./patterns.js";
import { Scope, type Meaning } from "./scope.js";
import { Constructor, type Site } from "./site.js";
import { LIST, recordMaker, TUPLE } from "./sites/basics.js";
import type { Clause, Declaration, Expression, Link, Pattern, Variable } from "./syntax.js";
import { listOf, OrcRecord, SIGNAL, Tuple, type Value } from "./values.js";

const DEEPEST = 600;
const WILDCARD: Pattern = { kind: "wildcard" };

/** What a program does not declare itself. */
export interface Surroundings {
  global(name: string): Value | undefined;
  /** Why nothing has this name. */
  unknown(name: string, declared: readonly string[]): string;
  /** Throws an `InputError` if there is none. */
  imported(declaration: Extract<Declaration, { from: string }>): Value;
}

/** Puts a node in its place. Long chains are compiled as lists of these, so that their length costs no stack. */
type Wrapper = (inner: Node) => Node;

function wrapped(wrappers: readonly Wrapper[], inner: Node): Node {
  return wrappers.reduceRight((node, wrap) => wrap(node), inner);
}

/** Translates Orc to its calculus: operands become prunings, clauses become matches, names become positions. */
export class Compiler {
  private readonly scope = new Scope();
  private fresh = 0;
  private nesting = 0;
  private at: Location = {};

  constructor(
    private readonly surroundings: Surroundings,
    /** Whether the code is the user's own file, so that events can point at its lines. */
    private isOwn: boolean,
  ) {}

  expression(expression: Expression): Node {
    if ("at" in expression) this.at = expression.at;
    if (++this.nesting > DEEPEST) throw new InputError(`Expressions can be nested at most ${DEEPEST} deep.`, this.at);
    const node = this.scope.within(() => {
      const wrappers: Wrapper[] = [];
      return wrapped(wrappers, this.innermost(expression, wrappers));
    });
    this.nesting--;
    return node;
  }

  /** The body of a function. Its arguments are the last variables of the environment. */
  body(clauses: readonly Clause[]): Node {
    const arity = clauses[0].parameters.length;
    const odd = clauses.find(({ parameters }) => parameters.length !== arity);
    if (odd)
      throw new InputError(
        `The first clause of "${odd.name}" has ${counted(arity, "parameter")}, but this one has ${odd.parameters.length}.`,
        odd.at,
      );
    return this.scope.within(() => {
      const args = clauses[0].parameters.map(() => this.scope.extend());
      const plain = clauses.map((each) =>
        each.isClass ? classAsFunction(each, this.surroundings.global("MakeSite")!) : each,
      );
      return wrapped(
        plain.map((clause) => this.scope.within(() => this.clause(clause, args))),
        STOP,
      );
    });
  }

  private innermost(expression: Expression, wrappers: Wrapper[]): Node {
    switch (expression.kind) {
      case "stop":
        return STOP;
      case "constant":
      case "variable":
        return { kind: "publish", operands: this.operands([expression], wrappers), origin: this.origin(expression.at) };
      case "list":
      case "tuple":
        return this.construction(expression.kind === "list" ? LIST : TUPLE, expression.items, expression.at, wrappers);
      case "record": {
        const { entries, at } = expression;
        return this.construction(
          recordMaker(entries.map(([name]) => name)),
          entries.map(([, item]) => item),
          at,
          wrappers,
        );
      }
      case "field":
        return {
          kind: "field",
          operands: this.operands([expression.target], wrappers),
          name: expression.name,
          origin: this.origin(expression.at),
        };
      case "call":
        return this.call(expression, wrappers);
      case "parallel":
        return { kind: "parallel", branches: expression.items.map((item) => this.expression(item)) };
      case "sequence": {
        let node = this.expression(expression.first);
        for (const { pattern, expression: next, at } of expression.links) {
          this.at = at;
          this.feed(node, pattern ?? WILDCARD, wrappers);
          node = this.expression(next);
        }
        return node;
      }
      case "prune":
        for (const link of expression.links.toReversed()) wrappers.push(this.pruning(link));
        return this.expression(expression.first);
      case "otherwise":
        return expression.links.reduce<Node>(
          (left, { expression: right, at }) => ({
            kind: "otherwise",
            left,
            right: this.expression(right),
            origin: this.origin(at),
          }),
          this.expression(expression.first),
        );
      case "if": {
        const operands = this.operands([expression.condition], wrappers);
        const [yes, no] = [this.expression(expression.yes), this.expression(expression.no)];
        return { kind: "if", operands, yes, no, isGuard: false, origin: this.origin(expression.at) };
      }
      case "lambda":
        wrappers.push(this.functions([expression.clause], false));
        return { kind: "publish", operands: [0] };
      case "declare":
        this.declare(expression.declarations, wrappers);
        return this.expression(expression.body);
    }
  }

  private origin({ line, column }: Location): Origin | undefined {
    return this.isOwn && line !== undefined ? { id: `${line}:${column}`, line, column } : undefined;
  }

  private meaningOf({ name, at }: Variable): Meaning {
    const meaning = this.scope.meaningOf(name);
    if (meaning !== undefined) return meaning;
    const value = this.isOwn && name.startsWith("_") ? undefined : this.surroundings.global(name);
    if (value === undefined)
      throw new InputError(this.surroundings.unknown(name, this.scope.names), { ...at, element: name });
    return { value };
  }

  /** An operand that is more than a name or a constant runs beside its user, and gives its first value. */
  private operands(expressions: readonly Expression[], wrappers: Wrapper[]): Operand[] {
    const meanings = expressions.map((expression): Meaning => {
      if (expression.kind === "variable") return this.meaningOf(expression);
      const value = literalOf(expression);
      if (value !== undefined) return { value };
      const [origin, right] = [this.origin(this.at), this.expression(expression)];
      wrappers.push((left) => ({ kind: "prune", left, names: [undefined], right, origin }));
      return this.scope.extend();
    });
    return meanings.map((meaning) => this.scope.operand(meaning));
  }

  private construction(site: Site, items: readonly Expression[], at: Location, wrappers: Wrapper[]): Node {
    return { kind: "call", target: { value: site }, operands: this.operands(items, wrappers), origin: this.origin(at) };
  }

  private call({ target, args, at }: Extract<Expression, { kind: "call" }>, wrappers: Wrapper[]): Node {
    const isBuiltIn = target.kind === "variable" && this.scope.meaningOf(target.name) === undefined;
    const access = isBuiltIn && (target.name === "?" ? "read" : target.name === ":=" && "write");
    const method = access && args.length > 0 ? access : target.kind === "field" ? target.name : undefined;
    const parts = target.kind === "field" ? [target.target, ...args] : method ? args : [target, ...args];
    const [callee, ...operands] = this.operands(parts, wrappers);
    return { kind: "call", target: callee, method, operands, origin: this.origin(at) };
  }

  private shaper(): Shaper {
    const constantOf = (variable: Variable): Value | undefined => {
      const meaning = this.meaningOf(variable);
      return typeof meaning === "number" ? undefined : meaning.value;
    };
    return new Shaper(constantOf, () => `#${this.fresh++}`, this.isOwn);
  }

  /** What is wrapped runs for each publication of `left` that fits the pattern. */
  private feed(left: Node, pattern: Pattern, wrappers: Wrapper[]): void {
    variablesOf([pattern]);
    const shaper = this.shaper();
    const shape = shaper.shapeOf(pattern);
    wrappers.push((right) => ({ kind: "sequence", left, shape, right }));
    this.bind(shaper, wrappers);
  }

  private bind({ names, extractions }: Shaper, wrappers: Wrapper[]): void {
    for (const name of names) this.scope.extend(name);
    for (const { variable, target, pattern } of extractions) {
      const { at } = target;
      const args: Expression[] = [{ kind: "variable", name: variable, at }];
      this.feed(
        this.expression({ kind: "call", target: { kind: "field", target, name: "unapply", at }, args, at }),
        pattern,
        wrappers,
      );
    }
  }

  private publishing(variables: readonly Variable[]): Node {
    return { kind: "publish", operands: variables.map((variable) => this.scope.operand(this.meaningOf(variable))) };
  }

  private pruning({ pattern: given, expression, at }: Link): Wrapper {
    const pattern = given ?? WILDCARD;
    const variables = variablesOf([pattern]);
    this.at = at;
    let right = this.expression(expression);
    if (pattern.kind !== "variable" && pattern.kind !== "wildcard") {
      const wrappers: Wrapper[] = [];
      right = this.scope.within(
        () => (this.feed(right, pattern, wrappers), wrapped(wrappers, this.publishing(variables))),
      );
    }
    for (const { name } of variables) this.scope.extend(name);
    const [names, origin] = [variables.map(({ name }) => (this.isOwn ? name : undefined)), this.origin(at)];
    return (left) => ({ kind: "prune", left, names, right, origin });
  }

  private declare(declarations: readonly Declaration[], wrappers: Wrapper[]): void {
    const clauses: Clause[] = [];
    const endGroup = (): unknown => clauses.length > 0 && wrappers.push(this.functions(clauses.splice(0), true));
    for (const declaration of declarations) {
      if (declaration.kind === "def") clauses.push(declaration);
      else if (declaration.kind !== "signature") endGroup();
      if (declaration.kind === "val") wrappers.push(this.pruning(declaration));
      else if (declaration.kind === "included") this.include(declaration.file, declaration.declarations, wrappers);
      else if ("from" in declaration)
        this.scope.declare(declaration.name, { value: this.surroundings.imported(declaration) });
      else if (declaration.kind === "datatype")
        for (const [name, arity] of declaration.constructors)
          this.scope.declare(name, { value: new Constructor(name, arity) });
    }
    endGroup();
  }

  private include(file: string, declarations: readonly Declaration[], wrappers: Wrapper[]): void {
    const { isOwn } = this;
    this.isOwn = false;
    inFile(file, () => this.declare(declarations, wrappers));
    this.isOwn = isOwn;
  }

  /** Functions that are declared next to each other can call each other. */
  private functions(clauses: readonly Clause[], areNamed: boolean): Wrapper {
    const byName = new Map<string, Clause[]>();
    for (const clause of clauses) cached(byName, clause.name, () => []).push(clause);
    const definitions: Definition[] = [];
    const free = this.scope.capturing(() => {
      for (const name of byName.keys()) this.scope.extend(areNamed ? name : undefined);
      for (const [name, own] of byName)
        definitions.push({ name, arity: own[0].parameters.length, body: this.body(own) });
    });
    return (body) => ({ kind: "define", definitions, free, body });
  }

  /** What is wrapped is the next clause. Only the arguments that have a pattern are waited for. */
  private clause({ parameters, guard, body, at }: Clause, args: readonly number[]): Wrapper {
    const { scope } = this;
    const variables = variablesOf(parameters);
    const depth = scope.depth;
    const strict = [...parameters.keys()].filter((index) => !["variable", "wildcard"].includes(parameters[index].kind));
    const operands = strict.map((index) => scope.operand(args[index]));
    const shaper = this.shaper();
    const shapes = strict.map((index) => shaper.shapeOf(parameters[index]));
    const matching = (yes: Node, no: Node): Node =>
      strict.length === 0 ? yes : { kind: "match", operands, shapes, yes, no };
    parameters.forEach((each, index) => each.kind === "variable" && scope.declare(each.name, args[index]));
    const wrappers: Wrapper[] = [];
    const test = (yes: () => Node): ((no: Node) => Node) => {
      if (!guard)
        return (
          (node) => () =>
            node
        )(yes());
      const [condition, count, node] = [this.operands([guard], wrappers), scope.depth - depth, yes()];
      const origin = this.origin(at);
      return (body) => ({
        kind: "if",
        operands: condition,
        yes: node,
        no: { kind: "forget", count, body },
        isGuard: true,
        origin,
      });
    };
    if (shaper.extractions.length === 0) {
      this.bind(shaper, wrappers);
      const tested = test(() => this.expression(body));
      return (next) => matching(wrapped(wrappers, tested(next)), next);
    }

    // An extraction may fit many times or never, and only its halting tells which.
    const bound = variables.filter((variable) => !parameters.includes(variable));
    const marks: Operand[] = [{ value: SIGNAL }, { value: SIGNAL }];
    const fits = scope.within(() => {
      this.bind(shaper, wrappers);
      const tested = test(() => ({
        kind: "publish",
        operands: [...marks, ...bound.map((each) => scope.operand(this.meaningOf(each)))],
      }));
      return matching(wrapped(wrappers, tested(STOP)), STOP);
    });
    const left: Node = { kind: "otherwise", left: fits, right: { kind: "publish", operands: [] } };
    const variable: Shape = { kind: "bind", shape: ANY };
    const results: Shape = { kind: "tuple", items: [...marks.map(() => ANY), ...bound.map(() => variable)] };
    scope.extend();
    for (const { name } of bound) scope.extend(name);
    const yes = this.expression(body);
    return (next) => ({
      kind: "sequence",
      left,
      shape: variable,
      right: { kind: "match", operands: [0], shapes: [results], yes, no: { kind: "forget", count: 1, body: next } },
    });
  }
}

/** The value of a constant, or of a list, tuple or record of constants. */
export function literalOf(expression: Expression): Value | undefined {
  if (expression.kind === "constant") return expression.value;
  if (expression.kind === "record") {
    const fields = expression.entries.map(([name, item]) => [name, literalOf(item)!] as const);
    return fields.some(([, item]) => item === undefined) ? undefined : new OrcRecord(new Map(fields));
  }
  if (expression.kind !== "list" && expression.kind !== "tuple") return undefined;
  const items = expression.items.map(literalOf);
  if (items.includes(undefined)) return undefined;
  return expression.kind === "list" ? listOf(items as Value[]) : new Tuple(items as Value[]);
}
