import type { Value } from "../../core/trace.js";
import type { Time } from "./times.js";

/** An event as a reader finds it, before it is ordered and paired within its case. */
export interface LoggedEvent {
  line: number;
  activity: string;
  id?: string;
  /** Text if the order of dates must be known to read it. */
  time?: Time | string;
  lifecycle?: string;
  parent?: string;
  in?: readonly Value[];
  out?: readonly Value[];
  failed: boolean;
  /** The attributes' names, and their values in the same order. */
  names: readonly string[];
  values: readonly Value[];
}
