import { cached, unique } from "../core/arrays.js";
import { didYouMean, InputError } from "../core/errors.js";
import type { Attributes, Case, TraceEvent, Value } from "../core/trace.js";
import { counted, listed } from "../core/wording.js";
import { isCondition, type Operation, type Step, type Subject } from "./subject.js";

/** Where a log's names differ from the process's by more than case and punctuation. */
export interface NameOptions {
  /** The log's name for an activity, by the process's name. */
  readonly activities?: Readonly<Record<string, string>>;
  /** The attribute that holds a variable, by the variable's name or by `Activity.variable`. */
  readonly attributes?: Readonly<Record<string, string>>;
  /** Activities of the log that are no part of the process. */
  readonly ignore?: readonly string[];
  /** The user's own words for a failure, beside which no other counts. */
  readonly errorStatus?: readonly string[];
}

/** An event with the activity of the process that it executes. */
export interface MatchedEvent {
  readonly event: TraceEvent;
  readonly operation: Operation;
  /** The answer of a decision or guard, if it is logged. */
  readonly answer?: boolean;
  /** It ended in an error, and not with an answer. */
  readonly raised: boolean;
}

export interface MatchedCase {
  readonly events: readonly MatchedEvent[];
  readonly attributes: Attributes;
  /** A root span that failed. */
  readonly failedRoot?: TraceEvent;
}

/** Attributes that may hold the answer of a decision or guard, beside the one that bears its name. */
const ANSWER_ATTRIBUTES = ["result", "outcome", "out"];
/** Attributes that tell whether any execution went well, unless the process has a variable of that name. */
const SUCCESS_ATTRIBUTES = ["success", "succeeded", "successful", "isSuccess", "ok", "passed"];
const YES = /^(true|yes|y)$/i;
const NO = /^(false|no|n)$/i;
/** Of a service these may be ordinary answers, but a guard that says so has not passed. */
const REFUSAL = /^(fail(ed|ure)?|error|nok|ko|reject(ed)?|declined?|denied|refused|invalid)$/i;
/** Attribute names whose plain form is remembered. */
const MOST_NAMES = 10_000;

/** Matches a log's activities and attributes to a process's operations and variables. */
export class Matcher {
  private readonly operations = new Map<string, Operation | null>();
  private readonly byPlainName = new Map<string, Operation[]>();
  private readonly attributeNames: Map<string, string>;
  private readonly plainNames = new Map<string, string>();
  private readonly successAttributes: ReadonlySet<string>;
  private readonly knowsRefusals: boolean;

  constructor(
    private readonly subject: Subject,
    options: NameOptions,
  ) {
    for (const [alias, name] of subject.knowledge.aliases ?? []) {
      this.operations.set(alias, name === null ? null : subject.operations.get(name)!);
    }
    for (const [name, operation] of subject.operations) this.operations.set(name, operation);
    for (const [name, logged] of Object.entries(options.activities ?? {})) {
      const operation = subject.operations.get(name);
      if (operation === undefined) {
        throw new InputError(`The process has no activity "${name}".${didYouMean(name, subject.operations.keys())}`);
      }
      this.operations.set(logged, operation);
    }
    for (const name of options.ignore ?? []) this.operations.set(name, null);
    if (!this.operations.has("END")) this.operations.set("END", null);
    this.attributeNames = new Map(Object.entries(options.attributes ?? {}));
    const variables = subject.system.net.variables.map(({ name }) => name);
    const taken = new Set([...variables, ...this.attributeNames.values()].map((name) => this.plain(name)));
    this.knowsRefusals = options.errorStatus === undefined;
    const flags = this.knowsRefusals ? SUCCESS_ATTRIBUTES.map((name) => this.plain(name)) : [];
    this.successAttributes = new Set(flags.filter((name) => !taken.has(name)));
    for (const key of this.attributeNames.keys()) {
      const names = (variable: string): boolean =>
        key === variable ||
        (key.endsWith(`.${variable}`) && subject.operations.has(key.slice(0, -variable.length - 1)));
      if (variables.some(names)) continue;
      throw new InputError(`The process has no variable "${key}".${didYouMean(key, variables)}`);
    }
  }

