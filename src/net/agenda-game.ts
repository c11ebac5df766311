import { lists } from "../core/arrays.js";
import { Heap } from "../core/heap.js";
import type { Random } from "../core/random.js";
import type { Marking } from "./net.js";
import { fire, tokensAfter, type Structure } from "./structure.js";

/** The turn of a transition that has just become enabled; lower is sooner. `now` is that of the last one fired. */
export type Turn = (transition: number, now: number) => number;

interface Offer {
  readonly transition: number;
  readonly turn: number;
  readonly lastFired: number;
  readonly stamp: number;
}

/** An input or a limit of a transition, as its place sees it. */
interface Demand {
  readonly transition: number;
  readonly tokens: number;
  readonly isLimit: boolean;
}

const RANDOM_STEPS = 2 ** 30;
const knownDemands = new WeakMap<Structure, Demand[][]>();

/** A wait without memory. With turns that are drawn so, each enabled transition is next in proportion to its rate. */
export function randomWait(random: Random, rate = 1): number {
  return -Math.log((random.below(RANDOM_STEPS) + 1) / RANDOM_STEPS) / rate;
}

/**
 * One run of a net, in which a step costs what it changes, however many tokens lie elsewhere.
 * Of enabled transitions with one turn, that which has not fired for longest comes first, then the lowest.
 */
export class AgendaGame {
  readonly path: number[] = [];
  private readonly demands: Demand[][];
  /** Per transition, how many of its demands the marking does not meet. */
  private readonly unmet: Int32Array;
  /** Per transition, the stamp of its only offer that counts. */
  private readonly stamps: Int32Array;
  private readonly lastFired: Int32Array;
  /** Transitions that get their turn when the next one is asked for. */
  private readonly fresh = new Set<number>();
  private readonly agenda = new Heap<Offer>(
    (a, b) => a.turn - b.turn || a.lastFired - b.lastFired || a.transition - b.transition,
  );
  private now = 0;

  /** @param marking Is changed in place. */
  constructor(
    private readonly structure: Structure,
    readonly marking: Marking,
    private readonly turnOf: Turn,
  ) {
    const { length } = structure.rules;
    this.demands = demandsOf(structure);
    [this.unmet, this.stamps, this.lastFired] = [0, 1, 2].map(() => new Int32Array(length));
    this.demands.forEach((demands, place) => {
      for (const demand of demands) if (!isMet(demand, marking[place])) this.unmet[demand.transition]++;
    });
    for (let transition = 0; transition < length; transition++) this.offer(transition);
  }

  /** The enabled transition whose turn it is. */
  next(): number | undefined {
    const { agenda, stamps, fresh } = this;
    for (const transition of fresh) {
      if (this.unmet[transition] > 0) continue;
      const turn = this.turnOf(transition, this.now);
      agenda.push({ transition, turn, lastFired: this.lastFired[transition], stamp: ++stamps[transition] });
    }
    fresh.clear();
    for (let offer; (offer = agenda.peek()); agenda.pop()) {
      if (offer.stamp !== stamps[offer.transition] || this.unmet[offer.transition] > 0) continue;
      if (offer.turn < Infinity) this.now = offer.turn;
      return offer.transition;
    }
    return undefined;
  }

  /** Passes over a transition until it is offered or enabled again. */
  setAside(transition: number): void {
    this.stamps[transition]++;
  }

  /** Gives a transition a new turn, if it is enabled. */
  offer(transition: number): void {
    if (this.unmet[transition] === 0) this.fresh.add(transition);
  }

  /** It and those that share its first input get a new turn. */
  fire(transition: number): void {
    const { structure, marking, unmet } = this;
    const { inputs, changes } = structure.rules[transition];
    for (const change of changes) {
      const [before, after] = [marking[change.place], tokensAfter(change, marking)];
      if (before === after) continue;
      for (const demand of this.demands[change.place]) {
        const gain = Number(isMet(demand, after)) - Number(isMet(demand, before));
        unmet[demand.transition] -= gain;
        if (gain > 0) this.offer(demand.transition);
      }
    }
    fire(structure, transition, marking);
    this.lastFired[transition] = this.path.push(transition);
    this.offer(transition);
    if (inputs.length > 0) for (const rival of structure.consumers[inputs[0].place]) this.offer(rival);
  }
}

function isMet({ tokens, isLimit }: Demand, held: number): boolean {
  return held >= tokens !== isLimit;
}

function demandsOf(structure: Structure): Demand[][] {
  const known = knownDemands.get(structure);
  if (known) return known;
  const demands = lists<Demand>(structure.consumers.length);
  structure.rules.forEach(({ inputs, limits }, transition) => {
    for (const { place, tokens } of inputs) demands[place].push({ transition, tokens, isLimit: false });
    for (const { place, tokens } of limits) demands[place].push({ transition, tokens, isLimit: true });
  });
  knownDemands.set(structure, demands);
  return demands;
}
