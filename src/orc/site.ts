import type { Shared } from "../core/history.js";
import type { Causes } from "./causes.js";
import { isNumeric, type Numeric } from "./numbers.js";
import { show } from "./show.js";
import { Failure, List, OrcObject, Tagged, type Value } from "./values.js";

/** The call ends without a value. */
export const HALT = Symbol("halt");
/** The call is answered later. */
export const LATER = Symbol("later");

export type Answer = Value | typeof HALT;

/** The call goes on as a call of something else. */
export class Forward {
  constructor(
    readonly target: Value,
    readonly args: readonly Value[],
  ) {}
}

export type Response = Answer | typeof LATER | Forward;

/** Answers a waiting call. The event under way becomes a cause of the answer, as do `causes`. */
export type Resume = (answer: Answer, causes?: Causes) => void;

/** What a site can ask of the machine while it is called. */
export interface Call {
  /** The event that this call is. */
  readonly event: number;
  readonly now: number;
  readonly line: number | undefined;
  /** Makes earlier events causes of this one, since the site passes on what they did. */
  needs(events: Causes): void;
  /** Records an access to the reference whose method this is. */
  accesses(writes: boolean, isHandover: boolean): void;
  /** Hands the means to answer the call to `waiting`. */
  wait(waiting: { push(resume: Resume): unknown }): typeof LATER;
  answerAfter(milliseconds: number, answer: Answer): typeof LATER;
  print(text: string): void;
  /** Ends the run unless a value of this size fits in its memory. */
  afford(bytes: number): void;
  /** From 0 up to 1. It depends on the seed and on the caller, not on the schedule. */
  random(): number;
  /** Calls a function where no pruning can stop it. */
  detach(target: Value): void;
  startClock(order: (a: Value, b: Value) => number): void;
  awaitTime(time: Value): Response;
  virtualTime(): Answer;
}

export interface Behaviour<Self = undefined> {
  /** The fewest arguments, and the most if that is more. */
  readonly arity: number | readonly [number, number];
  /** What sets it apart from a function of its arguments: it reads or changes its resource, or acts on the world. */
  readonly effect?: "reads" | "changes" | "acts";
  /** It stands for brackets in the text. */
  readonly isConstruction?: boolean;
  run(args: readonly Value[], call: Call, self: Self): Response;
}

export class Site {
  constructor(
    readonly title: string,
    readonly behaviour: Behaviour<never>,
    /** What it is a method of. */
    readonly self?: Value,
  ) {}

  get name(): string {
    return this.self === undefined ? this.title : `${show(this.self, 30)}.${this.title}`;
  }
}

export type Methods<Self> = Readonly<Record<string, Behaviour<Self>>>;

export function methodOf<Self extends Value>(methods: Methods<Self>, name: string, self: Self): Site | undefined {
  return Object.hasOwn(methods, name) ? new Site(name, methods[name], self) : undefined;
}

export function sitesOf(behaviours: Methods<undefined>): [string, Value][] {
  return Object.entries(behaviours).map(([name, behaviour]) => [name, new Site(name, behaviour)]);
}

/** Makes the values of one case of a datatype. */
export class Constructor extends Site {
  constructor(name: string, arity: number) {
    super(name, { arity, run: (args) => new Tagged(this, args) });
  }
}

/** An object with state. People know it by the variable that holds it. */
export abstract class Resource extends OrcObject implements Shared {
  /** The last event that changed it, and those that have read it since. */
  lastChange = -1;
  readers: number[] | undefined;
  private variable: string | undefined;
  private isDeclared = false;

  constructor(
    private readonly kind: string,
    private readonly line: number | undefined,
  ) {
    super();
  }

  get name(): string {
    return this.variable ?? `${this.kind}@${this.line}`;
  }

  /** The first `val` or pruning names it for good; until then, the first other variable does. */
  nameAfter(variable: string, isDeclared: boolean): void {
    if (this.variable === undefined || (isDeclared && !this.isDeclared))
      [this.variable, this.isDeclared] = [variable, isDeclared];
  }
}

export function mismatch(expected: string, value: Value): Failure {
  return new Failure("ArgumentTypeMismatchException", `Expected ${expected}, got ${show(value, 60)}.`);
}

export function asInteger(value: Value): number {
  if (typeof value === "number" && Number.isInteger(value)) return value;
  throw mismatch("an integer", value);
}

export function asNumber(value: Value): Numeric {
  if (isNumeric(value)) return value;
  throw mismatch("a number", value);
}

export function asBoolean(value: Value): boolean {
  if (typeof value === "boolean") return value;
  throw mismatch("true or false", value);
}

export function asString(value: Value): string {
  if (typeof value === "string") return value;
  throw mismatch("a string", value);
}

export function asList(value: Value): List {
  if (value instanceof List) return value;
  throw mismatch("a list", value);
}
