import type { Net } from "../net/net.js";

/** What a reader makes of a file. */
export interface Model {
  readonly net: Net;
  /** Sentences for the user on what the reading assumed or left out. */
  readonly notes: readonly string[];
}
