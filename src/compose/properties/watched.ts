import { Successors, type TransitionSystem } from "../../core/transition-system.js";
import type { ObservedSystem } from "../../search/temporal/observed-system.js";
import { isFinished } from "../composition.js";
import type { Space } from "../space.js";
import type { Atom } from "./atoms.js";
import type { Atoms, Monitor } from "./monitor.js";
import type { Quarry } from "./questions.js";

/** Labels of the steps that are not the composition's: a unit of time, and an event's end when nothing follows it. */
export const TICK = -2;
export const REST = -3;

const NO_EVENT = -1;
const DISCARDED = -2;
const OWN_WORDS = 2;

/** How to read a condition whose value is not known: as whichever helps to find a run, or as the opposite. */
export type Doubt = "either" | "neither";

/** A composition with what a property must remember: the event that has just happened, and its monitor's state. */
export class Watched implements TransitionSystem, ObservedSystem {
  readonly system = this;
  readonly groups: number;
  readonly atoms: number;
  /** Flags the transitions that can change an atom. */
  readonly visible: Uint8Array;
  /** Flags transitions whose runs do not count. */
  forbidden: Uint8Array | undefined;
  /** Whether a condition was not known, and whether a run was given up for the length of a queue. */
  hasDoubted = false;
  hasOverflowed = false;
  /** Told of each label of a second or later binding. */
  onLabel: ((label: number) => void) | undefined;

  private readonly monitor: Monitor | undefined;
  private readonly tests: (() => boolean)[];
  private readonly isEvent: Uint8Array;
  private readonly inner = new Successors();
  private readonly reading: Atoms = (atom) => this.tests[atom]();
  private words: Int32Array = new Int32Array(0);
  private from = 0;
  private to = 0;
  private event = NO_EVENT;
  private mode = 0;
  private fired = 0;

  constructor(
    private readonly space: Space,
    quarry: Quarry,
    private readonly doubt: Doubt,
  ) {
    this.groups = space.system.groups + 1;
    this.atoms = quarry.atoms.length;
    this.monitor = quarry.monitor?.(space.system.clocks);
    this.visible = new Uint8Array(this.groups);
    this.isEvent = new Uint8Array(this.groups);
    this.tests = quarry.atoms.map((atom) => this.testOf(atom));
  }

  holds(atom: number): boolean {
    return this.tests[atom]();
  }

  /** No run through the current state counts. */
  isDiscarded(): boolean {
    const { setting, queues, system } = this.space;
    if (setting.longestQueue !== undefined && queues.longest(system.values) > setting.longestQueue)
      return (this.hasOverflowed = true);
    return this.event === DISCARDED;
  }

  /** Whether the monitor minds the time in the current state, which must then go by in ticks. */
  mindsTime(): boolean {
    const { monitor, mode, reading } = this;
    if (monitor === undefined || !this.space.system.clocks.countsTime) return false;
    return (
      this.event !== NO_EVENT || monitor.next(mode, reading, 1) !== mode || monitor.next(mode, reading, 0) !== mode
    );
  }

  start(out: Successors): void {
    const { inner } = this;
    inner.count = 0;
    this.space.system.start(inner);
    this.add(NO_EVENT, this.monitor?.start ?? 0, inner.words, 0, inner.starts[1], -1, out);
  }

  enter(words: Int32Array, offset: number, length: number): void {
    this.words = words;
    this.event = words[offset];
    this.mode = words[offset + 1];
    this.from = offset + OWN_WORDS;
    this.to = offset + length;
    this.space.system.enter(words, this.from, length - OWN_WORDS);
  }

  enabled(into: Int32Array): number {
    const { system, setting } = this.space;
    system.isTicking = this.mindsTime();
    let count = system.enabled(into);
    const hasEnded = (): boolean =>
      count === 0 && setting.composition.parties.every((party) => isFinished(party, system.marking));
    const idles =
      this.monitor === undefined
        ? count === 0 && this.event !== NO_EVENT
        : system.isTicking && system.canTick() && !hasEnded();
    if (idles) into[count++] = system.groups;
    return count;
  }

  fire(groups: Int32Array, count: number, out: Successors): void {
    const { inner, monitor, reading } = this;
    const { system } = this.space;
    if (++this.fired % 1024 === 0) this.space.affordTables();
    const idles = count > 0 && groups[count - 1] === system.groups;
    const mode = monitor?.next(this.mode, reading, 0) ?? 0;
    inner.count = 0;
    system.fire(groups, count - Number(idles), inner);
    for (let index = 0; index < inner.count; index++) {
      const label = inner.labels[index];
      const transition = system.transitionOf(label);
      const event = this.forbidden?.[transition] ? DISCARDED : this.isEvent[transition] ? transition : NO_EVENT;
      if (label !== transition) this.onLabel?.(label);
      this.add(event, mode, inner.words, inner.starts[index], inner.starts[index + 1], label, out);
    }
    if (!idles) return;
    const zone = out.starts[out.count] + OWN_WORDS;
    this.add(
      NO_EVENT,
      monitor?.next(this.mode, reading, 1) ?? 0,
      this.words,
      this.from,
      this.to,
      monitor ? TICK : REST,
      out,
    );
    if (monitor) out.words[zone] = system.zoneAfter(system.clocks.tick);
  }

  private add(
    event: number,
    mode: number,
    source: Int32Array,
    from: number,
    to: number,
    label: number,
    out: Successors,
  ): void {
    let end = out.open(OWN_WORDS + to - from);
    const { words } = out;
    words[end++] = event;
    words[end++] = mode;
    for (let word = from; word < to; word++) words[end++] = source[word];
    out.close(label, end);
  }

  private testOf(atom: Atom): () => boolean {
    const { system, setting, structure, queues } = this.space;
    const { visible, monitor } = this;
    if (atom.kind === "event") {
      const members = new Set(atom.transitions);
      for (const transition of members) visible[transition] = this.isEvent[transition] = 1;
      return () => members.has(this.event);
    }
    if (atom.kind === "done") {
      const party = setting.composition.parties[atom.party];
      const busy = new Set(party.busy);
      structure.rules.forEach(({ changes }, transition) => {
        const own = changes.filter(({ place }) => busy.has(place));
        if (own.some(({ resets }) => resets) || own.reduce((sum, { tokens }) => sum + tokens, 0) !== 0)
          visible[transition] = 1;
      });
      return () => isFinished(party, system.marking);
    }
    if (atom.kind === "monitor") {
      if (atom.asks === "accepts") return () => monitor!.accepts(this.mode, this.reading);
      const answer = atom.asks === "won";
      const settles = (elapsed: 0 | 1): boolean =>
        monitor!.settled(monitor!.next(this.mode, this.reading, elapsed)) === answer;
      return () => settles(0) && settles(1) && monitor!.accepts(this.mode, this.reading) === answer;
    }
    const condition = setting.meaning.atom(atom.condition);
    queues.net.inscriptions.forEach(({ writes }, transition) => {
      if (writes.some((variable) => condition.reads.includes(variable))) visible[transition] = 1;
    });
    return () => {
      const value = condition.valueIn(system.values);
      this.hasDoubted ||= value === undefined;
      return value ?? atom.helps === (this.doubt === "either");
    };
  }
}
