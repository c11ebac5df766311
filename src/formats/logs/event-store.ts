/*
 * Cases may be interleaved, so a log is held whole before its first case is known to be complete. As objects an event
 * takes about a kilobyte; here it is a short JSON array in a buffer, with numbers in place of the strings that recur.
 */
import { withRoom } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Value } from "../../core/trace.js";
import { IdTable } from "../id-table.js";
import { ByNames } from "./by-names.js";
import type { LoggedEvent } from "./logged-event.js";

const FIRST_CHUNK = 4000;
const LARGEST_CHUNK = 4 * 2 ** 20;
const MOST_WORDS = 50_000;
const LONGEST_WORD = 200;
/** An attribute that brings more words than this holds ids, which are not worth looking up. */
const MOST_WORDS_OF_ATTRIBUTE = 500;
/** The numbers kept for each event: its chunk, start and end, and the event before it in its case. */
const FIELDS = 4;
export const EVENTS_PER_CHECK = 256;

/** A string, the number of a string in the dictionary, or another value in brackets. */
type Packed = string | number | [Value];

interface Shape {
  readonly packed: number | readonly string[];
  /** By attribute, how many more words it may bring. */
  readonly wordsLeft: Int32Array;
}

/** Holds events in lists. A list is known by the number of its last event, and -1 is the empty list. */
export class EventStore {
  private readonly chunks = [Buffer.allocUnsafe(FIRST_CHUNK)];
  private used = 0;
  private chunkBytes = 0;
  private index: Int32Array = new Int32Array(16);
  private count = 0;
  private readonly words = new IdTable();
  /** The lists of attribute names that events refer to by number. */
  private readonly lists: (readonly string[])[] = [];
  private readonly shapes = new ByNames((names, isKept): Shape => ({
    packed: isKept ? this.lists.push(names) - 1 : names,
    wordsLeft: new Int32Array(names.length).fill(isKept ? MOST_WORDS_OF_ATTRIBUTE : 0),
  }));

  get bytes(): number {
    return this.chunkBytes + this.index.byteLength;
  }

  /** Returns the longer list. */
  append(list: number, event: LoggedEvent): number {
    const text = JSON.stringify(this.pack(event));
    let chunk = this.chunks[this.chunks.length - 1];
    if (this.used + text.length * 3 > chunk.length) {
      chunk = Buffer.allocUnsafe(Math.max(text.length * 3, Math.min(chunk.length * 4, LARGEST_CHUNK)));
      this.chunks.push(chunk);
      this.chunkBytes += chunk.length;
      this.used = 0;
    }
    const at = this.count * FIELDS;
    const index = (this.index = withRoom(this.index, at + FIELDS));
    index[at] = this.chunks.length - 1;
    index[at + 1] = this.used;
    index[at + 2] = this.used += chunk.write(text, this.used);
    index[at + 3] = list;
    return this.count++;
  }

  events(list: number, budget: Budget): LoggedEvent[] {
    const { index } = this;
    const events: LoggedEvent[] = [];
    for (let at = list * FIELDS; at >= 0; at = index[at + 3] * FIELDS) {
      if (events.length % EVENTS_PER_CHECK === EVENTS_PER_CHECK - 1) budget.check();
      events.push(this.unpack(JSON.parse(this.chunks[index[at]].toString("utf8", index[at + 1], index[at + 2]))));
    }
    return events.reverse();
  }

  private pack(event: LoggedEvent): unknown[] {
    const { time, names, values } = event;
    const { packed: packedNames, wordsLeft } = this.shapes.get(names);
    const packed = [
      event.line,
      this.packValue(event.activity),
      event.id ?? 0,
      typeof time === "object" ? [time.major, time.minor, +time.isDate] : (time ?? 0),
      event.lifecycle === undefined ? "" : this.packValue(event.lifecycle),
      event.parent ?? 0,
      event.in ?? 0,
      event.out ?? 0,
      +event.failed,
      packedNames,
    ] as unknown[];
    for (let at = 0; at < values.length; at++) {
      const value = values[at];
      const known = this.words.ids.length;
      packed.push(typeof value === "string" && wordsLeft[at] === 0 ? value : this.packValue(value));
      wordsLeft[at] -= this.words.ids.length - known;
    }
    return packed;
  }

  private unpack(packed: PackedEvent): LoggedEvent {
    const [line, activity, id, time, lifecycle, parent, inputs, outputs, failed, names] = packed;
    const values: Value[] = [];
    for (let at = FIRST_VALUE; at < packed.length; at++) values.push(this.unpackValue(packed[at] as Packed));
    return {
      line,
      activity: this.unpackValue(activity) as string,
      id: id || undefined,
      time: typeof time === "object" ? { major: time[0], minor: time[1], isDate: time[2] === 1 } : time || undefined,
      lifecycle: (this.unpackValue(lifecycle) as string) || undefined,
      parent: parent || undefined,
      in: inputs || undefined,
      out: outputs || undefined,
      failed: failed === 1,
      names: typeof names === "number" ? this.lists[names] : names,
      values,
    };
  }

  private packValue(value: Value): Packed {
    if (typeof value !== "string") return [value];
    if (value.length > LONGEST_WORD) return value;
    const number = this.words.ids.length < MOST_WORDS ? this.words.add(value) : this.words.find(value);
    return number < 0 ? value : number;
  }

  private unpackValue(packed: Packed): Value {
    return typeof packed === "number" ? this.words.ids[packed] : typeof packed === "string" ? packed : packed[0];
  }
}

const FIRST_VALUE = 10;

/** 0 stands for what is absent. */
type PackedEvent = [
  line: number,
  activity: Packed,
  id: string | 0,
  time: number[] | string | 0,
  lifecycle: Packed,
  parent: string | 0,
  inputs: Value[] | 0,
  outputs: Value[] | 0,
  failed: number,
  names: Shape["packed"],
  ...values: Packed[],
];
