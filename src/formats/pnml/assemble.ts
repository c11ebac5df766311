import { cached } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";
import type { Arc, Net, Place, Transition } from "../../net/net.js";
import { Groups } from "../groups.js";
import { FreshIds } from "../ids.js";
import { errorAtNode } from "../node-error.js";
import type { DraftArc } from "./draft-arcs.js";
import type { Dialect, DraftNet, DraftNode } from "./draft.js";
import { representative } from "./join.js";

/** An XOR transition becomes one transition for each pair of an input and an output. */
const MAX_XOR_PAIRS = 10_000;
const PARTS_PER_CHECK = 4096;

/** An arc as the file has it, with the net whose ids its ends stand for. */
export interface DrawnArc {
  readonly draft: DraftArc;
  readonly part: DraftNet;
}

export interface Assembly extends Pick<Net, "places" | "transitions" | "arcs"> {
  /** By transition index. */
  readonly drafts: readonly DraftNode[];
  /** In a coloured net, by arc index. */
  readonly drawnArcs?: readonly DrawnArc[];
}

/** Numbers the nodes of the joined parts and resolves their arcs. */
export function assemble(parts: readonly DraftNet[], dialect: Dialect, budget: Budget): Assembly {
  const mayClash = parts.length > 1 || dialect.originalIds;
  const assembler = new Assembler(dialect, budget, mayClash ? new FreshIds() : undefined);
  for (const part of parts) assembler.addNodes(part);
  for (const part of parts) assembler.addArcs(part);
  const { places, transitions, arcs, drafts, drawnArcs } = assembler;
  const assembly = { places, transitions, arcs, drafts, drawnArcs };
  return !dialect.symmetric && drafts.some((draft) => draft.exclusive) ? splitExclusive(assembly, budget) : assembly;
}

export function arcError({ draft, part }: DrawnArc, fault: string): InputError {
  const { id, line, column } = draft;
  const [source, target] = [part.table.ids[draft.source], part.table.ids[draft.target]];
  const message = `The arc ${id ? `"${id}" ` : ""}from "${source}" to "${target}" ${fault}`;
  return new InputError(message, { line, column, element: id ?? `${source} → ${target}` });
}

class Assembler {
  readonly places: Place[] = [];
  readonly transitions: Transition[] = [];
  readonly arcs: Arc[] = [];
  readonly drafts: DraftNode[] = [];
  readonly drawnArcs: DrawnArc[] = [];

  /** `ids` is needed only if two nodes may have the same id. */
  constructor(
    private readonly dialect: Dialect,
    private readonly budget: Budget,
    private readonly ids: FreshIds | undefined,
  ) {}

  addNodes(part: DraftNet): void {
    const { places, transitions, ids } = this;
    const partId = (part.outer ? part.element.parent! : part.element).attributes.id ?? "net";
    part.nodes.forEach((node, index) => {
      if ((index + 1) % PARTS_PER_CHECK === 0) this.budget.check();
      if (node.same || node.replaced) return;
      const { origin, tokens, capacity } = node;
      if (node.originalId) origin.id = node.originalId;
      if (ids && !ids.claim(origin.id)) origin.id = ids.like(`${partId}.${origin.id}`);
      const { id } = origin;
      if (node.kind === "place") {
        node.index = places.push(capacity ? { id, origin, tokens, capacity } : { id, origin, tokens }) - 1;
      } else {
        const silent = node.silent || (this.dialect.logEvents && !node.logged);
        node.index = transitions.push(silent ? { id, origin, silent } : { id, origin }) - 1;
        this.drafts.push(node);
      }
    });
  }

  addArcs(part: DraftNet): void {
    for (let index = 0; index < part.arcs.length; index++) {
      if ((index + 1) % PARTS_PER_CHECK === 0) this.budget.check();
      this.addArc(part.arcs.at(index), part);
    }
    refuseTwins(part);
  }

