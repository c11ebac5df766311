import { cached, lists } from "../../core/arrays.js";
import { OutOfBudget } from "../../core/budget.js";
import { errorIn } from "../../core/errors.js";
import { showExpression, type Expression } from "../../process/expression.js";
import type { Measure } from "../../process/program.js";
import { Exploration } from "../../search/exploration.js";
import { isFinished, type Composition } from "../composition.js";
import { Vocabulary, type Atom } from "../properties/atoms.js";
import type { Witness } from "../replay.js";
import { Space, type Setting } from "../space.js";
import { STOPWATCH, withTimers, type Zone } from "./zone.js";

/** The steps at which an event happens. */
type Events = readonly Atom[];

export interface Stopwatch {
  readonly name: string;
  readonly from: Events;
  readonly to: Events;
}

export interface Extreme {
  /** Infinite if there is no greatest time. */
  readonly seconds: number;
  /** It ends with the second event, or with a cycle that takes time. */
  readonly witness: Witness;
  /** The index of the first event in it. */
  readonly start: number;
}

export function stopwatchOf(composition: Composition, { name, from, to }: Measure): Stopwatch {
  const vocabulary = new Vocabulary(composition);
  const events = (expression: Expression): Atom[] => {
    if (expression.kind === "binary" && expression.operator === "or")
      return [...events(expression.left), ...events(expression.right)];
    const atom = vocabulary.stepAtom(expression);
    if (atom !== undefined) return [atom];
    if (vocabulary.isData(expression)) vocabulary.qualified(expression);
    const message = `A time is measured between marks, sent(m), received(m) or done(P), not "${showExpression(expression)}".`;
    throw errorIn(expression, message);
  };
  return { name, from: events(from), to: events(to) };
}

/** The least and the greatest time from an event to the next of the other kind. Undefined if that never follows. */
export async function measure(setting: Setting, stopwatch: Stopwatch): Promise<[Extreme, Extreme] | undefined> {
  const course = await Course.of(setting, stopwatch);
  const least = await course.extreme("least");
  return least && [least, (await course.extreme("most"))!];
}

/** The stopwatch's zone in a state, and how it came about. */
interface Reading {
  readonly state: number;
  readonly zone: Zone;
  /** The bounds that concern the wanted extreme; greater is better. */
  readonly bounds: readonly number[];
  readonly label: number;
  readonly source: number;
  readonly earlier?: Reading;
  isOutdone?: boolean;
}

/** The graph of state classes, with the edges on which the stopwatch starts and stops. */
class Course {
  private readonly search: Exploration;
  private readonly enabled: Int32Array;
  /** Per state, the parties that have finished, for those that an event asks about. */
  private readonly finished: Set<number>[] = [];
  private canStop = new Uint8Array(0);

  static async of(setting: Setting, stopwatch: Stopwatch): Promise<Course> {
    const course = new Course(new Space(setting), stopwatch);
    try {
      await course.search.run();
    } finally {
      setting.tally.states += course.search.size;
    }
    course.findStops();
    return course;
  }

  private constructor(
    private readonly space: Space,
    private readonly stopwatch: Stopwatch,
  ) {
    const { system, setting } = space;
    const { parties, duties } = setting.composition;
    const atoms = [...stopwatch.from, ...stopwatch.to];
    const ending = atoms.flatMap((atom) => (atom.kind === "done" ? [atom.party] : []));
    const visible = Uint8Array.from(duties, ({ party }) => Number(ending.includes(party)));
    for (const atom of atoms)
      if (atom.kind === "event") for (const transition of atom.transitions) visible[transition] = 1;
    if (setting.longestQueue !== undefined)
      throw new OutOfBudget("bound", "Times are not measured while a queue is unbounded; --bound makes it finite.");
    this.enabled = new Int32Array(system.groups);
    this.search = new Exploration(system, {
      budget: setting.budget,
      keep: "graph",
      select: space.hasCycles ? undefined : space.selectors({}, visible)(),
      visit: (state) => {
        if (ending.length > 0)
          this.finished[state] = new Set(ending.filter((party) => isFinished(parties[party], system.marking)));
        return "expand";
      },
    });
  }

