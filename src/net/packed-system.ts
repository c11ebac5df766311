import type { GrowingEncoding, Recoding, Successors, TransitionSystem } from "../core/transition-system.js";
import { Detours } from "./detours.js";
import type { Marking } from "./net.js";
import { compileRecoding } from "./packed-code.js";
import { compileStep, LONGEST_PASSAGE, MOST_IN_PLACE, NOWHERE, TOTALS, type Step } from "./packed-step.js";
import { widened } from "./packing-plan.js";
import { canPack, pack, packedRow, tokensIn, type Packing, type PackingPlan } from "./packing.js";
import type { Rule } from "./structure.js";

/** The counts have outgrown packed arithmetic. A `MarkingSystem` can hold them. */
export class TooLargeToPack extends Error {}

/**
 * A net as a transition system of a few words a state, for large searches without reduction: all transitions form one
 * group, and label their steps. Firing adds a constant to each word, and tables give the enabled transitions 32 at a
 * time. A field that would overflow is widened, and the search goes on. Since its encoding changes, it serves one search.
 */
export class PackedSystem implements TransitionSystem, GrowingEncoding {
  readonly groups = 1;
  readonly encoding = this;
  width = 0;
  shortage = 0;
  /** The most successors that one state adds. */
  readonly fanOut: number;
  /** What the markings that were expanded add up to; packed-step.ts names the entries. */
  readonly totals = new Float64Array(TOTALS);

  private overflows = 0;
  private packing!: Packing;
  private step!: Step;
  private readonly detours: Detours;
  /** The current state, which is read into `row` and `counts` only for one who asks. */
  private words: Int32Array;
  private offset = 0;
  private after = -1;
  private isRead = false;
  private row!: Int32Array;
  private readonly counts = new Int32Array(2);

  /**
   * @param rules The transitions, in any order.
   * @param onlyWays Flags those whose targets are only tallied in `totals`, so that the search may never see them.
   */
  constructor(
    private readonly rules: readonly Rule[],
    private readonly initial: Marking,
    private plan: PackingPlan,
    private readonly onlyWays: Uint8Array = new Uint8Array(rules.length),
  ) {
    this.fanOut = rules.length + LONGEST_PASSAGE;
    this.totals[MOST_IN_PLACE] = initial.reduce((most, tokens) => Math.max(most, tokens), 0);
    this.detours = new Detours(rules, initial.length);
    this.words = this.counts;
    this.repack();
  }

  start(out: Successors): void {
    const offset = out.open(this.width);
    out.words.set(packedRow(this.packing, this.initial).subarray(0, this.width), offset);
    out.close(-1, offset + this.width);
  }

  enter(words: Int32Array, offset: number, _length: number, after = -1): void {
    this.words = words;
    this.offset = offset;
    this.after = after;
    this.isRead = false;
  }

  enabled(into: Int32Array): number {
    into[0] = 0;
    return 1;
  }

  fire(_groups: Int32Array, _count: number, out: Successors): void {
    out.open(this.fanOut * this.width);
    out.expect(this.fanOut);
    this.shortage = this.step(this.words, this.offset, this.after, out);
    this.isRead = false;
  }

  /** The tokens on a place in the current marking. */
  tokens(place: number): number {
    this.read();
    return tokensIn(this.row, this.packing.fields[place]);
  }

  /** The tokens of the current marking. */
  get total(): number {
    this.read();
    return this.counts[0];
  }

  /** How many transitions are enabled in the current marking. */
  get enabledCount(): number {
    this.read();
    return this.counts[1];
  }

  widen(shortage: number): Recoding {
    const { packing } = this;
    const places = this.initial.length;
    this.plan = widened(this.plan, shortage % places, Math.floor(shortage / places), this.overflows++);
    this.repack();
    return compileRecoding(packing, this.packing);
  }

  private read(): void {
    if (!this.isRead) this.step(this.words, this.offset, this.after, NOWHERE);
    this.isRead = true;
  }

  private repack(): void {
    if (!canPack(this.plan)) throw new TooLargeToPack();
    const { rules, initial, plan, detours, onlyWays, counts, totals } = this;
    const packing = (this.packing = pack(plan, Math.max(1, this.width)));
    const row = (this.row = new Int32Array(packing.words));
    this.width = packing.width;
    this.step = compileStep({ ...plan, rules, initial, packing, detours, onlyWays, row, counts, totals });
  }
}
