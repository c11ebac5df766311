import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { counted, listed, quoted } from "../../core/wording.js";
import { BYTES_PER_NET_PART } from "../count.js";
import { DATA_IGNORED, type Model, type NetData, type ReadOptions } from "../model.js";
import { child, errorAt, requiredAttribute, type XmlElement } from "../xml/element.js";
import { readXml } from "../xml/reader.js";
import { finalMarkings, markInitially, netData } from "./annexes.js";
import { assemble } from "./assemble.js";
import { Dialect, type DraftNet, type DraftNode } from "./draft.js";
import { readArcs, readNode, readPlace, readTransition } from "./elements.js";
import { joinReferences, joinShared, joinSubprocess } from "./join.js";
import { labelOf, unsupported } from "./labels.js";
import { arrangePages } from "./pages.js";

const COLOURED_TYPE = /symmetricnet|highlevel|hlpn|hlcore/i;

/** Reads PNML in any dialect, and unfolds a coloured net. Plain nodes and arcs are taken as they stream by. */
export async function readPnml(text: string, budget: Budget, options: ReadOptions = {}): Promise<Model> {
  const collector = new Collector(budget);
  const root = await readXml(text, budget, {
    open: (element) => collector.open(element),
    take: (element) => collector.take(element),
  });
  const { nets, dialect } = collector;
  if (nets.length === 0) throw errorAt(root, `This <${root.name}> holds no <net>.`);
  nets.forEach(joinReferences);
  const tops = chooseNets(nets, options.net);
  joinShared(root, tops);
  const parts = new Set(tops);
  for (const net of nets) {
    if (!net.outer || !parts.has(net.outer)) continue;
    joinSubprocess(net, net.outer);
    parts.add(net);
  }
  arrangePages([...parts], dialect.toCentre);
  markInitially(tops[0]);
  const assembly = assemble([...parts], dialect);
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

class Collector {
  readonly nets: DraftNet[] = [];
  readonly dialect = new Dialect();
  private net: DraftNet | undefined;
  /** The innermost open `<net>` or `<page>`. Only its children are nodes: a `<place>` elsewhere is not one. */
  private page: XmlElement | undefined;
  private objects = 0;

  constructor(private readonly budget: Budget) {}

  open(element: XmlElement): void {
    const { name, parent } = element;
    if (name === "net" && (this.page ? parent === this.page : parent?.name !== "toolspecific")) {
      if (element.attributes.type?.endsWith("/yawl")) throw unsupported(element, "YAWL conditions and tasks");
      if (COLOURED_TYPE.test(element.attributes.type ?? "")) this.dialect.symmetric = true;
      this.net = { element, outer: this.net, nodes: new Map(), arcs: [] };
      this.nets.push(this.net);
      this.page = element;
    } else if (name === "page" && this.page && parent === this.page) this.page = element;
    else if (parent?.name === "port" && parent.parent?.name === "ports") {
      throw unsupported(element, "ports for messages (an open net in a module)");
    }
  }

  take(element: XmlElement): boolean {
    const { net, dialect } = this;
    if (!net) return false;
    if (element === this.page) {
      if (element === net.element) this.net = net.outer;
      this.page = this.net && element.parent;
      return false;
    }
    if (element.parent !== this.page) return false;
    switch (element.name) {
      case "place":
        this.add(element, readPlace(element, dialect));
        break;
      case "transition":
        this.add(element, readTransition(element, dialect));
        break;
      case "referencePlace":
      case "referenceTransition": {
        const node = readNode(element, element.name === "referencePlace" ? "place" : "transition", dialect);
        this.add(element, { ...node, ref: requiredAttribute(element, "ref") });
        break;
      }
      case "arc":
      case "inputArc":
      case "outputArc":
      case "inhibitorArc":
      case "transportArc":
        readArcs(element, dialect, net.arcs);
        break;
      case "instance":
        throw unsupported(element, "instances of modules (modular PNML)");
      default:
        if (child(element, "place") && element.name !== "toolspecific") {
          throw unsupported(element, `places inside <${element.name}>`);
        }
        return false;
    }
    this.budget.afford(++this.objects * BYTES_PER_NET_PART);
    return !dialect.symmetric;
  }

  private add(element: XmlElement, node: DraftNode): void {
    const { nodes } = this.net!;
    const { id } = node.origin;
    const first = nodes.get(id);
    if (first)
      throw errorAt(element, `The id "${id}" is repeated: the ${first.kind} in line ${first.origin.line} has it too.`);
    nodes.set(id, node);
  }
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
  const filled = tops.filter(({ nodes, arcs }) => nodes.size + arcs.length > 0);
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
