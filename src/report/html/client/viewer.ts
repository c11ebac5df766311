import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import { all } from "./dom.js";
import { listen } from "./events.js";
import { saveSvg } from "./save-svg.js";

interface Box {
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

const MARGIN = 20;
/** Below this scale names are hard to read, so what is looked for is shown larger. */
const READABLE = 0.7;
const ZOOM_STEP = 1.4;
const PAN_STEP = 80;
const MARKED = '[data-mark]:not([data-mark="visited"])';

/** Pan and zoom by mouse, touch and keyboard, for the markup of `viewer`. */
export function startViewer(viewer: HTMLElement): void {
  const viewport = viewer.querySelector<HTMLElement>(".viewport")!;
  const canvas = viewer.querySelector<HTMLElement>(".canvas")!;
  // Graphviz measures in points, so its pictures are a third larger to begin with.
  const largestFit = viewer.closest(".order") ? 0.9 : 1.15;
  const surface = select(viewport);
  const scale = (): number => zoomTransform(viewport).k;
  const behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.005, 4])
    .clickDistance(4)
    .on("zoom", () => {
      const { x, y, k } = zoomTransform(viewport);
      canvas.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
      // Badges and lines stay visible however far the picture is zoomed out. Steps spare restyling on every frame.
      canvas.style.setProperty(
        "--magnified",
        String(Math.max(1, 1.25 ** Math.round(Math.log(0.85 / k) / Math.log(1.25)))),
      );
    });
  surface.call(behaviour).on("dblclick.zoom", null);

  const boxOf = (elements: readonly Element[]): Box => {
    const origin = canvas.getBoundingClientRect();
    const rects = elements.map((element) => (element.querySelector(".shape") ?? element).getBoundingClientRect());
    const [left, top] = (["left", "top"] as const).map((side) =>
      rects.reduce((at, rect) => Math.min(at, rect[side]), Infinity),
    );
    const [right, bottom] = (["right", "bottom"] as const).map((side) =>
      rects.reduce((at, rect) => Math.max(at, rect[side]), -Infinity),
    );
    const k = scale();
    return {
      x: (left - origin.left) / k,
      y: (top - origin.top) / k,
      width: (right - left) / k,
      height: (bottom - top) / k,
    };
  };
  const whole = (): Box => ({ x: 0, y: 0, width: canvas.offsetWidth, height: canvas.offsetHeight });
  const scaleFor = ({ width, height }: Box, margin = MARGIN): number =>
    Math.min(largestFit, (viewport.clientWidth - 2 * margin) / width, (viewport.clientHeight - 2 * margin) / height);
  const centre = ({ x, y, width, height }: Box, k: number): void => {
    const middle = zoomIdentity.translate(viewport.clientWidth / 2, viewport.clientHeight / 2);
    surface.call(behaviour.transform, middle.scale(k).translate(-x - width / 2, -y - height / 2));
  };
  const fit = (box = whole()): void => centre(box, scaleFor(box));
  const frame = (): void => {
    if (viewport.clientWidth === 0) return;
    const marked = all(canvas, MARKED);
    if (marked.length === 0 || scaleFor(whole()) >= READABLE || viewer.closest(".close-up")) return fit();
    const box = boxOf(marked);
    centre(box, Math.max(scaleFor(whole()), Math.min(1, scaleFor(box, 3 * MARGIN))));
  };
  const reveal = (element: Element): void => {
    if (!isFramed) reframe();
    const [inner, outer] = [element.getBoundingClientRect(), viewport.getBoundingClientRect()];
    const isInside =
      inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
    const isTiny = scale() < 0.6 * READABLE;
    if (!isInside || isTiny) centre(boxOf([element]), isTiny ? 0.9 : scale());
  };
  const pan = (x: number, y: number) => (): void => void surface.call(behaviour.translateBy, x / scale(), y / scale());

  const tools = new Map<string, () => void>([
    ["in", () => surface.call(behaviour.scaleBy, ZOOM_STEP)],
    ["out", () => surface.call(behaviour.scaleBy, 1 / ZOOM_STEP)],
    ["fit", () => fit()],
    ["save", () => saveSvg(canvas.querySelector("svg")!, viewport.ariaLabel ?? "picture")],
    ["ArrowLeft", pan(PAN_STEP, 0)],
    ["ArrowRight", pan(-PAN_STEP, 0)],
    ["ArrowUp", pan(0, PAN_STEP)],
    ["ArrowDown", pan(0, -PAN_STEP)],
  ]);
  for (const button of all(viewer, "[data-tool]")) button.addEventListener("click", tools.get(button.dataset.tool!)!);
  viewport.addEventListener("keydown", (event) => {
    const tool = tools.get(KEYS.get(event.key) ?? event.key);
    if (tool === undefined || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    tool();
  });
  canvas.addEventListener(
    "focusin",
    ({ target }) => (target as Element).matches(":focus-visible") && reveal(target as Element),
  );
  listen(viewer, "reveal", (_, element) => reveal(element));
  listen(viewer, "resized", (size) => {
    const box = { x: 0, y: 0, ...size };
    const k = Math.max(scaleFor(box), READABLE / 2);
    // A path too long to read when it fits is shown from its beginning.
    centre({ ...box, height: Math.min(box.height, (viewport.clientHeight - 2 * MARGIN) / k) }, k);
  });

  // A hidden picture has no size, so it is framed when it first shows, and again for each scene.
  let isFramed = false;
  const reframe = (): void => {
    isFramed = viewport.clientWidth > 0;
    frame();
  };
  let width = 0;
  new ResizeObserver(() => {
    if (!isFramed || (width > 0 && viewport.clientWidth > 0 && viewport.clientWidth !== width)) reframe();
    width = viewport.clientWidth;
  }).observe(viewport);
  listen(document, "scene", (_, scene) => scene.contains(viewer) && reframe());
}

const KEYS = new Map([
  ["+", "in"],
  ["=", "in"],
  ["-", "out"],
  ["0", "fit"],
]);
