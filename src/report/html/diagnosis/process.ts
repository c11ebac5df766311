import type { Budget } from "../../../core/budget.js";
import type { Model } from "../../../formats/model.js";
import { initialMarking } from "../../../net/net.js";
import type { Highlight } from "../marks.js";
import type { Html } from "../markup.js";
import { nodeKey, transitionNode } from "../net/geometry.js";
import { wholePicture } from "../net/whole.js";
import { lineKey, sourceListing } from "../source-listing.js";

/** The process, ready to be drawn for any number of cases. */
export interface ProcessPicture {
  /** The key of the element with this id. */
  keyOf(id: string): string;
  draw(highlights: readonly Highlight[]): Html | undefined;
}

export const NO_PICTURE: ProcessPicture = { keyOf: (id) => id, draw: () => undefined };

/** A process that is written as a program is shown as its source, and any other as its net. */
export async function processPicture(model: Model, text: string, budget: Budget): Promise<ProcessPicture> {
  const { net } = model;
  const origins = net.transitions.map(({ origin }) => origin);
  const isProgram = "coloured" in model || "bpel" in model;
  const keys = new Map(
    origins.map(({ id, line }, index) => [
      id,
      isProgram ? lineKey(line ?? 0) : nodeKey(net, transitionNode(net, index)),
    ]),
  );
  const keyOf = (id: string): string => keys.get(id) ?? `element ${id}`;
  if (isProgram) {
    const linked = origins.flatMap(({ line }) => line ?? []);
    return { keyOf, draw: (highlights) => sourceListing({ text, linked, highlights }) };
  }
  const draw = await wholePicture(net, budget);
  return { keyOf, draw: (highlights) => draw?.({ highlights, marking: initialMarking(net).fill(0) }) };
}
