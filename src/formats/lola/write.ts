import { indicesWhere } from "../../core/arrays.js";
import { InputError } from "../../core/errors.js";
import { counted, grouped } from "../../core/wording.js";
import type { Net, NetNode } from "../../net/net.js";
import { Groups } from "../groups.js";
import { fittedIds, FreshIds, renamingNotes } from "../ids.js";
import type { Model } from "../model.js";
import { errorAtNode } from "../node-error.js";
import { Written } from "../written.js";
import { NET_KEYWORDS } from "./read.js";

/** LoLA reads a count as a C `int`. */
const MAX_LOLA_COUNT = 2 ** 31 - 1;

/** The ids under which `writeLola` writes these places or transitions. */
export function lolaIds(nodes: readonly NetNode[]): string[] {
  return nodes.every(({ id }) => lolaWord(id) === id) ? nodes.map(({ id }) => id) : fittedIds(nodes, lolaWord);
}

function lolaWord(id: string): string {
  const word = id.replace(/[,;:(){}\s\p{Cc}]|^\/(?=\*)/gu, "_");
  return NET_KEYWORDS.test(word) || /^marking$/i.test(word) ? `${word}_` : word;
}

interface LolaIds {
  readonly places: readonly string[];
  readonly transitions: readonly string[];
  /** For each place with a capacity, a second one that holds the room left in it. */
  readonly rooms: ReadonlyMap<number, string>;
}

/** Writes a net with the same behaviour in LoLA's format, or refuses if there can be none. */
export function writeLola({ net }: Model): Written {
  refuseWhatLolaLacks(net);
  const places = lolaIds(net.places);
  const transitions = lolaIds(net.transitions);
  const notes = renamingNotes("LoLA", [...net.places, ...net.transitions], [...places, ...transitions]);
  const limited = indicesWhere(net.places, ({ capacity }) => capacity !== undefined);
  const fresh = new FreshIds(limited.length > 0 ? places : []);
  const rooms = new Map(limited.map((place) => [place, fresh.like(`${places[place]}_room`)]));
  if (rooms.size > 0) {
    const added = `${counted(rooms.size, "added place")}, such as "${rooms.get(limited[0])}"`;
    notes.push(`LoLA has no capacities; ${added}, will enforce them.`);
  }
  if (net.finalMarkings.length > 0) notes.push("LoLA's format has no final markings, so they are left out.");
  return new Written(function* () {
    yield* headOf(net, { places, transitions, rooms });
    yield* transitionsOf(net, { places, transitions, rooms });
  }, notes);
}

function* headOf(net: Net, { places, rooms }: LolaIds): Generator<string> {
  for (let place = 0; place < places.length; place++) yield `${place === 0 ? "PLACE" : ","}\n  ${places[place]}`;
  for (const room of rooms.values()) yield `,\n  ${room}`;
  const marking: string[] = [];
  net.places.forEach((node, place) => {
    const room = (node.capacity ?? 0) - node.tokens;
    if (node.tokens > 0) marking.push(entry(places[place], node.tokens, node));
    if (room > 0) marking.push(entry(rooms.get(place)!, room, node));
  });
  yield `;\n\nMARKING\n  ${marking.join(",\n  ")};\n`;
}

function* transitionsOf(net: Net, { places, transitions, rooms }: LolaIds): Generator<string> {
  const arcsOf = new Groups(net.arcs.length, transitions.length, (arc) => net.arcs[arc].transition);
  // By place, the summed weights of the transition in hand.
  const [inputs, outputs] = [new Float64Array(places.length), new Float64Array(places.length)];
  for (let transition = 0; transition < transitions.length; transition++) {
    const node = net.transitions[transition];
    const touched: number[] = [];
    arcsOf.forEach(transition, (arc) => {
      const { kind, place, weight } = net.arcs[arc];
      if (inputs[place] + outputs[place] === 0) touched.push(place);
      (kind === "input" ? inputs : outputs)[place] += weight;
    });
    const consume: string[] = [];
    const produce: string[] = [];
    for (const place of touched) {
      const [input, output, room] = [inputs[place], outputs[place], rooms.get(place)];
      inputs[place] = outputs[place] = 0;
      if (input > 0) consume.push(entry(places[place], input, node));
      if (output > 0) produce.push(entry(places[place], output, node));
      if (room && input !== output)
        (output > input ? consume : produce).push(entry(room, Math.abs(output - input), node));
    }
    const head = `TRANSITION ${transitions[transition]}${node.fairness ? ` ${node.fairness.toUpperCase()} FAIR` : ""}`;
    yield `\n${head}\n  CONSUME ${consume.join(", ")};\n  PRODUCE ${produce.join(", ")};\n`;
  }
}

function entry(id: string, count: number, owner: NetNode): string {
  if (count <= MAX_LOLA_COUNT) return `${id}: ${count}`;
  const fault = `needs a count above ${grouped(MAX_LOLA_COUNT)}, which LoLA cannot read`;
  throw errorAtNode(owner.origin, `"${owner.id}" ${fault}.`);
}

function refuseWhatLolaLacks({ places, transitions, arcs }: Net): void {
  if (places.length === 0 || transitions.length === 0) {
    throw new InputError("LoLA's format needs at least one place and one transition.");
  }
  const arc = arcs.find(({ kind }) => kind === "inhibitor" || kind === "reset");
  if (!arc) return;
  const { id, origin } = transitions[arc.transition];
  throw errorAtNode(
    origin,
    `LoLA's format has no ${arc.kind} arcs, such as the one between "${places[arc.place].id}" and "${id}". Convert to PNML instead.`,
  );
}
