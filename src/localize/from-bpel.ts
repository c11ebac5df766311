import { unique } from "../core/arrays.js";
import { InputError } from "../core/errors.js";
import type { Location, Origin } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import { allActivities } from "../process/bpel/tree.js";
import type { BpelActivity, BpelProcess, Condition, Copy, Payload, Selection, XPath } from "../process/bpel/tree.js";
import { partsOf, type XPathSyntax } from "../process/bpel/xpath.js";
import type { BinaryOperator, Expression, Name } from "../process/expression.js";
import { negated } from "../process/expression.js";
import type { Parameter, Process, Program } from "../process/program.js";
import type { Activity, Block } from "../process/tree.js";

const OPERATORS = new Map<string, BinaryOperator>([
  ["=", "=="],
  ["div", "/"],
  ["mod", "%"],
  ...(["!=", "<", "<=", ">", ">=", "+", "-", "*", "and", "or"] as const).map((same) => [same, same] as const),
]);
const UNSUPPORTED: Partial<Record<string, string>> = {
  linked: "links",
  select: "<pick>",
  forEach: "<forEach>",
  accept: "a second <receive> that starts the process",
};

/**
 * The declared process with the BPEL process as its body. Each cell, a part of a message or an element below one
 * that the process names, becomes a variable such as `order.payload/total`.
 */
export function withBpelBody(bpel: BpelProcess, contracts: Program, declared: Process): Process {
  return { ...declared, origin: bpel.scope.origin, body: new Flattening(bpel, contracts, declared).body() };
}

class Flattening {
  private readonly cells = new Set<string>();
  private readonly declared = new Set<string>();
  private hasStarted = false;
  private closing?: Activity;

  constructor(
    private readonly bpel: BpelProcess,
    private readonly contracts: Program,
    private readonly process: Process,
  ) {
    for (const activity of allActivities([bpel.scope])) {
      const copies =
        activity.kind === "copy" ? activity.copies : activity.kind === "scope" ? activity.initializers : [];
      const sides = copies.flatMap(({ from, to }) => [from, to]);
      const xpaths = sides.flatMap((side) => (side.kind === "expression" ? [side.xpath] : []));
      if ("condition" in activity) xpaths.push((activity.condition as Condition).xpath);
      const parts = xpaths.flatMap((xpath) => xpath?.syntax ?? []);
      for (const part of parts) parts.push(...partsOf(part));
      for (const cell of [...sides.map(cellOf), ...parts.map((part) => cellAt(part))])
        if (cell !== undefined) this.cells.add(cell);
    }
  }

  body(): Block {
    const body = this.block(this.bpel.scope);
    return this.closing ? [...body, this.closing] : body;
  }

