import type { BpmnEdit } from "../formats/bpmn/edit.js";
import type { Net } from "../net/net.js";

/** One change to a net, by ids. An `input` arc leads from its place to its transition, an `output` arc back. */
export type Edit =
  | {
      readonly action: "add-arc" | "remove-arc";
      readonly kind: "input" | "output";
      readonly place: string;
      readonly transition: string;
    }
  | { readonly action: "add-place" | "add-transition" | "remove-place"; readonly id: string };

/** A small change that was checked: the finding is gone, and no other fault has come in. */
export interface Repair {
  readonly description: string;
  /** The whole model is sound after it. Otherwise some of the other findings remain. */
  readonly sound: boolean;
  /** The change itself, to be made in this order. */
  readonly edits: readonly (Edit | BpmnEdit)[];
}

/** The nodes keep their indices, so a removed place stays behind without arcs, and new ones come last. */
export function applyEdits(net: Net, edits: readonly Edit[]): Net {
  const [places, transitions] = [[...net.places], [...net.transitions]];
  let arcs = [...net.arcs];
  const indexOf = (nodes: readonly { id: string }[], id: string): number => nodes.findIndex((node) => node.id === id);
  for (const edit of edits) {
    if ("kind" in edit) {
      const { kind } = edit;
      const [place, transition] = [indexOf(places, edit.place), indexOf(transitions, edit.transition)];
      if (edit.action === "add-arc") arcs.push({ kind, place, transition, weight: 1 });
      else arcs = arcs.filter((arc) => arc.place !== place || arc.transition !== transition || arc.kind !== kind);
    } else if (edit.action === "remove-place") {
      const gone = indexOf(places, edit.id);
      arcs = arcs.filter(({ place }) => place !== gone);
    } else {
      const node = { id: edit.id, origin: { id: edit.id } };
      if (edit.action === "add-place") places.push({ ...node, tokens: 0 });
      else transitions.push(node);
    }
  }
  const finalMarkings = net.finalMarkings.map((final) => {
    const longer = new Float64Array(places.length);
    longer.set(final);
    return longer;
  });
  return { ...net, places, transitions, arcs, finalMarkings };
}
