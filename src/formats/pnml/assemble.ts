import { cached } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { Arc, Net, Place, Transition } from "../../net/net.js";
import { errorAtNode } from "../node-error.js";
import type { Dialect, DraftArc, DraftNet, DraftNode } from "./draft.js";
import { representative } from "./join.js";
import type { Editable } from "./labels.js";

/** An XOR transition becomes one transition for each pair of an input and an output. */
const MAX_XOR_PAIRS = 10_000;

export interface Assembly extends Pick<Net, "places" | "transitions" | "arcs"> {
  /** By transition index. */
  readonly drafts: readonly DraftNode[];
  /** In a coloured net, by arc index. */
  readonly arcDrafts?: readonly DraftArc[];
}

/** Numbers the nodes of the joined parts and resolves their arcs. */
export function assemble(parts: readonly DraftNet[], dialect: Dialect): Assembly {
  const places: Place[] = [];
  const transitions: Transition[] = [];
  const drafts: DraftNode[] = [];
  const taken = parts.length > 1 ? new Set<string>() : undefined;
  for (const part of parts) {
    for (const node of part.nodes.values()) {
      if (node.same || node.replaced) continue;
      const { origin, tokens, capacity } = node;
      while (taken?.has(origin.id))
        origin.id = `${(part.outer ? part.element.parent! : part.element).attributes.id}.${origin.id}`;
      taken?.add(origin.id);
      const { id } = origin;
      if (node.kind === "place") {
        node.index = places.push(capacity ? { id, origin, tokens, capacity } : { id, origin, tokens }) - 1;
      } else {
        const silent = node.silent || (dialect.logEvents && !node.logged);
        node.index = transitions.push(silent ? { id, origin, silent } : { id, origin }) - 1;
        drafts.push(node);
      }
    }
  }
  const arcs: Arc[] = [];
  const arcDrafts = dialect.symmetric ? [] : undefined;
  for (const part of parts) addArcs(part, transitions.length, arcs, arcDrafts);
  if (arcDrafts) return { places, transitions, arcs, drafts, arcDrafts };
  const assembly = { places, transitions, arcs, drafts };
  return drafts.some((draft) => draft.exclusive) ? splitExclusive(assembly) : assembly;
}

export function arcError({ id, source, target, line, column }: DraftArc, fault: string): InputError {
  const message = `The arc ${id ? `"${id}" ` : ""}from "${source}" to "${target}" ${fault}`;
  return new InputError(message, { line, column, element: id ?? `${source} → ${target}` });
}

function endOf(arc: DraftArc, id: string, { nodes }: DraftNet): DraftNode {
  const node = nodes.get(id);
  if (!node) throw arcError(arc, `dangles: there is no place or transition "${id}".${didYouMean(id, nodes.keys())}`);
  return representative(node);
}

function addArcs(part: DraftNet, transitions: number, arcs: Arc[], arcDrafts?: DraftArc[]): void {
  const byEnds = new Map<number, DraftArc>();
  for (const draft of part.arcs) {
    const source = endOf(draft, draft.source, part);
    const target = endOf(draft, draft.target, part);
    if (source.kind === target.kind) throw arcError(draft, `joins two ${source.kind}s.`);
    if (source.replaced || target.replaced) continue;
    const fromPlace = source.kind === "place";
    const place = (fromPlace ? source : target).index;
    const transition = (fromPlace ? target : source).index;
    // Editors reuse an arc's id for other arcs, which does no harm. Between the same nodes it leaves the weight in doubt.
    const ends = (place * transitions + transition) * 2 + Number(fromPlace);
    const twin = byEnds.get(ends);
    if (twin?.id !== undefined && twin.id === draft.id && twin.kind === draft.kind) {
      throw arcError(draft, `repeats the id and both ends of the arc in line ${twin.line}.`);
    }
    byEnds.set(ends, draft);
    const { weight, bends } = draft;
    const kind = draft.kind === "normal" || draft.kind === "read" ? (fromPlace ? "input" : "output") : draft.kind;
    const arc: Editable<Arc> = { kind, place, transition, weight };
    if (bends) arc.bends = fromPlace || kind === "output" ? bends : bends.toReversed();
    arcs.push(arc);
    if (draft.kind === "read") arcs.push({ kind: fromPlace ? "output" : "input", place, transition, weight });
    if (arcDrafts) while (arcDrafts.length < arcs.length) arcDrafts.push(draft);
  }
}

function splitExclusive(whole: Assembly): Assembly {
  const arcsOf = new Map<number, Arc[]>();
  for (const arc of whole.arcs) cached(arcsOf, arc.transition, () => []).push(arc);
  const split = { places: whole.places, transitions: [] as Transition[], arcs: [] as Arc[], drafts: [] as DraftNode[] };
  const taken = new Set(whole.transitions.map(({ id }) => id));
  whole.transitions.forEach((transition, index) => {
    const draft = whole.drafts[index];
    const own = arcsOf.get(index) ?? [];
    const choices = (kind: Arc["kind"]): Arc[][] => {
      const ofKind = own.filter((arc) => arc.kind === kind);
      return draft.exclusive && ofKind.length > 0 ? ofKind.map((arc) => [arc]) : [ofKind];
    };
    const [inputs, outputs] = [choices("input"), choices("output")];
    const pairs = inputs.length * outputs.length;
    if (pairs > MAX_XOR_PAIRS) throw errorAtNode(draft.origin, `"${transition.id}" has too many ways through it.`);
    const others = own.filter(({ kind }) => kind === "inhibitor" || kind === "reset");
    inputs
      .flatMap((input) => outputs.map((output) => [...input, ...output, ...others]))
      .forEach((arcs, pair) => {
        let id = pairs > 1 ? `${transition.id}_op_${pair + 1}` : transition.id;
        while (pairs > 1 && taken.has(id)) id += "_";
        for (const arc of arcs) split.arcs.push({ ...arc, transition: split.transitions.length });
        split.transitions.push({ ...transition, id });
        split.drafts.push(draft);
      });
  });
  return split;
}
