import { graphOf, strongComponents } from "../core/components.js";
import type { Structure } from "./structure.js";

/** Flags per place and per transition. */
export interface Region {
  readonly places: Uint8Array;
  readonly transitions: Uint8Array;
}

/** The nodes to which input and output arcs lead from `places`, or from which they lead there. */
export function region(
  structure: Structure,
  places: readonly number[],
  direction: "downstream" | "upstream",
  passes: (transition: number) => boolean = () => true,
): Region {
  const neighbours = direction === "downstream" ? structure.consumers : structure.producers;
  const side = direction === "downstream" ? "outputs" : "inputs";
  const found = { places: new Uint8Array(neighbours.length), transitions: new Uint8Array(structure.rules.length) };
  const queue = [...places];
  for (const place of queue) {
    if (found.places[place]) continue;
    found.places[place] = 1;
    for (const transition of neighbours[place]) {
      if (found.transitions[transition]) continue;
      found.transitions[transition] = 1;
      if (passes(transition)) for (const next of structure.rules[transition][side]) queue.push(next.place);
    }
  }
  return found;
}

/** Whether input and output arcs lead from some place back to it. */
export function hasCycle({ rules, consumers }: Structure): boolean {
  const fromTransitions = rules.map(({ outputs }) => outputs.map(({ place }) => rules.length + place));
  const successors = [...fromTransitions, ...consumers];
  return strongComponents(graphOf(successors), successors.keys()).count < successors.length;
}
