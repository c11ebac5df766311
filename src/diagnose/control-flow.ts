import { lists } from "../core/arrays.js";
import { graphOf, strongComponents } from "../core/components.js";
import type { ColouredSystem } from "../net/coloured/coloured-system.js";
import type { Structure } from "../net/structure.js";
import type { Step } from "./subject.js";

/** Regions may hold this many nodes in all. Further decisions get none, which costs time but changes no result. */
const MOST_REGION_NODES = 4_000_000;

/**
 * The shape of a process's net. A decision is named by its place. Its region is what lies between it and the place
 * where all its branches have met, if nothing else enters there. Outside, only what the region writes can tell how
 * the decision went. A decision without a region may bear on anything.
 */
export interface ControlFlow {
  /** Per branch transition, its decision if that has a region; else -1. */
  readonly decisionOf: Int32Array;
  /** Per branch transition, the place where its region ends; else -1. */
  readonly joinOf: Int32Array;
  /** Per transition, the decisions in whose regions it lies. */
  readonly governors: readonly (readonly number[])[];
  /** Per branch transition, the variables that the other branch may write: those of the φ-functions at the join. */
  readonly bypassed: readonly (readonly number[])[];
  /** Per transition, a number for the loop of which it ends a round, or -1. */
  readonly closes: Int32Array;
  readonly hasLoops: boolean;
  /** Flags the transitions that the environment may pick at will. */
  readonly free: Uint8Array;
  /** Flags the branches that lead to an end at least as soon as their twins. */
  readonly shortest: Uint8Array;
}

export function controlFlowOf(system: ColouredSystem, steps: readonly Step[]): ControlFlow {
  const { structure } = system.control;
  const { net, rules, consumers } = structure;
  const count = rules.length;
  // The nodes are the transitions, then the places, then one exit behind all ends.
  const exit = count + consumers.length;
  const next = [...rules.map(({ outputs }) => outputs.map(({ place }) => count + place)), ...consumers].map(
    (nodes): readonly number[] => (nodes.length === 0 ? [exit] : nodes),
  );
  next.push([]);
  const previous = lists(exit + 1);
  next.forEach((nodes, node) => nodes.forEach((later) => previous[later].push(node)));
  const sources = net.places.flatMap(({ tokens }, place) => (tokens > 0 ? [count + place] : []));
  const { of, finished } = strongComponents(graphOf(next), sources);
  const leadsBack = (from: number, to: number): boolean => of[from] === of[to] && finished[to] > finished[from];
  const distance = distancesFrom(exit, previous);
  const meeting = postDominators(exit, next, previous);

  const decisionOf = new Int32Array(count).fill(-1);
  const joinOf = decisionOf.slice();
  const closes = new Int32Array(count);
  const [free, shortest] = [new Uint8Array(count), new Uint8Array(count)];
  const governors = lists(count);
  const bypassed = lists(count);
  let room = MOST_REGION_NODES;
  for (let transition = 0; transition < count; transition++) {
    const isReentered = previous[transition].some((place) => leadsBack(place, transition));
    closes[transition] =
      next[transition].find((place) => leadsBack(transition, place)) ?? (isReentered ? transition : -1);
    const { inputs } = rules[transition];
    if (steps[transition].kind !== "branch") {
      free[transition] = Number(inputs.length === 0 || inputs.some(({ place }) => consumers[place].length > 1));
    }
  }
  consumers.forEach((twins, place) => {
    if (twins.length !== 2 || twins.some((twin) => steps[twin].kind !== "branch")) return;
    twins.forEach((twin, side) => (shortest[twin] = Number(distance[twin] <= distance[twins[1 - side]])));
    // All paths from a loop's decision pass the branch that leaves it.
    const nearest = meeting[count + place];
    const join = twins.includes(nearest) ? meeting[nearest] : nearest;
    if (join < count || join === exit || room <= 0) return;
    const sides = twins.map((twin) => reachedFrom(twin, next, join));
    const region = new Set([...sides[0], ...sides[1]]);
    room -= region.size;
    if (!isClosed(structure, region, count + place, previous)) return;
    const isLoop = region.has(count + place);
    for (const node of region) if (node < count && (isLoop || !twins.includes(node))) governors[node].push(place);
    twins.forEach((twin, side) => {
      const written = new Set<number>();
      for (const node of sides[1 - side])
        if (node < count) for (const output of steps[node].outputs) written.add(output);
      decisionOf[twin] = place;
      joinOf[twin] = join - count;
      bypassed[twin] = [...written];
    });
  });
  return {
    decisionOf,
    joinOf,
    governors,
    bypassed,
    closes,
    hasLoops: closes.some((loop) => loop >= 0),
    free,
    shortest,
  };
}

function isClosed(structure: Structure, region: Set<number>, entry: number, previous: readonly number[][]): boolean {
  const { net, rules, monotone } = structure;
  for (const node of region) {
    if (node === entry) continue;
    if (previous[node].some((earlier) => earlier !== entry && !region.has(earlier))) return false;
    const place = node - rules.length;
    if (place >= 0 && (net.places[place].tokens > 0 || !monotone[place])) return false;
    if (place < 0 && (rules[node].limits.length > 0 || rules[node].changes.some(({ resets }) => resets))) return false;
  }
  return true;
}

function reachedFrom(first: number, next: readonly (readonly number[])[], stop: number): Set<number> {
  const reached = new Set([first]);
  for (const node of reached) for (const later of next[node]) if (later !== stop) reached.add(later);
  return reached;
}

function distancesFrom(root: number, next: readonly number[][]): Int32Array {
  const distance = new Int32Array(next.length).fill(next.length);
  const queue = [root];
  distance[root] = 0;
  for (const node of queue) {
    for (const later of next[node]) {
      if (distance[later] < next.length) continue;
      distance[later] = distance[node] + 1;
      queue.push(later);
    }
  }
  return distance;
}

/** Per node, the nearest node on all its paths to the exit, or -1; by the method of Cooper, Harvey and Kennedy. */
function postDominators(exit: number, next: readonly (readonly number[])[], previous: number[][]): Int32Array {
  const { of, finished } = strongComponents(graphOf(previous), [exit]);
  const order = new Int32Array(finished[exit]);
  for (let node = 0; node < exit; node++) if (of[node] >= 0) order[order.length - 1 - finished[node]] = node;
  const nearest = new Int32Array(exit + 1).fill(-1);
  nearest[exit] = exit;
  for (let changed = true; changed;) {
    changed = false;
    for (const node of order) {
      let common = -1;
      for (let other of next[node]) {
        if (nearest[other] < 0) continue;
        if (common < 0) common = other;
        while (common !== other) {
          if (finished[common] < finished[other]) common = nearest[common];
          else other = nearest[other];
        }
      }
      changed ||= nearest[node] !== common;
      nearest[node] = common;
    }
  }
  return nearest;
}
