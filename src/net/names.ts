import { displayName } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import type { Structure } from "./structure.js";

export function placeName({ net }: Structure, place: number): string {
  return displayName(net.places[place].origin);
}

/** A transition's name, with where it leads if it is silent or a rival bears the same name, as in an XOR operator. */
export function transitionName(structure: Structure, transition: number): string {
  const { net, rules } = structure;
  const { origin, silent } = net.transitions[transition];
  const name = displayName(origin);
  const { inputs, outputs } = rules[transition];
  const hasNamesake = inputs.some(({ place }) => sharedNames(structure, place).has(name));
  if (outputs.length === 0 || !(hasNamesake || silent)) return name;
  return `${name} → ${listed(outputs.map(({ place }) => placeName(structure, place)))}`;
}

const FEW_RIVALS = 16;
const knownShared = new WeakMap<readonly number[], ReadonlySet<string>>();
const NO_NAMES: ReadonlySet<string> = new Set();

/** The names that several consumers of the place bear. */
function sharedNames({ net, consumers }: Structure, place: number): ReadonlySet<string> {
  const rivals = consumers[place];
  const known = rivals.length < 2 ? NO_NAMES : knownShared.get(rivals);
  if (known !== undefined) return known;
  const [seen, shared] = [new Set<string>(), new Set<string>()];
  for (const rival of rivals) {
    const name = displayName(net.transitions[rival].origin);
    (seen.has(name) ? shared : seen).add(name);
  }
  if (rivals.length > FEW_RIVALS) knownShared.set(rivals, shared);
  return shared;
}

export function quotedPlaces(structure: Structure, places: readonly number[], conjunction?: string): string {
  return listed([...new Set(places.map((place) => quoted(placeName(structure, place))))], conjunction);
}

export function quotedTransitions(structure: Structure, transitions: readonly number[], conjunction?: string): string {
  return listed([...new Set(transitions.map((index) => quoted(transitionName(structure, index))))], conjunction);
}
