import { cached, lists, sumOf, unique } from "../core/arrays.js";
import type { Dependencies } from "../core/transition-system.js";
import { ColouredDependencies } from "../net/coloured/dependencies.js";
import { isEnabled, type Structure } from "../net/structure.js";
import type { Composition } from "./composition.js";
import type { CompositionSystem } from "./system.js";

/** What a reduced search must keep beside the ways in which runs end. */
export interface Keeping {
  /** A state in which a queue holds a step back, if there is one. */
  readonly misses?: boolean;
  /** Flags the sends whose queues must be seen at their fullest. */
  readonly peaks?: Uint8Array;
}

/**
 * The coloured net's dependencies, and those of queues and timers. A send and a receive that can both happen commute,
 * so they conflict only where more is to be kept. A set is stubborn only if one of its steps holds time still.
 */
export class CompositionDependencies implements Dependencies {
  readonly sets: (readonly number[])[];
  readonly conflicts: number[][];
  readonly enablers: number[][];
  private readonly coloured: ColouredDependencies;
  private readonly nothing: number;
  /** The sets of the senders per message, and of the receivers per queue. */
  private readonly posting: number[];
  private readonly taking: number[];

  constructor(
    private readonly composition: Composition,
    private readonly system: CompositionSystem,
    { misses, peaks }: Keeping,
  ) {
    const { duties, messages } = composition;
    const { usedBy, communication } = system.queues;
    const { sets, conflicts, enablers } = (this.coloured = new ColouredDependencies(
      system.coloured,
      peaks !== undefined && composition.flows !== undefined,
    ));
    [this.sets, this.conflicts, this.enablers] = [sets, conflicts, enablers];
    const [posters, takers] = [lists(messages.length), lists(messages.length)];
    duties.forEach(({ sends, receives }, transition) => {
      if (sends !== undefined) posters[sends].push(transition);
      if (receives !== undefined) takers[receives].push(transition);
    });
    const setOf = (members: number[]): number => sets.push(members) - 1;
    const perQueue = (users: number[][]): number[] =>
      communication.queues.map((queue) => setOf(unique(queue.messages.flatMap((message) => users[message]))));
    this.nothing = setOf([]);
    this.posting = posters.map(setOf);
    this.taking = perQueue(takers);
    const [filling, takingOne] = [perQueue(posters), takers.map(setOf)];
    const carrying = posters.map((list) => list.some((transition) => duties[transition].carries));
    const peaking = filling.map((set) => sets[set].some((transition) => peaks?.[transition]));

    const isSequential =
      composition.language === "bpmn" ? [] : sequentialParties(composition, system.coloured.control.structure);
    const users = new Map<number, number>();
    const soleUser = (set: number): number =>
      cached(users, set, () => {
        const parties = unique(sets[set].map((transition) => duties[transition].party));
        return parties.length === 1 ? parties[0] : -1;
      });
    duties.forEach(({ sends, receives, party }, transition) => {
      const used = usedBy[transition];
      if (used < 0) return;
      const { bound, ordered } = communication.queues[used];
      /** A party that runs in sequence takes no other step before this one or its rival, which conflict anyway. */
      const conflictWith = (set: number): void => {
        if (soleUser(set) !== party || !isSequential[party]) conflicts[transition].push(set);
      };
      enablers[transition].push(this.taking[used]);
      if (sends !== undefined) {
        if (ordered || bound < Infinity) conflictWith(filling[used]);
        return;
      }
      enablers[transition].push(this.posting[receives!]);
      conflictWith(ordered && misses ? this.taking[used] : takingOne[receives!]);
      if (bound < Infinity ? misses : peaking[used]) conflictWith(filling[used]);
      else if (carrying[receives!] && (misses || !ordered)) conflictWith(this.posting[receives!]);
    });
  }

  blockers(transition: number, into: number[]): number {
    const { queues, coloured, clocks, marking, values } = this.system;
    const span = clocks.spanOf(transition);
    // No time goes by while the set waits, so a timer that cannot ring now will not.
    if (span !== undefined && (span.least > 0 || this.system.running.includes(transition)))
      return one(this.nothing, into);
    const used = queues.usedBy[transition];
    if (used < 0 || !isEnabled(coloured.control.structure.rules[transition], marking)) {
      return this.coloured.blockers(transition, into);
    }
    const { receives } = this.composition.duties[transition];
    const letters = queues.lettersIn(used, values);
    if (receives !== undefined && !letters.some((letter) => queues.messageOf(letter) === receives)) {
      return one(this.posting[receives], into);
    }
    return one(this.taking[used], into);
  }
}

/** Per party, whether it only ever has one token. */
function sequentialParties({ parties, duties, net }: Composition, { rules }: Structure): boolean[] {
  const { places } = net.skeleton;
  const result = parties.map((party) => sumOf(party.places, (place) => places[place].tokens) === 1);
  rules.forEach(({ inputs, outputs }, transition) => {
    const isMove = inputs.length === 1 && outputs.length <= 1 && outputs.every(({ tokens }) => tokens === 1);
    if (!isMove) result[duties[transition].party] = false;
  });
  return result;
}

function one(set: number, into: number[]): number {
  into[0] = set;
  return 1;
}
