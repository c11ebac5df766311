import type { Subject } from "./subject.js";

/**
 * Flags the steps of a path that bring about its steps `seeds` with the values that they read: those that wrote them,
 * the decisions that led to these steps, and the decisions that passed by another writer. However the other steps
 * answer, a run still comes there with those values, or fails to end.
 */
export function relevantSteps(subject: Subject, transitions: readonly number[], seeds: readonly number[]): Uint8Array {
  const { steps, system } = subject;
  const { decisionOf, governors, bypassed } = subject.flow;
  const relevant = new Uint8Array(transitions.length);
  const needed = new Uint8Array(system.values.length);
  const wanted = new Set<number>();
  const isNeeded = (variable: number): boolean => needed[variable] === 1;
  for (const seed of seeds) relevant[seed] = 1;
  for (let index = seeds.at(-1) ?? -1; index >= 0; index--) {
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
