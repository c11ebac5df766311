import { cached } from "../core/arrays.js";
import { Successors, type TransitionSystem } from "../core/transition-system.js";
import { ColouredSystem } from "../net/coloured/coloured-system.js";
import type { Marking } from "../net/net.js";
import type { Composition } from "./composition.js";
import type { Queues } from "./queues.js";
import { Clocks, type Outlook } from "./time/clocks.js";
import type { Beat } from "./time/schedule.js";

/**
 * The coloured net under its clocks. A state is the number of a zone, then the net's state. Steps are urgent: a timer
 * can ring later than now only if nothing else can happen. Labels are those of `ColouredSystem`.
 */
export class CompositionSystem implements TransitionSystem {
  readonly groups: number;
  readonly coloured: ColouredSystem;
  readonly clocks: Clocks;
  /** The current state's zone. */
  zone = 0;
  /** While set, timers ring only at once, and time goes by in `tick`s. */
  isTicking = false;
  /** While set, a step has a successor for each single time of its zone, all with one label. */
  splitsZones = false;
  /** Timers of a property that run in the current state, in rising order. */
  alarms: readonly number[] = [];
  /** After `enabled`: the timers that run, what they can do, and whether a step that takes no time can happen. */
  running: readonly number[] = [];
  outlook: Outlook;
  isUrgent = false;

  private readonly inner = new Successors();

  constructor(
    composition: Composition,
    readonly queues: Queues,
    durations?: readonly number[],
  ) {
    this.coloured = new ColouredSystem(queues.net, queues);
    this.groups = this.coloured.groups;
    this.clocks = new Clocks(composition, this.coloured.control.structure, durations);
    this.outlook = this.clocks.outlook(0, [], false);
  }

  get marking(): Marking {
    return this.coloured.control.marking;
  }

  get values(): Int32Array {
    return this.coloured.values;
  }

  transitionOf(label: number): number {
    return label % this.groups;
  }

  /** Whether two states have the same zone and the same control tokens. */
  hasSameControl(these: Int32Array, those: Int32Array): boolean {
    const { width } = this.coloured.valuation;
    return these.length === those.length && these.every((word, at) => word === those[at] || (at > 0 && at <= width));
  }

  start(out: Successors): void {
    this.inner.count = 0;
    this.coloured.start(this.inner);
    this.add(0, 0, out);
  }

  enter(words: Int32Array, offset: number, length: number): void {
    this.zone = words[offset];
    this.coloured.enter(words, offset + 1, length - 1);
  }

  enabled(into: Int32Array): number {
    const { clocks } = this;
    const candidates = this.coloured.enabled(into);
    this.isUrgent = candidates > 0;
    if (!clocks.isTimed) return candidates;
    const running: number[] = [];
    let count = 0;
    for (let index = 0; index < candidates; index++) {
      if (clocks.spanOf(into[index]) === undefined) into[count++] = into[index];
      else running.push(into[index]);
    }
    this.isUrgent = count > 0;
    this.running = running.sort((a, b) => a - b).concat(this.alarms);
    this.outlook = clocks.outlook(this.zone, this.running, this.isUrgent || this.isTicking);
    for (const timer of this.outlook.ringing) if (timer < this.groups) into[count++] = timer;
    return count;
  }

  /** After `enabled`: whether this enabled transition keeps time from going by. */
  holdsTime(transition: number): boolean {
    return this.clocks.spanOf(transition) === undefined || this.outlook.due.includes(transition);
  }

  /** After `enabled`: whether a unit of time can go by. */
  canTick(): boolean {
    return !this.isUrgent && this.outlook.due.length === 0;
  }

  /** After `enabled`: the zone that a transition, or the clocks' tick, leads to. */
  zoneAfter(step: number): number {
    const { clocks } = this;
    if (clocks.ignores(step)) return this.zone;
    return cached(this.outlook.next, step, () =>
      clocks.numberOf(clocks.after(clocks.zone(this.zone), this.running, step, this.isUrgent || this.isTicking)),
    );
  }

  /** After `enabled`: what a schedule must know of a step from the current state. */
  beat(step: number): Beat {
    const { timers } = this.clocks.zone(this.zone);
    const atOnce = step !== this.clocks.tick && (this.isUrgent || this.isTicking);
    return { step, running: this.running, started: timers, atOnce };
  }

  fire(transitions: Int32Array, count: number, out: Successors): void {
    const { inner } = this;
    inner.count = 0;
    this.coloured.fire(transitions, count, inner);
    for (let index = 0; index < inner.count; index++) {
      const zone = this.zoneAfter(this.transitionOf(inner.labels[index]));
      if (this.splitsZones) for (const point of this.clocks.points(zone)) this.add(index, point, out);
      else this.add(index, zone, out);
    }
  }

  private add(index: number, zone: number, out: Successors): void {
    const { words: own, starts, labels } = this.inner;
    let end = out.open(1 + starts[index + 1] - starts[index]);
    const { words } = out;
    words[end++] = zone;
    for (let word = starts[index]; word < starts[index + 1]; word++) words[end++] = own[word];
    out.close(labels[index], end);
  }
}
