import { cached } from "../../core/arrays.js";
import type { Point } from "../../core/origin.js";
import type { XmlElement } from "../xml/element.js";
import type { DraftNet } from "./draft.js";

const PAGE_GAP = 100;

/** Moves each node to its centre and each further page below the one before, since every page has its own plane. */
export function arrangePages(parts: readonly DraftNet[], toCentre: Point = { x: 0, y: 0 }): void {
  const pages = new Map<XmlElement, { top: number; bottom: number; shift: number }>();
  for (const { nodes } of parts) {
    for (const { origin, page, same } of nodes) {
      if (!origin.position || same) continue;
      const extent = cached(pages, page, () => ({ top: Infinity, bottom: -Infinity, shift: 0 }));
      extent.top = Math.min(extent.top, origin.position.y);
      extent.bottom = Math.max(extent.bottom, origin.position.y);
    }
  }
  if (pages.size === 0 || (pages.size === 1 && toCentre.x === 0)) return;
  let bottom: number | undefined;
  for (const extent of pages.values()) {
    if (bottom !== undefined) extent.shift = bottom + PAGE_GAP - extent.top;
    bottom = extent.bottom + extent.shift;
  }
  const moved = ({ x, y }: Point, page: XmlElement, by = { x: 0, y: 0 }): Point => ({
    x: x + by.x,
    y: y + by.y + (pages.get(page)?.shift ?? 0),
  });
  for (const { nodes, arcs } of parts) {
    for (const { origin, page } of nodes) origin.position &&= moved(origin.position, page, toCentre);
    for (const arc of arcs.bent()) arc.bends = arc.bends!.map((bend) => moved(bend, arc.page!));
  }
}
