import type { ErrorSite } from "./errors.js";

/**
 * A logged value. Two are the same if their JSON is: the readers sort the keys of objects, give `157.0` and `157` as
 * one number, and keep as text the digits of an integer too large for a JavaScript number.
 */
export type Value = null | boolean | number | string | readonly Value[] | { readonly [key: string]: Value };

export type Attributes = ReadonlyMap<string, Value>;

/** One execution of an activity, as a log records it. */
export interface TraceEvent {
  /** The log's own id, else `e1`, `e2`, … by position in the case. No two events of a case share one. */
  readonly id: string;
  readonly activity: string;
  readonly line: number;
  /** Milliseconds since 1970, if the log gives a date that can be read in only one way. */
  readonly time?: number;
  /** The inputs by position, where the format has them. */
  readonly in?: readonly Value[];
  /** The outputs by position, where the format has them. */
  readonly out?: readonly Value[];
  /** Values under the log's own names. An empty cell is absent. */
  readonly attributes: Attributes;
  /** The log marks the execution as an error. */
  readonly failed: boolean;
  /** The id of the enclosing span, which the log need not contain. */
  readonly parent?: string;
  /** The lifecycle transition in lower case, such as `start` or `complete`, where the log has one. */
  readonly lifecycle?: string;
}

/** One run of a process: its events by time, with the file's order breaking ties. */
export interface Case {
  /** Absent if the log does not name its cases, and so is one case. */
  readonly id?: string;
  /** The first line that belongs to the case. */
  readonly line: number;
  readonly attributes: Attributes;
  /** Empty if there is an `error`. */
  readonly events: readonly TraceEvent[];
  /** Why the case cannot be read. A broken line whose case is not known comes as a case of its own, without an id. */
  readonly error?: ErrorSite & { readonly message: string };
}