  private addArc(draft: DraftArc, part: DraftNet): void {
    const { arcs, drawnArcs } = this;
    const source = endOf(draft, draft.source, part);
    const target = endOf(draft, draft.target, part);
    if (source.kind === target.kind) throw arcError({ draft, part }, `joins two ${source.kind}s.`);
    if (source.replaced || target.replaced) return;
    const fromPlace = source.kind === "place";
    const place = (fromPlace ? source : target).index;
    const transition = (fromPlace ? target : source).index;
    const { weight } = draft;
    const kind = draft.kind === "normal" || draft.kind === "read" ? (fromPlace ? "input" : "output") : draft.kind;
    const bends = fromPlace || kind === "output" ? draft.bends : draft.bends?.toReversed();
    arcs.push(bends ? { kind, place, transition, weight, bends } : { kind, place, transition, weight });
    if (draft.kind === "read") arcs.push({ kind: fromPlace ? "output" : "input", place, transition, weight });
    if (this.dialect.symmetric) while (drawnArcs.length < arcs.length) drawnArcs.push({ draft, part });
  }
}

function endOf(draft: DraftArc, number: number, part: DraftNet): DraftNode {
  const node = part.nodeAt(number);
  if (node) return representative(node);
  const id = part.table.ids[number];
  throw arcError({ draft, part }, `dangles: there is no place or transition "${id}".${part.suggestion(id)}`);
}

/** Editors reuse an arc's id for other arcs, which does no harm. Between the same nodes it leaves the weight in doubt. */
function refuseTwins(part: DraftNet): void {
  const { arcs, table } = part;
  if (arcs.length < 2) return;
  const nodes = table.ids.length;
  const bySource = new Groups(arcs.length, nodes, (index) => arcs.at(index).source);
  const lastTo = new Int32Array(nodes).fill(-1);
  const compare = (index: number): void => {
    const draft = arcs.at(index);
    const twin = lastTo[draft.target] < 0 ? undefined : arcs.at(lastTo[draft.target]);
    lastTo[draft.target] = index;
    if (twin?.source === draft.source && twin.id !== undefined && twin.id === draft.id && twin.kind === draft.kind) {
      throw arcError({ draft, part }, `repeats the id and both ends of the arc in line ${twin.line}.`);
    }
  };
  for (let source = 0; source < nodes; source++) if (bySource.sizeOf(source) > 1) bySource.forEach(source, compare);
}

function splitExclusive(whole: Assembly, budget: Budget): Assembly {
  const arcsOf = new Map<number, Arc[]>();
  for (const arc of whole.arcs) cached(arcsOf, arc.transition, () => []).push(arc);
  const split = { places: whole.places, transitions: [] as Transition[], arcs: [] as Arc[], drafts: [] as DraftNode[] };
  const fresh = new FreshIds(whole.transitions.map(({ id }) => id));
  whole.transitions.forEach((transition, index) => {
    budget.check();
    const draft = whole.drafts[index];
    const own = arcsOf.get(index) ?? [];
    const choices = (kind: Arc["kind"]): Arc[][] => {
      const ofKind = own.filter((arc) => arc.kind === kind);
      return draft.exclusive && ofKind.length > 0 ? ofKind.map((arc) => [arc]) : [ofKind];
    };
    const [inputs, outputs] = [choices("input"), choices("output")];
    const pairs = inputs.length * outputs.length;
    if (pairs > MAX_XOR_PAIRS) {
      throw errorAtNode(draft.origin, `"${transition.id}" has over ${grouped(MAX_XOR_PAIRS)} ways through it.`);
    }
    const others = own.filter(({ kind }) => kind === "inhibitor" || kind === "reset");
    inputs
      .flatMap((input) => outputs.map((output) => [...input, ...output, ...others]))
      .forEach((arcs, pair) => {
        const id = pairs > 1 ? fresh.like(`${transition.id}_op_${pair + 1}`) : transition.id;
        for (const arc of arcs) split.arcs.push({ ...arc, transition: split.transitions.length });
        split.transitions.push({ ...transition, id });
        split.drafts.push(draft);
      });
  });
  return split;
}