  /** Throws an `InputError` at an unknown activity or a wrong number of values. */
  match({ events, attributes }: Case): MatchedCase {
    const areSpans = events.some((event) => event.parent !== undefined || event.attributes.has("service.name"));
    if (areSpans) return this.matchSpans(events, attributes);
    const matched: MatchedEvent[] = [];
    for (const event of events) {
      const operation = this.operationOf(event.activity);
      if (operation === undefined) throw this.unknown(event);
      if (operation !== null) matched.push(this.matched(event, operation));
    }
    return { events: matched, attributes };
  }

  /** The value that the event gives for a step's input, if any. */
  input(event: TraceEvent, step: Step, index: number): Value | undefined {
    if (event.in !== undefined) return event.in[index];
    const variable = step.argVariables[index];
    if (variable === undefined || event.attributes.size === 0) return undefined;
    const marked = event.attributes.get(`in.${this.subject.variableName(variable)}`);
    if (marked !== undefined || step.outputs.includes(variable)) return marked;
    return this.attribute(event.attributes, variable, step.operation);
  }

  output(event: TraceEvent, step: Step, index: number): Value | undefined {
    if (event.out !== undefined) return event.out[index];
    const variable = step.outputs[index];
    const marked = event.attributes.get(`out.${this.subject.variableName(variable)}`);
    return marked !== undefined ? marked : this.attribute(event.attributes, variable, step.operation);
  }

  attribute(attributes: Attributes, variable: number, operation?: Operation): Value | undefined {
    const { attributeNames } = this;
    const name = this.subject.variableName(variable);
    if (attributeNames.size === 0) return this.named(attributes, name);
    return this.named(attributes, attributeNames.get(`${operation?.name}.${name}`) ?? attributeNames.get(name) ?? name);
  }

  /** Whether the event has as many values as the step. A call whose result is not used may log any outputs. */
  fitsCounts(event: TraceEvent, { kind, args, outputs }: Step): boolean {
    if (event.in !== undefined && event.in.length !== args.length) return false;
    if (event.out === undefined || (event.failed && event.out.length === 0)) return true;
    return kind === "call" ? outputs.length === 0 || event.out.length === outputs.length : event.out.length === 1;
  }

  private matchSpans(spans: readonly TraceEvent[], attributes: Attributes): MatchedCase {
    const byId = new Map(spans.map((span) => [span.id, span]));
    const executions = new Map<string, TraceEvent>();
    const others: TraceEvent[] = [];
    /** Per span of an activity, the topmost span of its execution. */
    const tops = new Map<string, TraceEvent>();
    for (const span of spans) {
      const operation = this.operationOf(span.activity);
      const top = tops.get(span.parent!);
      if (!operation) others.push(span);
      else if (top === undefined || this.operationOf(top.activity) !== operation) {
        executions.set(span.id, span);
        tops.set(span.id, span);
      } else {
        // A client's span and the server's below it are one execution. Of several attempts, the last counts.
        const attributes = new Map([...span.attributes, ...executions.get(top.id)!.attributes]);
        executions.set(top.id, { ...top, attributes, failed: top.failed || span.failed });
        tops.set(span.id, top);
      }
    }
    if (executions.size === 0) throw this.unknown(spans[0]);
    const events = [...executions.values()].map((span) => this.matched(span, this.operationOf(span.activity)!));
    const roots = others.filter(({ parent }) => parent === undefined || !byId.has(parent));
    const inherited = new Map([...roots.flatMap((root) => [...root.attributes]), ...attributes]);
    return { events, attributes: inherited, failedRoot: roots.find(({ failed }) => failed) };
  }

