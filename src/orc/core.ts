import type { Origin } from "../core/origin.js";
import type { Value } from "./values.js";

/** A constant, or the variable that lies so many links up the environment. */
export type Operand = number | { readonly value: Value };

/** The calculus that the machine runs. Code of the library has no `origin`; its events take their caller's. */
export type Node =
  | { readonly kind: "stop" }
  /** Publishes its operands: one as it is, several as a tuple. */
  | { readonly kind: "publish"; readonly operands: readonly Operand[]; readonly origin?: Origin }
  | { readonly kind: "field"; readonly operands: readonly Operand[]; readonly name: string; readonly origin?: Origin }
  | CallNode
  | { readonly kind: "parallel"; readonly branches: readonly Node[] }
  | SequenceNode
  | PruneNode
  | OtherwiseNode
  | IfNode
  /** Goes on with the variables of the shapes, or with `no` if a value does not fit or will never come. */
  | {
      readonly kind: "match";
      readonly operands: readonly Operand[];
      readonly shapes: readonly Shape[];
      readonly yes: Node;
      readonly no: Node;
    }
  /** `free` are the variables from outside that the bodies use. */
  | {
      readonly kind: "define";
      readonly definitions: readonly Definition[];
      readonly free: readonly number[];
      readonly body: Node;
    }
  | { readonly kind: "forget"; readonly count: number; readonly body: Node };

export interface CallNode {
  readonly kind: "call";
  readonly target: Operand;
  /** The member of the target that is called. */
  readonly method?: string;
  readonly operands: readonly Operand[];
  readonly origin?: Origin;
}

export interface SequenceNode {
  readonly kind: "sequence";
  readonly left: Node;
  /** What a publication must fit. */
  readonly shape: Shape;
  readonly right: Node;
}

export interface PruneNode {
  readonly kind: "prune";
  readonly left: Node;
  /** The variables that it binds. If there are several, `right` publishes a tuple. An operand's has no name. */
  readonly names: readonly (string | undefined)[];
  readonly right: Node;
  readonly origin?: Origin;
}

export interface OtherwiseNode {
  readonly kind: "otherwise";
  readonly left: Node;
  readonly right: Node;
  readonly origin?: Origin;
}

export interface IfNode {
  readonly kind: "if";
  readonly operands: readonly Operand[];
  readonly yes: Node;
  readonly no: Node;
  /** A guard that halts counts as false. */
  readonly isGuard: boolean;
  readonly origin?: Origin;
}

/** A pattern that can be matched without a call. It binds its variables from left to right. */
export type Shape =
  | { readonly kind: "any" }
  | { readonly kind: "bind"; readonly name?: string; readonly shape: Shape }
  | { readonly kind: "equal"; readonly value: Value }
  | { readonly kind: "tuple"; readonly items: readonly Shape[] }
  | { readonly kind: "list"; readonly items: readonly Shape[]; readonly rest: Shape }
  | { readonly kind: "record"; readonly names: readonly string[]; readonly items: readonly Shape[] }
  | { readonly kind: "tagged"; readonly tag: Value; readonly items: readonly Shape[] };

export interface Definition {
  readonly name: string;
  readonly arity: number;
  body: Node;
}

/**
 * `held` is a value, or one of the machine's stand-ins for a value to come.
 * This and the machine's other small objects are classes. V8 may decide to put all objects of a literal in its old
 * space, where the dead ones keep others alive; a run of a million events then took 750 MB in place of 420.
 */
export class Environment {
  constructor(
    readonly held: unknown,
    readonly outer: Environment | undefined,
  ) {}
}

export const STOP: Node = { kind: "stop" };
export const ANY: Shape = { kind: "any" };
