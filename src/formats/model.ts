import type { Origin } from "../core/origin.js";
import type { Net } from "../net/net.js";
import type { Files } from "./files.js";

/** What a reader makes of a file. */
export interface Model {
  readonly net: Net;
  /** Sentences for the user on what the reading assumed or left out. */
  readonly notes: readonly string[];
  /** Present if the file declares variables, guards, reads or writes. They play no part in `net`. */
  readonly data?: NetData;
}

/** How the note starts that says that `net` leaves the guards out. */
export const DATA_IGNORED = "Data is ignored";

export interface NetData {
  readonly variables: readonly DataVariable[];
  /** By transition index. */
  readonly transitions: readonly TransitionData[];
}

/** A variable of a data net, with its type and values as the file spells them. */
export interface DataVariable {
  readonly name: string;
  readonly type?: string;
  readonly initial?: string;
  readonly min?: string;
  readonly max?: string;
  readonly origin: Origin;
}

export interface TransitionData {
  /** As the file spells it; absent if it is empty or `true`. */
  readonly guard?: string;
  readonly reads: readonly string[];
  readonly writes: readonly string[];
}

export interface ReadOptions {
  /** Overrides what the extension and the root element say. */
  readonly format?: string;
  /** The id or name of the net to read from a file that holds several. */
  readonly net?: string;
  /** Where imports and includes are read from. The tasks read the disk by default. */
  readonly files?: Files;
}