  private block(activity: BpelActivity): Block {
    const { origin } = activity;
    const all = (activities: readonly BpelActivity[]): Block => activities.flatMap((inner) => this.block(inner));
    const test = (condition: Expression): Expression =>
      condition.kind === "foreign" ? this.expression((condition as Condition).xpath) : condition;
    switch (activity.kind) {
      case "scope": {
        if (activity.events.length > 0) throw unsupported("event handlers", activity.events[0].origin);
        if (activity.catches.length > 0) throw unsupported("fault handlers", activity.catches[0].origin);
        for (const { kind, name, origin: at } of activity.declarations) {
          if (kind === "variable" && this.declared.size === this.declared.add(name).size)
            throw unsupported(`a second variable "${name}"`, at);
        }
        return [...activity.initializers.flatMap((copy) => this.copy(copy, origin)), ...this.block(activity.body)];
      }
      case "sequence":
        return all(activity.body);
      case "flow":
        return [{ kind: "parallel", origin, branches: activity.branches.map((branch) => this.block(branch)) }];
      case "if":
        return [
          {
            kind: "if",
            origin,
            condition: test(activity.condition),
            body: all(activity.body),
            otherwise: all(activity.otherwise),
          },
        ];
      case "while":
        return [
          { kind: "while", origin, condition: test(activity.condition), invariants: [], body: all(activity.body) },
        ];
      case "repeatUntil": {
        const body = this.block(activity.body);
        return [...body, { kind: "while", origin, condition: negated(test(activity.condition)), invariants: [], body }];
      }
      case "copy":
        return activity.copies.flatMap((copy) => this.copy(copy, origin));
      case "call":
        return this.call(activity.operation, activity.payload, activity.answer, origin);
      case "accept": {
        const { payload, createsInstance } = activity.inbound;
        const cells = this.cellsIn(payload);
        if (!createsInstance) return received(cells, origin);
        if (this.hasStarted) break;
        this.hasStarted = true;
        const { parameters, name } = this.process;
        const given = matched(parameters, cells, name, origin);
        const copies = given.flatMap((cell, index) =>
          cell === parameters[index].name ? [] : [assignment(cell, use(parameters[index].name, origin), origin)],
        );
        return [
          ...copies,
          ...received(
            cells.filter((cell) => !given.includes(cell)),
            origin,
          ),
        ];
      }
      case "reply": {
        if (activity.fault !== undefined) throw unsupported("a <reply> with a fault", origin);
        if (this.process.returns === undefined) return [];
        const cells = this.cellsIn(activity.payload);
        const names = cells.map((_, index) => (cells.length === 1 ? "the reply" : `part ${index + 1} of the reply`));
        this.closing = { kind: "return", origin, args: names.map((name) => use(name, origin)) };
        return cells.map((cell, index) => assignment(names[index], use(cell, origin), origin));
      }
      case "skip":
      case "sleep":
      case "bypass":
        return [];
    }
    throw unsupported(UNSUPPORTED[activity.kind] ?? `<${activity.kind}>`, origin);
  }

  private call(service: string, input: Payload, output: Payload | undefined, origin: Origin): Block {
    const declared = this.contracts.services.find(({ name }) => name === service);
    const cells = this.cellsIn(input);
    const args = (declared?.parameters ? matched(declared.parameters, cells, service, origin) : cells).map((cell) =>
      use(cell, origin),
    );
    const targets = output ? this.cellsIn(output).map((cell) => use(cell, origin)) : [];
    return [{ kind: "invoke", origin, service, args, targets }];
  }

  private copy({ from, to, line, column }: Copy, owner: Origin): Block {
    const origin = { ...owner, line: line ?? owner.line, column };
    const [source, target] = [cellOf(from), cellOf(to)];
    if (to.kind === "partnerLink") return [];
    if (target === undefined) throw unsupported("this kind of <to>", origin);
    const targets = this.cellsBelow(target, to);
    // A literal that only gives a message its shape.
    if (from.kind === "literal" && from.isXml) return received(targets, origin);
    if (source !== undefined) {
      const rests = (cells: readonly string[], root: string): string[] =>
        cells.map((cell) => cell.slice(root.length)).sort();
      const [read, written] = [rests(this.cellsBelow(source, from), source), rests(targets, target)];
      if (read.join() === written.join())
        return read.map((rest) => assignment(target + rest, use(source + rest, origin), origin));
    } else if (targets[0] === target && from.kind === "expression")
      return [assignment(target, this.expression(from.xpath), origin)];
    else if (targets[0] === target && from.kind === "literal")
      return [assignment(target, literal(from.content.trim(), origin), origin)];
    throw unsupported(
      source === undefined && targets[0] === target
        ? "this kind of <from>"
        : "a copy of a whole element that is also used in pieces",
      origin,
    );
  }

  private cellsIn({ variable, parts }: Payload): string[] {
    const variables = variable ? [variable] : parts.map((part) => part.variable);
    return variables.flatMap((each) => this.cellsBelow(each.name, { kind: "variable", variable: each }));
  }

  /** The smallest cells in a variable or a cell, in the order of the message's parts. */
  private cellsBelow(root: string, selection: Selection): string[] {
    const parts =
      selection.kind === "variable" && selection.variable.name === root ? selection.variable.type.parts : undefined;
    const isBelow = (cell: string, above: string): boolean =>
      cell.startsWith(`${above}/`) || (cell.startsWith(`${above}.`) && !above.includes("/"));
    const all = [...this.cells];
    return unique(
      (parts?.map(({ name }) => `${root}.${name}`) ?? [root]).flatMap((top) => {
        const below = all.filter((cell) => isBelow(cell, top) && !all.some((other) => isBelow(other, cell)));
        return below.length > 0 ? below : [top];
      }),
    );
  }

