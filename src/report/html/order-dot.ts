import { directPredecessors } from "../../explain/essential-path.js";
import { dotAttributes } from "../../formats/dot/quote.js";
import { textWidth, wrap } from "./labels.js";
import { badgeWord, type Mark } from "./marks.js";

/** An event of a partial order. Events stand in an order that can happen, and name each other by index. */
export interface OrderNode {
  readonly label: string;
  /** Links it to the elements of the page with the same key. */
  readonly key: string;
  readonly after: readonly number[];
  /** Drawn dashed, and only between events that are both shown. */
  readonly weaklyAfter?: readonly number[];
  readonly mark?: Mark;
  /** In place of the mark's own word. */
  readonly word?: string;
  /** Smaller text below the label. */
  readonly note?: string;
  /** The stage of unfolding at which it appears; 0 by default. */
  readonly stage?: number;
  /** The event with which a cycle that ends here starts again. */
  readonly repeatsFrom?: number;
}

const FONT_SIZE = 13;
const LINE_LENGTH = 26;
/** The style sheet has a rule for each count of note lines up to this one. */
const MOST_NOTE_LINES = 3;

/** The indices of the nodes up to a stage, and for each the positions among them of its direct predecessors. */
export function foldedTo(nodes: readonly OrderNode[], stage: number): { kept: number[]; direct: number[][] } {
  const kept = [...nodes.keys()].filter((index) => (nodes[index].stage ?? 0) <= stage);
  const events = nodes.map(({ after, key }, action) => ({
    action,
    origin: { id: key },
    causes: after,
    weakCauses: [],
    alternatives: [],
  }));
  return { kept, direct: directPredecessors({ events }, kept) };
}

/** The order up to a stage. Node `n7` is the event with index 7. The page and its script both draw from this. */
export function orderDot(nodes: readonly OrderNode[], stage: number): string {
  const { kept, direct } = foldedTo(nodes, stage);
  const isKept = new Set(kept);
  const statements = kept.flatMap((index, position) => {
    const { weaklyAfter = [], repeatsFrom = -1 } = nodes[index];
    return [
      `n${index}${nodeAttributes(nodes[index])}`,
      ...direct[position].map((earlier) => `n${kept[earlier]} -> n${index}`),
      ...weaklyAfter
        .filter((earlier) => isKept.has(earlier))
        .map((earlier) => `n${earlier} -> n${index} [style=dashed]`),
      ...(isKept.has(repeatsFrom)
        ? [`n${index} -> n${repeatsFrom} [constraint=false, style=dashed, label=" again "]`]
        : []),
    ];
  });
  return `digraph {
    graph [bgcolor=transparent, nodesep=0.22, ranksep=0.3, pad=0.1, nslimit=4, mclimit=0.5]
    node [shape=box, style="rounded,filled", fontname=Helvetica, fontsize=${FONT_SIZE}, margin="0.13,0.08", height=0.4]
    edge [arrowsize=0.7, fontname=Helvetica, fontsize=12]
    ${statements.join("\n")} }`;
}

/** What makes a drawn node part of the linked selection. */
export function nodeLinks({ key, mark }: OrderNode): Record<string, string | number | undefined> {
  return { "data-key": key, "data-mark": mark, tabindex: 0, role: "button" };
}

function nodeAttributes({ label, mark, word, note }: OrderNode): string {
  const heading = mark === undefined ? "" : badgeWord({ mark, word });
  const notes = note === undefined ? [] : wrap(note, LINE_LENGTH + 2, MOST_NOTE_LINES);
  const lines = [...(heading === "" ? [] : [heading]), ...wrap(label, LINE_LENGTH, 4), ...notes];
  return dotAttributes({
    label: lines.join("\n"),
    // Graphviz knows the widths of Latin letters only.
    width: Number(((textWidth(lines, FONT_SIZE) + 14) / 72).toFixed(2)),
    class: `${heading === "" ? "plain" : "headed"} notes${notes.length}`,
  });
}
