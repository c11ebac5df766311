import type { Ground } from "./behaviour.js";
import type { Detour } from "./detours.js";
import type { Subject } from "./subject.js";

/** Decisions that need not count, and who is told what the other ways through them rest on. */
export interface Exchanges {
  readonly detours: ReadonlyMap<number, readonly Detour[]>;
  readonly onGround: (ground: Ground) => void;
}

/**
 * Flags the steps of a path that bring about its steps `seeds` with the values that they read: those that wrote them,
 * the decisions that led to these steps, and the decisions that passed by another writer. However the other steps
 * answer, a run still comes there with those values, or fails to end.
 */
export function relevantSteps(
  subject: Subject,
  transitions: readonly number[],
  seeds: readonly number[],
  exchanges?: Exchanges,
): Uint8Array {
  const { steps, system } = subject;
  const { decisionOf, governors, bypassed } = subject.flow;
  const relevant = new Uint8Array(transitions.length);
  const needed = new Uint8Array(system.values.length);
  const wanted = new Set<number>();
  const isNeeded = (variable: number): boolean => needed[variable] === 1;
  for (const seed of seeds) relevant[seed] = 1;
  for (let index = seeds.at(-1) ?? -1; index >= 0; index--) {
    const detour = exchanges?.detours
      .get(index)
      ?.findLast(
        ({ start, differing }) => !differing.some(isNeeded) && !relevant.subarray(start, index + 1).includes(1),
      );
    if (detour !== undefined) {
      const mattering = passBack(subject, detour, needed, exchanges!.onGround);
      for (; index > detour.start; index--) relevant[index] = Number(mattering.has(transitions[index]));
      if (mattering.size > 0) for (const decision of governors[transitions[index]]) wanted.add(decision);
      continue;
    }
    const transition = transitions[index];
    const { kind, outputs } = steps[transition];
    let matters = relevant[index] === 1 || outputs.some(isNeeded);
    if (kind === "branch") {
      const decision = decisionOf[transition];
      matters = wanted.delete(decision) || matters || decision < 0 || bypassed[transition].some(isNeeded);
    }
    if (!matters) continue;
    relevant[index] = 1;
    for (const variable of outputs) needed[variable] = 0;
    for (const variable of system.net.inscriptions[transition].reads) needed[variable] = 1;
    for (const decision of governors[transition]) wanted.add(decision);
  }
  return relevant;
}

/** Turns what is needed after a detour into what any of its ways needs before it, and returns the steps that matter. */
function passBack(
  { steps, system }: Subject,
  { ways }: Detour,
  needed: Uint8Array,
  onGround: Exchanges["onGround"],
): Set<number> {
  const mattering = new Set<number>();
  const changes = ways.map((way) => {
    const changed = new Map<number, number>();
    for (const { transition, ground } of way.toReversed()) {
      const { outputs } = steps[transition];
      if (!outputs.some((variable) => changed.get(variable) ?? needed[variable])) continue;
      for (const variable of outputs) changed.set(variable, 0);
      for (const variable of system.net.inscriptions[transition].reads) changed.set(variable, 1);
      onGround(ground);
      mattering.add(transition);
    }
    return changed;
  });
  const touched = new Set(changes.flatMap((changed) => [...changed.keys()]));
  for (const variable of touched)
    needed[variable] = Number(changes.some((changed) => changed.get(variable) ?? needed[variable]));
  return mattering;
}
