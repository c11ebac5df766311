import type { Budget } from "../../core/budget.js";
import { grouped } from "../../core/wording.js";
import { pane } from "./board.js";
import { tryLayout } from "./layout.js";
import { badge, selectable } from "./marks.js";
import { abridged, attributes, embedded, Html, markup } from "./markup.js";
import { foldedTo, nodeLinks, orderDot, type OrderNode } from "./order-dot.js";
import { sharedScript } from "./shared-scripts.js";
import { viewer } from "./viewer.js";

export type { OrderNode } from "./order-dot.js";

export interface Order {
  readonly title: string;
  readonly nodes: readonly OrderNode[];
  /** A few words for each stage of unfolding, from 0 on. Stages that add no node are left out. */
  readonly stages?: readonly string[];
}

/** Graphviz takes too long over more events, and in the browser it cannot be stopped. */
const MOST_DRAWN = 500;

/** A pane with a partial order, drawn from the top down. It is a list if it is too large or the budget ends. */
export async function orderPane({ title, nodes, stages = [] }: Order, budget: Budget): Promise<Html> {
  const count = (stage: number): number => nodes.filter((node) => (node.stage ?? 0) <= stage).length;
  const svg = count(0) <= MOST_DRAWN ? await tryLayout(orderDot(nodes, 0), budget, "svg") : undefined;
  if (svg === undefined) return pane(title, orderList(nodes));
  const picture = viewer(linked(svg, nodes), title);
  const offered = [...stages.keys()].filter((stage) => stage === 0 || count(stage) > count(stage - 1));
  const deepest = offered.findLast((stage) => count(stage) <= MOST_DRAWN) ?? 0;
  if (offered.length < 2) return pane(title, markup`<div class="order">${picture}</div>`);

  const buttons = offered.map((stage) => {
    const state =
      stage > deepest
        ? markup` disabled title="Too many steps to draw"`
        : markup` aria-pressed="${String(stage === 0)}"`;
    return markup`<button data-stage="${stage}"${state}><b>${grouped(count(stage))}</b> ${stages[stage]}</button>`;
  });
  const controls = markup`<div class="stages scripted" role="group" aria-label="Unfold the path">${buttons}</div>`;
  if (deepest === 0) return pane(title, markup`<div class="order">${picture}${controls}</div>`);
  const unfolding = await sharedScript("whynet-unfold.js");
  const hint = markup`<small>${grouped(nodes.length)} steps in all<span class="scripted">; unfold below</span></small>`;
  const data = embedded(upTo(nodes, deepest));
  return pane(title, markup`<div class="order unfolds">${picture}${controls}${data}</div>`, hint).needing(unfolding);
}

/** The nodes up to a stage, as an order of their own. */
function upTo(nodes: readonly OrderNode[], stage: number): OrderNode[] {
  const { kept, direct } = foldedTo(nodes, stage);
  const positions = new Map(kept.map((index, position) => [index, position]));
  return kept.map((index, position) => ({
    ...nodes[index],
    after: direct[position],
    weaklyAfter: nodes[index].weaklyAfter?.flatMap((earlier) => positions.get(earlier) ?? []),
    repeatsFrom: positions.get(nodes[index].repeatsFrom ?? -1),
  }));
}

/** Graphviz's document as an element of the page: without its ids and titles, and with our links. */
function linked(svg: string, nodes: readonly OrderNode[]): Html {
  const element = svg
    .slice(svg.indexOf("<svg"))
    .replace(/<!--.*?-->\n|(?<=<g) id="\w+"/g, "")
    .replace(/>\n<title>(.*?)<\/title>/g, (_, name: string) => {
      const node = /^n\d+$/.test(name) ? nodes[Number(name.slice(1))] : undefined;
      return node === undefined ? ">" : markup`${attributes(nodeLinks(node))}><title>${node.label}</title>`.text;
    });
  return new Html(element);
}

function orderList(nodes: readonly OrderNode[]): Html {
  const first = nodes.filter(({ stage = 0 }) => stage === 0);
  const items = abridged(
    first,
    MOST_DRAWN,
    ({ key, mark, word, label, note }) =>
      markup`<span${selectable(key, mark)}>${mark && badge({ mark, word })} <bdi>${label}</bdi> <small>${note}</small></span>`,
  );
  return markup`<ol class="order-list scrolls">${items}</ol>`;
}
