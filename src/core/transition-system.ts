import { withRoom } from "./arrays.js";

/**
 * All that a search knows of a model. A state is a canonical row of 32-bit words: equal states have equal rows.
 * Steps come in numbered groups, such as the transitions of a net; a group may have several successors.
 */
export interface TransitionSystem {
  readonly groups: number;
  /** Words a state, if all states have the same number. */
  readonly width?: number;
  /** Adds the initial state. */
  start(out: Successors): void;
  /**
   * Makes a state the current one. `words` stays valid until the next call.
   * @param after The label of the step that first led here, if the search needs only the states, else -1.
   * The system may then leave out successors that the search is sure to find in another way.
   */
  enter(words: Int32Array, offset: number, length: number, after?: number): void;
  /** Writes the groups that can fire in the current state, in a fixed order, and returns their number. */
  enabled(into: Int32Array): number;
  /** Adds the successors of the current state under the first `count` of `groups`. */
  fire(groups: Int32Array, count: number, out: Successors): void;
  readonly encoding?: GrowingEncoding;
}

/** An encoding of one width that starts tight. Copies of a system that are widened alike stay alike. */
export interface GrowingEncoding {
  /** Above 0 if the last `fire` added nothing, since a successor did not fit. It then says what was lacking. */
  readonly shortage: number;
  widen(shortage: number): Recoding;
}

/** How the states made so far are written in a system's new encoding, which is no narrower than the old. */
export interface Recoding {
  readonly width: number;
  /** The source and the target may be the same words. */
  translate(source: Int32Array, from: number, target: Int32Array, to: number): void;
}

/**
 * What partial-order reduction must know of the groups. Too much is safe; too little is not.
 * Lists of groups are shared and named by their index in `sets`, which keeps a place with many arcs cheap.
 */
export interface Dependencies {
  readonly sets: readonly (readonly number[])[];
  /** Per group, the sets of groups that it may disable, be disabled by, or not commute with. */
  readonly conflicts: readonly (readonly number[])[];
  /** Per group, every set that `blockers` may ever name for it. */
  readonly enablers: readonly (readonly number[])[];
  /**
   * For a group that is disabled in the current state, writes one or more sets and returns their number.
   * From each of them some group must fire before this one can.
   */
  blockers(group: number, into: number[]): number;
}

/** A reused buffer of states, each with the label of the step that made it. */
export class Successors {
  words: Int32Array = new Int32Array(256);
  /** State `i` lies in `words` from `starts[i]` to `starts[i + 1]`. */
  starts: Int32Array = new Int32Array(16);
  labels: Int32Array = new Int32Array(16);
  count = 0;

  /** Makes room for a state of up to `length` words and returns its offset. Read `words` only afterwards. */
  open(length: number): number {
    const offset = this.starts[this.count];
    if (offset + length > this.words.length) this.words = withRoom(this.words, offset + length);
    return offset;
  }

  /** Ends the open state before offset `end`. The label is the group, unless the system must tell more apart. */
  close(label: number, end: number): void {
    this.expect(1);
    this.labels[this.count++] = label;
    this.starts[this.count] = end;
  }

  /** Makes room in `starts` and `labels` for `count` more states. */
  expect(count: number): void {
    if (this.count + count < this.starts.length) return;
    this.starts = withRoom(this.starts, this.count + count + 1);
    this.labels = withRoom(this.labels, this.starts.length);
  }
}
