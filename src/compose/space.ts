import { lists } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { graphOf, strongComponents } from "../core/components.js";
import type { Structure } from "../net/structure.js";
import type { Selector } from "../search/exploration.js";
import { StubbornSets } from "../search/stubborn-sets.js";
import type { Communication } from "./communication.js";
import type { Composition } from "./composition.js";
import { CompositionDependencies, type Keeping } from "./dependencies.js";
import type { Meaning } from "./meaning.js";
import { Queues } from "./queues.js";
import { CompositionSystem } from "./system.js";

const LONG_QUEUE = 32;

/** All that a search of a composition depends on. */
export interface Setting {
  readonly composition: Composition;
  readonly communication: Communication;
  readonly meaning: Meaning;
  readonly budget: Budget;
  /** False turns partial-order reduction off. */
  readonly reduces?: boolean;
  /** Set if queues can grow without end: a search for a property then gives up the runs with longer ones. */
  readonly longestQueue?: number;
  /** Counts the states of all searches. */
  readonly tally: { states: number };
}

/** A composition under one communication model and one meaning of its data, ready for searches. */
export class Space {
  readonly system: CompositionSystem;
  readonly queues: Queues;
  readonly structure: Structure;
  /** Flags the transitions that may fire any number of times. */
  readonly repeating: Uint8Array;
  readonly hasCycles: boolean;

  /** @param durations Seconds that the clocks must be able to tell. */
  constructor(
    readonly setting: Setting,
    durations?: readonly number[],
  ) {
    this.queues = new Queues(setting.composition, setting.communication, setting.meaning);
    this.system = new CompositionSystem(setting.composition, this.queues, durations);
    this.structure = this.system.coloured.control.structure;
    this.repeating = repeatable(this.structure);
    this.hasCycles = this.repeating.includes(1);
  }

  /**
   * Makes selectors of stubborn sets, which hold the `seeds` if any are given. A set with a step that is flagged as
   * `visible` is given up for all steps.
   */
  selectors(keeping: Keeping, visible?: Uint8Array): (seeds?: readonly number[]) => Selector | undefined {
    const { system, setting } = this;
    if (setting.reduces === false) return () => undefined;
    // They are made in the first state that has a choice, so a search whose time is over does not wait for them.
    let made: StubbornSets | undefined;
    const stubbornSets = (): StubbornSets => {
      const dependencies = new CompositionDependencies(setting.composition, system, keeping);
      setting.budget.check();
      return (made = new StubbornSets(dependencies, []));
    };
    const postponed = Uint8Array.from(setting.composition.duties, ({ delay }, at) => visible?.[at] || Number(!!delay));
    const avoids = postponed.includes(1);
    const { duties, language } = setting.composition;
    const sending = postponed.map((flag, at) => flag || Number(duties[at].sends !== undefined));
    if (language === "proc" && !this.hasCycles)
      system.coloured.eager = system.coloured.privatePlaces((at) => !postponed[at] && this.queues.usedBy[at] < 0);
    /** A long queue is costly to store at each of its lengths, so it is read as soon as that will do. */
    const fillsUp = (transition: number): boolean =>
      duties[transition].sends !== undefined &&
      this.queues.lettersIn(this.queues.usedBy[transition], system.values).length > LONG_QUEUE;
    const all = new Int32Array(system.groups);
    return (seeds) => (enabled, count) => {
      if (count === 1) return 1;
      const sets = made ?? stubbornSets();
      for (let index = 0; index < count; index++) all[index] = enabled[index];
      let chosen = seeds
        ? sets.containing(enabled, count, seeds)
        : sets.smallest(enabled, count, avoids ? postponed : undefined);
      if (!seeds && !this.hasCycles && chosen < count && fillsUp(enabled[0])) {
        enabled.set(all.subarray(0, count));
        chosen = sets.smallest(enabled, count, sending);
      }
      let holdsTime = false;
      let isSeen = false;
      for (let index = 0; index < chosen; index++) {
        holdsTime ||= system.holdsTime(enabled[index]);
        isSeen ||= visible?.[enabled[index]] === 1;
      }
      if (holdsTime && !isSeen) return chosen;
      for (let index = 0; index < count; index++) enabled[index] = all[index];
      return count;
    };
  }
}

/** Those on a cycle, and those that a cycle can feed with a token on each round. */
export function repeatable({ rules, consumers }: Structure): Uint8Array {
  const next = lists(rules.length + consumers.length);
  rules.forEach(({ inputs, outputs }, transition) => {
    for (const { place } of inputs) next[rules.length + place].push(transition);
    for (const { place } of outputs) next[transition].push(rules.length + place);
  });
  const { of } = strongComponents(graphOf(next), next.keys());
  const cyclic = rules.map(({ inputs }, at) => inputs.length === 0 || next[at].some((place) => of[place] === of[at]));
  const fed = new Set(rules.flatMap((_, at) => (cyclic[at] ? next[at].filter((place) => of[place] !== of[at]) : [])));
  for (const node of fed) for (const later of next[node]) fed.add(later);
  return Uint8Array.from(rules, (_, transition) => Number(cyclic[transition] || fed.has(transition)));
}
