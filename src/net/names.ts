import { displayName } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import type { Structure } from "./structure.js";

export function placeName({ net }: Structure, place: number): string {
  return displayName(net.places[place].origin);
}

/** A transition's name, with where it leads if it is silent or a rival bears the same name, as in an XOR operator. */
export function transitionName(structure: Structure, transition: number): string {
  const { net, rules, consumers } = structure;
  const { origin, silent } = net.transitions[transition];
  const name = displayName(origin);
  const { inputs, outputs } = rules[transition];
  const hasNamesake = inputs.some(({ place }) =>
    consumers[place].some((rival) => rival !== transition && displayName(net.transitions[rival].origin) === name),
  );
  if (outputs.length === 0 || !(hasNamesake || silent)) return name;
  return `${name} → ${listed(outputs.map(({ place }) => placeName(structure, place)))}`;
}

export function quotedPlaces(structure: Structure, places: readonly number[], conjunction?: string): string {
  return listed([...new Set(places.map((place) => quoted(placeName(structure, place))))], conjunction);
}

export function quotedTransitions(structure: Structure, transitions: readonly number[], conjunction?: string): string {
  return listed([...new Set(transitions.map((index) => quoted(transitionName(structure, index))))], conjunction);
}
