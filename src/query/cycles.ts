import { predecessors } from "../core/run.js";
import { runOf } from "../net/net-run.js";
import { initialMarking, type Marking } from "../net/net.js";
import { fire, replay, type Structure } from "../net/structure.js";

/** Looking for cycles inside one branch is quadratic, so it ends after this many steps of work. */
const BRANCH_CYCLE_EFFORT = 5_000_000;
/** Building the run again costs about this much more than one look at it. */
const REBUILD_COST = 10;

/** The firing sequence without the stretches that come back to a marking. It ends in the same marking. */
export function withoutCycles(structure: Structure, path: readonly number[], from: Marking): number[] {
  const marking = from.slice();
  const kept: number[] = [];
  const fingerprints = [0];
  const lengthAt = new Map([[0, 0]]);
  let fingerprint = 0;
  for (const transition of path) {
    const { changes } = structure.rules[transition];
    for (const { place } of changes) fingerprint -= fingerprintOf(place, marking[place]);
    fire(structure, transition, marking);
    for (const { place } of changes) fingerprint += fingerprintOf(place, marking[place]);
    kept.push(transition);
    const length = lengthAt.get(fingerprint);
    if (length !== undefined && changesNothing(structure, kept.slice(length))) {
      kept.length = length;
      for (const dropped of fingerprints.splice(length + 1)) lengthAt.delete(dropped);
      lengthAt.set(fingerprint, length);
    } else {
      fingerprints.push(fingerprint);
      lengthAt.set(fingerprint, kept.length);
    }
  }
  return kept;
}

/** With one round of mixing, a token would change the sum in too few ways, and each false match costs a look at the path. */
function fingerprintOf(place: number, tokens: number): number {
  const seed = Math.imul(place + 1, 0x9e3779b1) + tokens;
  const mixed = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b) ^ Math.imul(tokens, 0x27d4eb2f);
  const spread = Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35);
  return (spread ^ (spread >>> 16)) >>> 0;
}

function changesNothing(structure: Structure, stretch: readonly number[]): boolean {
  const gains = new Map<number, number>();
  for (const transition of stretch) {
    for (const { place, tokens, resets } of structure.rules[transition].changes) {
      // What a reset removed is lost, so the start cannot be told from the end.
      if (resets) return false;
      gains.set(place, (gains.get(place) ?? 0) + tokens);
    }
  }
  return [...gains.values()].every((gain) => gain === 0);
}

/**
 * Also cuts the loops that one branch runs while others go on, which never repeat a whole marking:
 * the events from one visit of a place up to the next, if together they change nothing. Starts from the initial marking.
 */
export function withoutBranchCycles(structure: Structure, path: readonly number[]): number[] {
  const from = initialMarking(structure.net);
  let kept = withoutCycles(structure, path, from);
  for (let effort = BRANCH_CYCLE_EFFORT, isCut = true; isCut;) {
    isCut = false;
    const run = runOf(structure, kept);
    for (const deliveries of run.deliveries) {
      for (let index = deliveries.length - 1; index > 0 && !isCut && effort > 0; index--) {
        const first = deliveries[index - 1].consumer ?? kept.length;
        const last = deliveries[index].producer;
        const cycle = new Set(first <= last ? [first] : []);
        for (let event = first + 1; event <= last; event++) {
          if (predecessors(run.events[event]).some((earlier) => cycle.has(earlier))) cycle.add(event);
        }
        const needed = new Set([last]);
        for (let event = last; event >= first; event--) {
          if (!needed.has(event)) cycle.delete(event);
          else for (const earlier of predecessors(run.events[event])) needed.add(earlier);
        }
        effort -= kept.length;
        if (cycle.size === 0) continue;
        const shorter = kept.filter((_, event) => !cycle.has(event));
        isCut = replay(structure, from, shorter)?.every((tokens, place) => tokens === run.marking[place]) ?? false;
        if (isCut) kept = shorter;
      }
    }
    effort -= REBUILD_COST * kept.length;
  }
  return kept;
}