  private matched(event: TraceEvent, operation: Operation): MatchedEvent {
    const { steps } = this.subject;
    if (!operation.transitions.some((transition) => this.fitsCounts(event, steps[transition]))) {
      throw wrongCounts(event, operation, steps);
    }
    if (!isCondition(operation)) {
      const refuses = operation.traits.checks === true && event.out?.length === 1 && event.out[0] === false;
      return { event, operation, answer: undefined, raised: this.hasFailed(event) || refuses };
    }
    let answer = event.out?.[0];
    if (answer !== undefined && typeof answer !== "boolean") {
      const message = `"${operation.name}" is a ${operation.kind}, so its output must be true or false`;
      throw new InputError(`${message}, not ${JSON.stringify(answer)}.`, { line: event.line, element: event.id });
    }
    if (answer !== undefined) return { event, operation, answer, raised: false };
    const said = this.said(event, operation, [operation.name, ...ANSWER_ATTRIBUTES]);
    answer = said.map(yesOrNo).find((value) => value !== undefined);
    const refuses =
      operation.kind === "guard" &&
      this.knowsRefusals &&
      [...said, ...this.said(event, operation, ["status"])].some((value) => REFUSAL.test(String(value).trim()));
    return { event, operation, answer, raised: answer === undefined && (refuses || this.hasFailed(event)) };
  }

  /** The values of a condition's attributes, without those that hold its inputs. */
  private said({ attributes }: TraceEvent, { transitions }: Operation, names: readonly string[]): Value[] {
    const { steps, system } = this.subject;
    const isInput = (name: string): boolean =>
      transitions.some((transition) =>
        steps[transition].argVariables.some(
          (variable) => variable !== undefined && this.plain(system.net.variables[variable].name) === this.plain(name),
        ),
      );
    return names.flatMap((name) => {
      const value = this.named(attributes, name);
      return value === undefined || isInput(name) ? [] : [value];
    });
  }

  private hasFailed({ failed, attributes }: TraceEvent): boolean {
    if (failed) return true;
    for (const [name, value] of attributes)
      if (this.successAttributes.has(this.plain(name)) && (value === 0 || yesOrNo(value) === false)) return true;
    return false;
  }

  /** Null for an activity to pass over, undefined for an unknown one. */
  private operationOf(activity: string): Operation | null | undefined {
    const exact = this.operations.get(activity);
    if (exact !== undefined) return exact;
    if (this.byPlainName.size === 0) {
      for (const operation of this.subject.operations.values())
        cached(this.byPlainName, this.plain(operation.name), () => []).push(operation);
    }
    const alike = this.byPlainName.get(this.plain(activity)) ?? [];
    if (alike.length !== 1) return undefined;
    this.operations.set(activity, alike[0]);
    return alike[0];
  }

  private named(attributes: Attributes, name: string): Value | undefined {
    const exact = attributes.get(name);
    if (exact !== undefined || attributes.size === 0) return exact;
    const plain = this.plain(name);
    for (const [key, value] of attributes) if (this.plain(key) === plain) return value;
    return undefined;
  }

  /** A name without case, spaces and punctuation: `Order ID`, `order.id` and `orderId` are alike. */
  private plain(name: string): string {
    if (this.plainNames.size > MOST_NAMES) this.plainNames.clear();
    return cached(this.plainNames, name, () => name.toLowerCase().replace(/[\s_.:/-]/g, ""));
  }

  private unknown({ activity, line, id }: TraceEvent): InputError {
    const hint = didYouMean(activity, this.subject.operations.keys()) || " --activity maps a name; --ignore skips it.";
    return new InputError(`The process has no activity "${activity}".${hint}`, { line, element: id });
  }
}

function yesOrNo(value: Value): boolean | undefined {
  if (typeof value === "object") return undefined;
  const text = String(value).trim();
  return YES.test(text) || (NO.test(text) ? false : undefined);
}

function wrongCounts(event: TraceEvent, { name, transitions }: Operation, all: readonly Step[]): InputError {
  const steps = transitions.map((transition) => all[transition]);
  const isInput = event.in !== undefined && !steps.some(({ args }) => args.length === event.in!.length);
  const counts = steps.map(({ kind, args, outputs }) => (isInput ? args.length : kind === "call" ? outputs.length : 1));
  const expected = listed(unique(counts).map(String), "or");
  const found = isInput ? counted(event.in!.length, "input") : counted(event.out!.length, "output");
  return new InputError(`"${name}" has ${found} here, but ${expected} in the process.`, {
    line: event.line,
    element: event.id,
  });
}
