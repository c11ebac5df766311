import { indicesWhere } from "../core/arrays.js";
import { displayName } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import { region } from "./flow.js";
import { initialMarking, type Marking, type Net, type NetNode } from "./net.js";
import { compile, type Structure } from "./structure.js";
import { coloursOfPlaces, drawnNodes } from "./symmetric/folding.js";

/** When a run counts as complete. */
export type Completion =
  /** In exactly one of these markings. */
  | { readonly by: "marking"; readonly markings: readonly Marking[] }
  /** With a token or more, all of them on these places. */
  | { readonly by: "ends"; readonly ends: ReadonlySet<number> };

/** The places that arcs enter and leave, or do not. A colour goes by the arcs of its place, even those that skip it. */
function placesWhere({ net, producers, consumers }: Structure, isEntered: boolean, isLeft: boolean): number[] {
  const [filled, emptied] = [coloursOfPlaces(net, "isFilled"), coloursOfPlaces(net, "isEmptied")];
  return indicesWhere(
    producers,
    (entering, place) =>
      (entering.length > 0 || filled[place] === 1) === isEntered &&
      (consumers[place].length > 0 || emptied[place] === 1) === isLeft,
  );
}

/** Places that no arc enters and some arc leaves. */
export function sourcePlaces(structure: Structure): number[] {
  return placesWhere(structure, false, true);
}

/** Places that some arc enters and no arc leaves. A reset arc leaves its place, unless no end would remain. */
export function endPlaces(structure: Structure): number[] {
  const ends = placesWhere(structure, true, false);
  if (ends.every((place) => structure.monotone[place])) return ends;
  const emptied = new Set(structure.net.arcs.flatMap(({ kind, place }) => (kind === "reset" ? [place] : [])));
  const kept = ends.filter((place) => !emptied.has(place));
  return kept.length > 0 ? kept : ends;
}

export function hasTokens(net: Net): boolean {
  return net.places.some(({ tokens }) => tokens > 0);
}

/** A net saved without tokens, with one on each source place. Any other net is returned as it is. */
export function markSources(net: Net): Net {
  if (hasTokens(net)) return net;
  const sources = new Set(sourcePlaces(compile(net)));
  if (sources.size === 0) return net;
  return { ...net, places: net.places.map((place, index) => (sources.has(index) ? { ...place, tokens: 1 } : place)) };
}

/** Whether the net declares a final marking, or has an end place and starts from source places alone. */
export function isProcess(structure: Structure): boolean {
  const { net } = structure;
  if (net.finalMarkings.length > 0) return true;
  const sources = sourcePlaces(structure);
  const unentered = new Set([...sources, ...idlePlaces(structure)]);
  const startsFromSource = hasTokens(net)
    ? sources.length > 0 && net.places.every(({ tokens }, place) => tokens === 0 || unentered.has(place))
    : sources.length === 1;
  return startsFromSource && endPlaces(structure).length > 0;
}

/**
 * The declared final markings, else the end places. A single end place must get a token for each case that starts
 * on a single source, and tokens that start elsewhere than on a source are resources, which must be back.
 */
export function completionOf(structure: Structure): Completion {
  const { net } = structure;
  if (net.finalMarkings.length > 0) return { by: "marking", markings: net.finalMarkings };
  const ends = endPlaces(structure);
  const starts = sourcePlaces(structure).filter((place) => net.places[place].tokens > 0);
  if (ends.length !== 1) return { by: "ends", ends: new Set([...ends, ...idlePlaces(structure)]) };
  const final = initialMarking(net);
  if (starts.length === 0) final.fill(0);
  for (const place of starts) final[place] = 0;
  final[ends[0]] += casesOn(net, starts);
  return { by: "marking", markings: [final] };
}

/** The tokens on a single source, of whatever colours. Several sources start one case together. */
function casesOn(net: Net, starts: readonly number[]): number {
  if (starts.length === 1) return net.places[starts[0]].tokens;
  const source = drawnNodes(net, "places").find(({ members }) => members.includes(starts[0]));
  if (!source || !source.members.includes(starts.at(-1)!)) return 1;
  return starts.reduce((cases, place) => cases + net.places[place].tokens, 0);
}

/** Places without arcs in or out: a token there has nowhere to go, as on an end place. */
function idlePlaces(structure: Structure): number[] {
  return placesWhere(structure, false, false);
}

/** @param marked Its marked places, if they are known. Most markings are then refused without a look at the others. */
export function isFinal(completion: Completion, marking: Marking, marked?: Int32Array): boolean {
  if (marked !== undefined) {
    if (completion.by === "ends") return marked.length > 0 && marked.every((place) => completion.ends.has(place));
    if (!completion.markings.some((final) => marked.every((place) => marking[place] === final[place]))) return false;
  }
  if (completion.by === "marking") {
    return completion.markings.some((final) => final.every((tokens, place) => marking[place] === tokens));
  }
  return (
    marking.some((tokens) => tokens > 0) && marking.every((tokens, place) => tokens === 0 || completion.ends.has(place))
  );
}

/** The final marking that this one holds with tokens to spare, unless it is final itself. */
export function coveredFinal(completion: Completion, marking: Marking): Marking | undefined {
  if (completion.by === "ends" || isFinal(completion, marking)) return undefined;
  return completion.markings.find((final) => final.every((tokens, place) => marking[place] >= tokens));
}

/** What keeps the net from having one source, one end place and every node on a path between them. */
export function workflowObstacles(structure: Structure): string[] {
  const { net, rules } = structure;
  const sources = sourcePlaces(structure);
  const ends = endPlaces(structure);
  const fromSource = region(structure, sources, "downstream");
  const toEnd = region(structure, ends, "upstream");
  const obstacles: string[] = [];
  const note = (text: string, nodes: readonly NetNode[]): void => {
    if (nodes.length > 0) obstacles.push(`${text} ${listed(nodes.map(({ origin }) => quoted(displayName(origin))))}`);
  };
  const places = (passes: (place: number) => boolean): NetNode[] => net.places.filter((_, place) => passes(place));
  const transitions = (passes: (index: number) => boolean): NetNode[] =>
    net.transitions.filter((_, index) => passes(index));
  if (sources.length === 0) obstacles.push("it has no source place (one that no arc enters)");
  if (sources.length > 1)
    note(
      "it has several source places:",
      sources.map((place) => net.places[place]),
    );
  if (ends.length === 0) obstacles.push("it has no end place (one that no arc leaves)");
  note(
    "no arc enters",
    transitions((index) => rules[index].inputs.length === 0),
  );
  note(
    "no arc leaves",
    transitions((index) => rules[index].outputs.length === 0),
  );
  if (sources.length > 0)
    note(
      "no path leads from the start to",
      places((place) => !fromSource.places[place]),
    );
  if (ends.length > 0)
    note(
      "no path leads to an end from",
      places((place) => !toEnd.places[place]),
    );
  note(
    "tokens start on the inner place",
    places((place) => net.places[place].tokens > 0 && structure.producers[place].length > 0),
  );
  return obstacles;
}
