import type { Origin } from "../../core/origin.js";
import type { Slot } from "./action.js";
import type { FaultKind } from "./faults.js";
import type { Declaration, Scope } from "./tree.js";

/** A fault on its way: a place that says it is there, and a variable with its data. */
export interface Carrier {
  readonly fault: FaultKind;
  readonly place: number;
  readonly data: number;
}

/** The places by which a scope can be stopped from outside. */
export interface Stoppable {
  /** Marked from its start to its end, handlers included. */
  readonly busy: number;
  /** Marked while a region around it is being stopped. */
  readonly doomed: number;
}

/** A part of the net that is stopped as a whole: the body of a scope or handler, or the branches of a `forEach`. */
export interface Region {
  /** The places that lose their tokens. Those of running handlers are not among them. */
  readonly places: number[];
  /** The scopes inside, at any depth, which must come to rest. */
  readonly scopes: Stoppable[];
  /** The faults raised here, by key. */
  readonly raised: Map<string, Carrier>;
  readonly exitOnStandardFault: boolean;
}

/** Per construct whose branches run side by side, the branch in which something lies. */
export type Lane = readonly (readonly [construct: object, branch: number])[];

export function areConcurrent(one: Lane, other: Lane): boolean {
  const at = one.findIndex(
    ([construct, branch], depth) => construct !== other[depth]?.[0] || branch !== other[depth][1],
  );
  return at >= 0 && one[at][0] === other[at]?.[0];
}

/** A scope that can be compensated once it has completed. */
export interface Compensable {
  readonly scope: Scope;
  /** Marked while it can. A scope that is repeated has none, and only the list of values tells. */
  readonly done?: number;
  readonly lane: Lane;
  readonly inner: readonly Compensable[];
}

/** One copy of a scope's data. */
export interface Frame {
  readonly origin: Origin;
  readonly scope?: Scope;
  readonly parent?: Frame;
  readonly variables: ReadonlyMap<Declaration, number>;
  /** The scopes directly inside that can be compensated, and the variable that lists their saved values. */
  readonly compensable: Compensable[];
  list?: number;
  /** The requests whose partner link or message exchange it declares. */
  readonly slots: Map<Declaration, Slot[]>;
}

/**
 * A branch that raises a fault goes to its `end` too, and marks its flow as `broken`. The marking then does not tell
 * which branches have failed, which would take a state for each set of them.
 */
export interface Branch {
  readonly end: number;
  readonly broken: () => number;
}

/** Where in the process the translation stands. */
export interface Context {
  readonly region: Region;
  readonly frame: Frame;
  readonly lane: Lane;
  /** A loop lies between here and the scope of `frame`. */
  readonly repeated: boolean;
  /** The branch of a flow in which it lies, if that flow is in the same region. */
  readonly branch?: Branch;
  /** Inside a handler: the frame whose scopes `compensate` means. */
  readonly compensates?: Frame;
  /** Inside a fault handler: the faults that it may be handling. */
  readonly handles?: readonly Carrier[];
}

export function frameOf(declaration: Declaration, innermost: Frame): Frame {
  let frame = innermost;
  while (!frame.variables.has(declaration)) frame = frame.parent!;
  return frame;
}

/** What compensation restores. */
export function valuesOf({ variables, list }: Frame): number[] {
  return list === undefined ? [...variables.values()] : [...variables.values(), list];
}
