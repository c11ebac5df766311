import type { Definition, Environment } from "./core.js";
import type { Site } from "./site.js";

export const SIGNAL = Symbol("signal");

/** An integer is a `number` while that is exact, else a `bigint`. Other numbers of that type are not finite. */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | typeof SIGNAL
  | Decimal
  | List
  | Tuple
  | Tagged
  | OrcRecord
  | Closure
  | Site
  | OrcObject;

/** `digits` × 10 ^ -`scale`. As in Orc, 1.50 keeps its last zero. */
export class Decimal {
  constructor(
    readonly digits: bigint,
    readonly scale: number,
  ) {}
}

/** Only `EMPTY` has no tail. */
export class List {
  constructor(
    readonly head: Value,
    readonly tail?: List,
  ) {}

  *[Symbol.iterator](): Generator<Value> {
    for (let { head, tail } = this as List; tail; { head, tail } = tail) yield head;
  }
}

export const EMPTY = new List(null);

export function listOf(items: readonly Value[]): List {
  return items.reduceRight<List>((tail, head) => new List(head, tail), EMPTY);
}

export class Tuple {
  constructor(readonly items: readonly Value[]) {}
}

/** No value is `signal`, one is itself, and more are a tuple. */
export function condensed(items: readonly Value[]): Value {
  return items.length === 0 ? SIGNAL : items.length === 1 ? items[0] : new Tuple(items);
}

/** A value of a datatype. Its tag is the constructor that made it. */
export class Tagged {
  constructor(
    readonly tag: Site,
    readonly items: readonly Value[],
  ) {}
}

export class OrcRecord {
  constructor(readonly fields: ReadonlyMap<string, Value>) {}
}

export class Closure {
  constructor(
    readonly definition: Definition,
    public environment?: Environment,
  ) {}
}

/** A value with methods. It equals only itself. */
export abstract class OrcObject {
  abstract readonly name: string;
  abstract member(name: string): Value | undefined;
}

/** A call has gone wrong. Orc prints the error, and the call halts. */
export class Failure extends Error {
  constructor(
    /** The name under which Orc reports it. */
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }
}

/** An error that Orc passes on from its host. */
export function hostFailure(kind: string, message: string): Failure {
  return new Failure("JavaException", `java.lang.${kind}: ${message}`);
}
