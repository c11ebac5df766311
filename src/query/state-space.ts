import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { inThreadOrder } from "../net/detours.js";
import type { Net } from "../net/net.js";
import { TooLargeToPack } from "../net/packed-system.js";
import { planPacking } from "../net/packing-plan.js";
import type { Pump } from "../net/pump.js";
import { freeClosedSearches, HelperLost } from "../search/team/team-search.js";
import { sparseCensus, type Census, type SparseCensus, type Tally } from "./census.js";
import { NetSpace } from "./net-space.js";
import { packedCensus, type CensusCrew, type PackedNet } from "./packed-census.js";
import { PumpHunt } from "./pump-hunt.js";

/** `states` is the number of markings found. */
export type StateSpace =
  | { readonly kind: "finite"; readonly states: number; readonly tally: Tally }
  | { readonly kind: "infinite"; readonly states: number; readonly pump: Pump }
  | { readonly kind: "unknown"; readonly states: number; readonly stop: OutOfBudget };

/** A net of up to this many states is done before packing would pay. */
const PROBED_STATES = 1024;
/** The probe ends sooner if it has found this many states for each that it may visit. */
const PROBED_FAN_OUT = 16;
const STATES_A_TURN = 2 ** 15;
/** Packed code reads the whole net in each state. It loses if the net has more arcs than this a marked place or step... */
const ARCS_A_MARKED_PLACE = 400;
/** ...and is too long to be optimised past this many places and arcs. */
const LARGEST_PACKED = 40_000;
/** The search for a pump gets these seconds, and a share of the time once the count has had a head start. */
const HUNT_SECONDS = 0.005;
const HUNT_SHARE = 0.04;
const HEAD_START_SECONDS = 0.25;

export interface CountOptions {
  /** The further threads that a large count may use. */
  readonly crew?: CensusCrew;
  readonly probedStates?: number;
}

/**
 * Counts the reachable markings. It starts on sparse markings, which need no preparation, and starts again on packed
 * ones if the net proves large and suits them. A reduced search for a pump runs alongside, so the count keeps no paths.
 */
export async function stateSpace(net: Net, budget: Budget, options: CountOptions = {}): Promise<StateSpace> {
  let hunt: PumpHunt | undefined;
  let states = 0;

  const finish = async ({ search, tally }: Census): Promise<StateSpace> => {
    try {
      for (;;) {
        const pump = await hunt?.runUntil(HUNT_SECONDS + Math.max(0, budget.seconds - HEAD_START_SECONDS) * HUNT_SHARE);
        if (pump !== undefined) return { kind: "infinite", states: search.size, pump };
        search.heldBeside = hunt?.bytes ?? 0;
        const outcome = await search.run(search.visited + STATES_A_TURN);
        if (outcome === "exhausted") return { kind: "finite", states: search.size, tally: tally() };
      }
    } finally {
      states = Math.max(states, search.size);
    }
  };

  const countPacked = async (recipe: PackedNet, crew?: CensusCrew): Promise<StateSpace> => {
    const census = packedCensus(recipe, budget, crew);
    return finish(census).finally(() => census.search.close());
  };

  const count = async (): Promise<StateSpace> => {
    const space = new NetSpace(net, budget);
    const { structure, initial } = space;
    hunt = new PumpHunt(space);
    const probe = sparseCensus(space.system, budget);
    const isDone = await isExhaustedWithin(probe, options.probedStates ?? PROBED_STATES).finally(
      () => (states = probe.search.size),
    );
    if (isDone) return { kind: "finite", states, tally: probe.tally() };
    if (!suitsPacking(net, probe)) return finish(probe);
    const plan = planPacking(structure, initial, probe.peaks, budget);
    if (plan.bounds.every(Number.isFinite)) hunt = undefined;
    const packed = { rules: inThreadOrder(structure, initial), initial, plan };
    return countPacked(packed, options.crew)
      .catch((error) => (error instanceof HelperLost ? countPacked(packed) : Promise.reject(error)))
      .catch((error) => (error instanceof TooLargeToPack ? finish(probe) : Promise.reject(error)));
  };

  const counted = await withinBudget(count);
  if (!(counted instanceof OutOfBudget)) return counted;
  if (hunt !== undefined && counted.stoppedBy === "memory") freeClosedSearches(budget);
  // If memory or exact counts ran out there is time left, of which the hunt gets as much again as has passed.
  const pump = await hunt?.runUntil(HUNT_SECONDS + budget.seconds);
  return pump === undefined ? { kind: "unknown", states, stop: counted } : { kind: "infinite", states, pump };
}

async function isExhaustedWithin({ search }: Census, limit: number): Promise<boolean> {
  while (search.visited < limit && search.size < limit * PROBED_FAN_OUT) {
    if ((await search.run(Math.min(limit, search.visited * 2 + 4))) === "exhausted") return true;
  }
  return false;
}

function suitsPacking({ places, transitions, arcs }: Net, { search, tally, markedPlaces }: SparseCensus): boolean {
  const size = places.length + transitions.length + arcs.length;
  return (
    size <= LARGEST_PACKED && size <= (ARCS_A_MARKED_PLACE * Math.max(markedPlaces, tally().edges)) / search.visited
  );
}