  private expression(xpath: XPath): Expression {
    const { line, column } = xpath;
    const convert = (part: XPathSyntax | undefined): Expression => {
      const cell = part && cellAt(part);
      if (cell !== undefined) return use(cell, xpath);
      if (part?.kind === "literal") return { kind: "literal", value: part.value, line, column };
      const operator = part?.kind === "operator" ? OPERATORS.get(part.operator) : undefined;
      const args = part && "args" in part ? part.args.map(convert) : [];
      if (operator) return { kind: "binary", operator, left: args[0], right: args[1], line, column };
      const name = part?.kind === "call" ? `${part.name}/${args.length}` : "";
      if (name === "true/0" || name === "false/0") return { kind: "literal", value: name === "true/0", line, column };
      if (name === "not/1") return { ...negated(args[0]), line, column };
      if (name.startsWith("concat/") && args.length > 1)
        return args.reduce((left, right) => ({ kind: "binary", operator: "+", left, right, line, column }));
      throw unsupported(`the expression "${xpath.text}"`, xpath);
    };
    return convert(xpath.syntax);
  }
}

function cellOf(selection: Selection): string | undefined {
  if (selection.kind === "expression") return selection.xpath.syntax && cellAt(selection.xpath.syntax);
  if (selection.kind !== "variable" || selection.property !== undefined) return undefined;
  const { variable, part, query } = selection;
  const root = part === undefined ? variable.name : `${variable.name}.${part}`;
  return query ? query.syntax && cellAt(query.syntax, root) : root;
}

/** The cell that a variable, or a plain path of child elements, stands for. */
function cellAt(syntax: XPathSyntax, context?: string): string | undefined {
  if (syntax.kind === "variable") return syntax.name;
  if (syntax.kind !== "path" || syntax.from === "root") return undefined;
  const root = syntax.from === "context" ? context : cellAt(syntax.from);
  const steps = syntax.steps.filter(({ test }) => test !== "text()");
  const isPlain = steps.every(
    ({ axis, test, predicates }) => axis === "child" && predicates.length === 0 && !/[*(]/.test(test),
  );
  return root !== undefined && isPlain
    ? [root, ...steps.map(({ test }) => test.split(":").at(-1))].join("/")
    : undefined;
}

/** The cell for each parameter: by name, or else by position. */
function matched(
  parameters: readonly Parameter[],
  cells: readonly string[],
  owner: string,
  { line, column }: Location,
): string[] {
  const named = parameters.map(({ name }) => cells.filter((cell) => cell.split(/[./]/).at(-1) === name));
  if (named.every(({ length }) => length === 1)) return named.flat();
  if (parameters.length === cells.length && (cells.length === 1 || cells.every((cell) => !cell.includes("/"))))
    return [...cells];
  const message = `The parameters of "${owner}" (${parameters.map(({ name }) => name).join(", ")}) do not match this message, which has ${listed(cells.map(quoted)) || "nothing"}.`;
  throw new InputError(message, { line, column });
}

function use(name: string, { line, column }: Location): Expression & Name {
  return { kind: "variable", name, line, column };
}

function assignment(target: string, value: Expression, origin: Origin): Activity {
  return { kind: "assign", origin, targets: [use(target, origin)], value };
}

function received(cells: readonly string[], origin: Origin): Block {
  const targets = cells.map((cell) => use(cell, origin));
  return cells.length === 0 ? [] : [{ kind: "receive", origin, message: "", partner: { name: "" }, targets }];
}

function literal(text: string, { line, column }: Location): Expression {
  const value = /^-?\d+(\.\d+)?$/.test(text)
    ? Number(text)
    : text === "true" || text === "false"
      ? text === "true"
      : text;
  return { kind: "literal", value, line, column };
}

function unsupported(what: string, { line, column }: Location): InputError {
  return new InputError(`localize does not support ${what}.`, { line, column });
}
