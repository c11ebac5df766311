import Viewer from "bpmn-js/lib/Viewer.js";
import { all, dataOf } from "../client/dom.js";

/** What we use of the viewer. Its own types do not resolve as an ES module. */
interface BpmnViewer {
  importXML(xml: string): Promise<unknown>;
  getDefinitions(): { diagrams: unknown[] };
  open(diagram: unknown): Promise<unknown>;
  saveSVG(): Promise<{ svg: string }>;
  clear(): void;
}

/** Lets bpmn-js draw each plane beneath our marks. Its frame, with the watermark, stays on top of the picture. */
async function drawNotation(xml: string, picture: Element): Promise<void> {
  const container = document.createElement("div");
  container.className = "bpmn-frame";
  picture.closest(".viewer")!.append(container);
  const viewer = new (Viewer as unknown as new (options: object) => BpmnViewer)({ container });
  await viewer.importXML(xml);
  for (const layer of all(picture, ".notation")) {
    await viewer.open(viewer.getDefinitions().diagrams[Number(layer.dataset.plane)]);
    const { svg } = await viewer.saveSVG();
    const drawn = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
    // A file that bpmn-js reads only in part keeps the plain drawing, which has everything.
    const shown = new Set(all(drawn, "[data-element-id]").map((element) => element.getAttribute("data-element-id")));
    if (!all(layer.parentElement!, "[data-key]").every((element) => shown.has(element.getAttribute("data-key"))))
      continue;
    layer.append(...drawn.childNodes);
    layer.parentElement!.classList.add("in-notation");
  }
  viewer.clear();
}

document.addEventListener("DOMContentLoaded", () => {
  const picture = document.querySelector("svg.bpmn")!;
  drawNotation(dataOf<string>(document.querySelector(".bpmn-source")!), picture)
    .catch((error: unknown) => console.info("bpmn-js cannot draw this file, so the plain drawing stays.", error))
    .finally(() => picture.setAttribute("data-drawn", ""));
});
