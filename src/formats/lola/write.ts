import { cached } from "../../core/arrays.js";
import { InputError } from "../../core/errors.js";
import { counted, grouped } from "../../core/wording.js";
import type { Net, NetNode } from "../../net/net.js";
import { fittedIds, FreshIds, renamingNotes } from "../ids.js";
import type { Model, Written } from "../model.js";
import { errorAtNode } from "../node-error.js";
import { NET_KEYWORDS } from "./read.js";

/** LoLA reads a count as a C `int`. */
const MAX_LOLA_COUNT = 2 ** 31 - 1;

/** The ids under which `writeLola` writes these places or transitions. */
export function lolaIds(nodes: readonly NetNode[]): string[] {
  return fittedIds(nodes, (id) => {
    const word = id.replace(/[,;:(){}\s\p{Cc}]|^\/(?=\*)/gu, "_");
    return NET_KEYWORDS.test(word) || word.toUpperCase() === "MARKING" ? `${word}_` : word;
  });
}

/** Writes a net with the same behaviour in LoLA's format, or refuses if there can be none. */
export function writeLola({ net }: Model): Written {
  refuseWhatLolaLacks(net);
  const places = lolaIds(net.places);
  const transitions = lolaIds(net.transitions);
  const notes = renamingNotes("LoLA", [...net.places, ...net.transitions], [...places, ...transitions]);
  const entry = (id: string, count: number, owner: NetNode): string => {
    if (count <= MAX_LOLA_COUNT) return `${id}: ${count}`;
    throw errorAtNode(
      owner.origin,
      `"${owner.id}" needs a count above ${grouped(MAX_LOLA_COUNT)}, which LoLA cannot read.`,
    );
  };

  // A capacity becomes a second place that holds the room left in the first.
  const fresh = new FreshIds(places);
  const rooms = net.places.map(({ capacity }, place) =>
    capacity === undefined ? "" : fresh.like(`${places[place]}_room`),
  );
  const marking = net.places.flatMap((node, place) => {
    const room = (node.capacity ?? 0) - node.tokens;
    return [
      ...(node.tokens > 0 ? [entry(places[place], node.tokens, node)] : []),
      ...(room > 0 ? [entry(rooms[place], room, node)] : []),
    ];
  });
  const blocks = weightsOf(net).map((weights, transition) => {
    const node = net.transitions[transition];
    const consume: string[] = [];
    const produce: string[] = [];
    for (const [place, { input, output }] of weights) {
      if (input > 0) consume.push(entry(places[place], input, node));
      if (output > 0) produce.push(entry(places[place], output, node));
      if (rooms[place] && input !== output) {
        (output > input ? consume : produce).push(entry(rooms[place], Math.abs(output - input), node));
      }
    }
    const { fairness } = net.transitions[transition];
    return `TRANSITION ${transitions[transition]}${fairness ? ` ${fairness.toUpperCase()} FAIR` : ""}\n  CONSUME ${consume.join(", ")};\n  PRODUCE ${produce.join(", ")};\n`;
  });

  const added = rooms.filter(Boolean);
  if (added.length > 0)
    notes.push(
      `LoLA has no capacities; ${counted(added.length, "added place")}, such as "${added[0]}", will enforce them.`,
    );
  if (net.finalMarkings.length > 0) notes.push("LoLA's format has no final markings, so they are left out.");
  const head = [`PLACE\n  ${[...places, ...added].join(",\n  ")};\n`, `MARKING\n  ${marking.join(",\n  ")};\n`];
  return { content: [...head, ...blocks].join("\n"), notes };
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

/** Per transition and place, the summed weights. */
function weightsOf(net: Net): Map<number, { input: number; output: number }>[] {
  const weights = net.transitions.map(() => new Map<number, { input: number; output: number }>());
  for (const { kind, place, transition, weight } of net.arcs) {
    cached(weights[transition], place, () => ({ input: 0, output: 0 }))[kind as "input" | "output"] += weight;
  }
  return weights;
}
