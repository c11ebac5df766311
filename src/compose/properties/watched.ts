import { sumOf } from "../../core/arrays.js";
import { Successors, type TransitionSystem } from "../../core/transition-system.js";
import type { ObservedSystem } from "../../search/temporal/observed-system.js";
import { isFinished } from "../composition.js";
import type { Space } from "../space.js";
import { without } from "../time/zone.js";
import type { Atom } from "./atoms.js";
import type { Atoms, Monitor } from "./monitor.js";
import type { Quarry } from "./questions.js";

/** The label of the step by which an event ends when nothing follows it. Those of the clocks' own timers lie below. */
const REST = -2;

/** The transition, or the timer of the clocks, that a label stands for. */
export function stepOf(label: number, { system }: Space): number | undefined {
  return label >= 0 ? system.transitionOf(label) : label === REST ? undefined : REST - 1 - label;
}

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
  /** Whether a run was given up for the length of a queue. */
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

  /** After `enabled`: the timers of the clocks that can ring, or undefined for the end of an event. */
  private idling: (number | undefined)[] = [];

  constructor(
    private readonly space: Space,
    quarry: Quarry,
    private readonly doubt: Doubt,
    /** False makes a monitor count ticks, where it could set timers and let time jump. */
    private readonly jumps: boolean,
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
  private mindsTime(): boolean {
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
    this.add(NO_EVENT, this.monitor?.start ?? 0, inner.words.subarray(0, inner.starts[1]), -1, out);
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
    system.alarms = this.monitor?.alarms?.in(this.mode) ?? [];
    const count = system.enabled(into);
    this.idling = [];
    if (this.monitor === undefined) {
      if (count === 0 && this.event !== NO_EVENT) this.idling.push(undefined);
    } else if (!system.isUrgent && system.clocks.countsTime) {
      const hasEnded =
        system.running.length === system.alarms.length &&
        setting.composition.parties.every((party) => isFinished(party, system.marking));
      if (hasEnded) return count;
      this.idling = system.outlook.ringing.filter((timer) => timer > system.clocks.tick);
      if (system.isTicking && system.canTick()) this.idling.push(system.clocks.tick);
    }
    if (this.idling.length === 0) return count;
    into[count] = system.groups;
    return count + 1;
  }

  fire(groups: Int32Array, count: number, out: Successors): void {
    const { inner, monitor, reading, words, from, to } = this;
    const { system } = this.space;

    const idles = count > 0 && groups[count - 1] === system.groups;
    const mode = monitor?.next(this.mode, reading, 0) ?? 0;
    inner.count = 0;
    system.fire(groups, count - Number(idles), inner);
    for (let index = 0; index < inner.count; index++) {
      const label = inner.labels[index];
      const transition = system.transitionOf(label);
      const event = this.forbidden?.[transition] ? DISCARDED : this.isEvent[transition] ? transition : NO_EVENT;
      if (label !== transition) this.onLabel?.(label);
      this.add(event, mode, inner.words.subarray(inner.starts[index], inner.starts[index + 1]), label, out);
    }
    for (const timer of idles ? this.idling : []) {
      const state = words.slice(from, to);
      if (timer === undefined) this.add(NO_EVENT, 0, state, REST, out);
      else {
        state[0] = system.zoneAfter(timer);
        const isTick = timer === system.clocks.tick;
        const next = isTick ? monitor!.next(this.mode, reading, 1) : monitor!.alarms!.rung(this.mode, timer);
        this.add(isTick ? NO_EVENT : this.event, next, state, REST - 1 - timer, out);
      }
    }
  }

  /** Adds a state of the composition. The monitor's timers that it no longer needs stop, and those that it lacks start. */
  private add(event: number, mode: number, state: Int32Array, label: number, out: Successors): void {
    const { clocks } = this.space.system;
    const alarms = this.jumps ? this.monitor?.alarms : undefined;
    const offset = out.open(OWN_WORDS + state.length);
    const { words } = out;
    words[offset] = event;
    words[offset + 1] = alarms?.set(mode) ?? mode;
    words.set(state, offset + OWN_WORDS);
    if (alarms !== undefined) {
      const zone = clocks.zone(state[0]);
      const kept = without(zone, (timer) => timer > clocks.tick && !alarms.in(mode).includes(timer));
      if (kept !== zone) words[offset + OWN_WORDS] = clocks.numberOf(kept);
    }
    out.close(label, offset + OWN_WORDS + state.length);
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
        if (own.some(({ resets }) => resets) || sumOf(own, ({ tokens }) => tokens) !== 0) visible[transition] = 1;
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
    return () => condition.valueIn(system.values) ?? atom.helps === (this.doubt === "either");
  }
}