  /**
   * Carries the stopwatch along the edges, and keeps per state the readings that no other outdoes. A step's effect on
   * the bounds is monotone and commutes with adding a constant, so a cycle that raises them all does so for ever.
   */
  async extreme(wanted: "least" | "most"): Promise<Extreme | undefined> {
    const { search, space, stopwatch } = this;
    const { graph } = search;
    const { system, setting } = space;
    const { clocks } = system;
    const boundsOf = ({ bounds }: Zone): number[] =>
      (wanted === "least" ? bounds[1] : bounds.map((row) => row[1])).filter((_, at) => at !== 1);
    const kept = new Map<number, Reading[]>();
    const queue: Reading[] = [];
    const add = (reading: Reading): void => {
      const rivals = cached(kept, reading.state, () => []);
      const covers = (one: Reading, other: Reading): boolean =>
        one.bounds.every((bound, at) => bound >= other.bounds[at]);
      if (rivals.some((rival) => covers(rival, reading))) return;
      for (const rival of rivals) rival.isOutdone = covers(reading, rival);
      kept.set(reading.state, [...rivals.filter(({ isOutdone }) => !isOutdone), reading]);
      queue.push(reading);
    };
    this.eachEdge((source, label, state) => {
      if (!this.canStop[state] || !this.happens(stopwatch.from, source, label, state)) return;
      search.enter(state);
      const before = clocks.zone(system.zone);
      const zone = withTimers(before, [STOPWATCH, ...before.timers], () => ({ least: 0, most: 0 }));
      add({ state, zone, bounds: boundsOf(zone), label, source });
    });
    let best: Reading | undefined;
    for (const earlier of queue) {
      if (earlier.isOutdone) continue;
      if (setting.budget.check()) await setting.budget.breathe(queue.length);
      const source = earlier.state;
      search.enter(source);
      system.enabled(this.enabled);
      for (let edge = 0; edge < graph.degree(source); edge++) {
        const [label, state] = [graph.label(source, edge), graph.successor(source, edge)];
        const stops = this.happens(stopwatch.to, source, label, state);
        if (!stops && !this.canStop[state]) continue;
        const zone = clocks.after(earlier.zone, system.running, system.transitionOf(label), system.isUrgent);
        const reading = { state, zone, bounds: boundsOf(zone), label, source, earlier };
        if (stops) best = best && best.bounds[0] >= reading.bounds[0] ? best : reading;
        else {
          const repeated = wanted === "most" && kept.has(state) ? outgrown(reading) : undefined;
          if (repeated !== undefined) return this.shown(reading, Infinity, repeated);
          add(reading);
        }
      }
    }
    return best && this.shown(best, clocks.seconds(Math.abs(best.bounds[0])));
  }

  private shown(last: Reading, seconds: number, repeated?: Reading): Extreme {
    const chain = [last];
    for (let { earlier } = last; earlier; earlier = earlier.earlier) chain.push(earlier);
    chain.reverse();
    const stem = this.search.pathTo(chain[0].source);
    const path = [...stem, ...chain.map(({ label }) => label)];
    const start = stem.length;
    if (repeated) return { seconds, start, witness: { path, loop: start + chain.indexOf(repeated) + 1 } };
    const gaps = seconds === Infinity ? [] : [{ from: start, to: path.length - 1, least: seconds, most: seconds }];
    return { seconds, start, witness: { path, gaps } };
  }

  private happens(events: Events, source: number, label: number, target: number): boolean {
    return events.some((atom) =>
      atom.kind === "done"
        ? this.finished[target].has(atom.party) && !this.finished[source].has(atom.party)
        : atom.kind === "event" && atom.transitions.includes(this.space.system.transitionOf(label)),
    );
  }

  /** Flags the states after which the second event can still happen. */
  private findStops(): void {
    const sources = lists(this.search.size);
    const reached = new Set<number>();
    this.eachEdge((source, label, target) => {
      sources[target].push(source);
      if (this.happens(this.stopwatch.to, source, label, target)) reached.add(source);
    });
    this.canStop = new Uint8Array(sources.length);
    for (const state of reached) {
      this.canStop[state] = 1;
      for (const source of sources[state]) reached.add(source);
    }
  }

  private eachEdge(see: (source: number, label: number, target: number) => void): void {
    const { graph } = this.search;
    for (let source = 0; source < graph.size; source++) {
      if (source % 1024 === 0) this.space.setting.budget.check();
      for (let edge = 0; edge < graph.degree(source); edge++)
        see(source, graph.label(source, edge), graph.successor(source, edge));
    }
  }
}

/** An earlier reading of the same state whose finite bounds have all been raised since. */
function outgrown({ state, bounds, earlier: first }: Reading): Reading | undefined {
  for (let earlier = first; earlier; earlier = earlier.earlier) {
    if (earlier.state !== state || earlier.bounds[0] === Infinity) continue;
    if (earlier.bounds.every((bound, at) => bounds[at] > bound || bounds[at] === Infinity)) return earlier;
  }
  return undefined;
}
