import type { Budget } from "../../../core/budget.js";
import type { Net } from "../../../net/net.js";
import type { Html } from "../markup.js";
import { viewer } from "../viewer.js";
import { wholeNet } from "./geometry.js";
import { graphvizLayout } from "./graphviz-layout.js";
import { ownLayout } from "./own-layout.js";
import { netSvg, type Look } from "./picture.js";

/** Nodes and arcs together that Graphviz is given, and that a browser is. */
const MOST_LAID_OUT = 3_000;
export const MOST_DRAWN = 12_000;
const SECONDS_FOR_A_LAYOUT = 6;

function sizeOf({ places, transitions, arcs }: Net): number {
  return places.length + transitions.length + arcs.length;
}

export function isDrawable(net: Net): boolean {
  return sizeOf(net) <= MOST_DRAWN;
}

/** Draws all of a net, at the modeller's coordinates or else Graphviz's. It is undefined for too large a net. */
export async function wholePicture(net: Net, budget: Budget): Promise<((look: Look) => Html) | undefined> {
  if (!isDrawable(net)) return undefined;
  const whole = wholeNet(net);
  const layout =
    ownLayout(net, whole) ??
    (sizeOf(net) <= MOST_LAID_OUT ? await graphvizLayout(net, whole, budget.slice(SECONDS_FOR_A_LAYOUT)) : undefined);
  return layout && ((look) => viewer(netSvg(net, whole, layout, look), "Model"));
}
