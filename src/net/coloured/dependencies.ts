import { cached, lists, unique } from "../../core/arrays.js";
import type { Dependencies } from "../../core/transition-system.js";
import { NetDependencies } from "../dependencies.js";
import type { ColouredSystem } from "./coloured-system.js";

/** The skeleton's dependencies, and those of transitions that race for a variable which one of them writes. */
export class ColouredDependencies implements Dependencies {
  readonly sets: (readonly number[])[];
  readonly conflicts: number[][];
  readonly enablers: number[][];
  private readonly control: NetDependencies;
  /** Per transition, the set of which one must fire if only its data blocks it. */
  private readonly unblockers: number[];

  /**
   * @param keepPeaks As for `NetDependencies`.
   * @param control The skeleton's dependencies, if a language knows finer ones than the arcs give.
   */
  constructor(system: ColouredSystem, keepPeaks = false, control = new NetDependencies(system.control, keepPeaks)) {
    const { inscriptions, variables, racing } = system.net;
    const { rules } = system.control.structure;
    this.control = control;
    const sets = (this.sets = control.sets);
    this.conflicts = control.conflicts;
    this.enablers = control.enablers;

    const racers = racing ?? [...inscriptions.keys()];
    const writesOf = (transition: number): number[] =>
      inscriptions[transition].writes.filter((variable) => !variables[variable].unordered);
    const readers = lists(variables.length);
    const writers = lists(variables.length);
    for (const transition of racers) {
      for (const variable of inscriptions[transition].reads) readers[variable].push(transition);
      for (const variable of writesOf(transition)) writers[variable].push(transition);
    }
    const readerSets = readers.map((set) => sets.push(set) - 1);
    const writerSets = writers.map((set) => sets.push(set) - 1);
    for (const transition of racers) {
      const { reads } = inscriptions[transition];
      const writes = writesOf(transition);
      for (const variable of unique([...reads, ...writes])) this.conflicts[transition].push(writerSets[variable]);
      for (const variable of writes) this.conflicts[transition].push(readerSets[variable]);
    }

    const shared = new Map<string, number>();
    this.unblockers = inscriptions.map(({ reads }, transition) => {
      if (reads.length === 0) return 0;
      const racingWriters = (): number[] => unique(reads.flatMap((variable) => writers[variable]));
      if (racing === undefined) return cached(shared, reads.join(), () => sets.push(racingWriters()) - 1);
      // A writer that is not concurrent can only fire once a rival has taken the control token.
      const rivals = rules[transition].inputs.flatMap(({ place }) => control.lowering(place));
      return sets.push(racing.has(transition) ? [...rivals, ...racingWriters()] : rivals) - 1;
    });
    this.unblockers.forEach((set, transition) => this.enablers[transition].push(set));
  }

  /** The transitions that can leave fewer tokens on a control place. */
  lowering(place: number): readonly number[] {
    return this.control.lowering(place);
  }

  blockers(transition: number, into: number[]): number {
    const count = this.control.blockers(transition, into);
    if (count > 0) return count;
    into[0] = this.unblockers[transition];
    return 1;
  }
}
