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

/** Flags the transitions that could fire if no token were ever used up and those flagged in `dead` never fired. */
export function possiblyFireable({ net, rules, consumers }: Structure, dead: Uint8Array): Uint8Array {
  const fireable = new Uint8Array(rules.length);
  const marked = new Uint8Array(consumers.length);
  const missing = rules.map((rule) => rule.inputs.length);
  const queue: number[] = [];
  const fire = (transition: number): void => {
    if (missing[transition] > 0 || dead[transition]) return;
    fireable[transition] = 1;
    for (const { place } of rules[transition].outputs) queue.push(place);
  };
  net.places.forEach(({ tokens }, place) => tokens > 0 && queue.push(place));
  rules.forEach((_, transition) => fire(transition));
  for (const place of queue) {
    if (marked[place]) continue;
    marked[place] = 1;
    for (const transition of consumers[place]) {
      missing[transition]--;
      fire(transition);
    }
  }
  return fireable;
}

/** Whether input and output arcs lead from some place back to it. */
export function hasCycle({ rules, consumers }: Structure): boolean {
  const fromTransitions = rules.map(({ outputs }) => outputs.map(({ place }) => rules.length + place));
  const successors = [...fromTransitions, ...consumers];
  return strongComponents(graphOf(successors), successors.keys()).count < successors.length;
}
