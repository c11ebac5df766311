import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { counted, listed, quoted } from "../../core/wording.js";
import { DATA_IGNORED, type Model, type NetData, type ReadOptions } from "../model.js";
import { errorAt } from "../xml/element.js";
import { readXml } from "../xml/reader.js";
import { finalMarkings, markInitially, netData } from "./annexes.js";
import { assemble } from "./assemble.js";
import { Collector } from "./collector.js";
import type { Dialect, DraftNet } from "./draft.js";
import { joinReferences, joinShared, joinSubprocess } from "./join.js";
import { labelOf } from "./labels.js";
import { arrangePages } from "./pages.js";

/** Reads PNML in any dialect, and unfolds a coloured net. */
export async function readPnml(
  text: string | Iterable<string>,
  budget: Budget,
  options: ReadOptions = {},
): Promise<Model> {
  const collector = new Collector();
  const root = await readXml(text, budget, collector);
  const { nets, dialect } = collector;
  if (nets.length === 0) throw errorAt(root, `This <${root.name}> holds no <net>.`);
  nets.forEach(joinReferences);
  const tops = chooseNets(nets, options.net);
  joinShared(root, tops);
  const parts = new Set(tops);
  for (const net of nets) {
    if (net.outer && parts.has(net.outer) && joinSubprocess(net, net.outer)) parts.add(net);
  }
  arrangePages([...parts], dialect.toCentre);
  markInitially(tops[0]);
  const assembly = assemble([...parts], dialect, budget);
  const { places, transitions, arcs, drafts } = assembly;
  const name = labelOf(tops[0].element, "name");
  const data = netData(tops[0], drafts);
  if (dialect.symmetric) {
    const { readUnfolded } = await import("./symmetric/read.js");
    const net = await readUnfolded(root, [...parts], assembly, budget);
    return { net: { ...(name && { name }), ...net }, notes: notesOn(dialect, data) };
  }
  return {
    net: { ...(name && { name }), places, transitions, arcs, finalMarkings: finalMarkings(tops[0], places.length) },
    notes: notesOn(dialect, data),
    ...(data && { data }),
  };
}

/** The one net to read, or the active components of a TAPAAL file. */
function chooseNets(nets: readonly DraftNet[], wanted: string | undefined): DraftNet[] {
  const tops = nets.filter(({ outer }) => !outer);
  const ids = new Map(tops.map((net, index) => [net, net.element.attributes.id ?? `${index + 1}`]));
  const idOf = (net: DraftNet): string => ids.get(net)!;
  if (wanted !== undefined) {
    const chosen =
      tops.find((net) => idOf(net) === wanted) ?? tops.find((net) => labelOf(net.element, "name") === wanted);
    if (chosen) return [chosen];
    throw new InputError(`The file has no net "${wanted}".${didYouMean(wanted, tops.map(idOf))}`);
  }
  const active = tops.filter(({ element }) => element.attributes.active === "true");
  if (active.length > 0) return active;
  const filled = tops.filter(({ nodes, arcs }) => nodes.length + arcs.length > 0);
  if (filled.length < 2) return [filled[0] ?? tops[0]];
  throw errorAt(
    filled[1].element,
    `The file holds several nets: ${listed(filled.map(idOf).map(quoted))}. Choose one with --net.`,
  );
}

function notesOn(dialect: Dialect, data: NetData | undefined): string[] {
  const notes: string[] = [];
  const guards = data?.transitions.filter(({ guard }) => guard !== undefined).length ?? 0;
  if (guards > 0)
    notes.push(`${DATA_IGNORED}, and with it ${counted(guards, "guard")}: only tokens decide what can happen.`);
  if (dialect.timed) notes.push("Time is ignored: whatever is enabled may happen.");
  if (dialect.priorities.size > 1) notes.push("Priorities are ignored: whatever is enabled may happen.");
  if (dialect.game) notes.push("The players of the game are ignored: any transition may happen.");
  return notes;
}
