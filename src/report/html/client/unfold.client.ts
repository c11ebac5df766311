import { graphviz } from "d3-graphviz";
import { nodeLinks, orderDot, type OrderNode } from "../order-dot.js";
import { all, dataOf, press, setAttribute } from "./dom.js";
import { emit } from "./events.js";

const PIXELS_A_POINT = 4 / 3;

/** Redraws a partial order at the stage that the reader picks. Graphviz starts only when it is first needed. */
function startUnfolding(order: HTMLElement): void {
  const canvas = order.querySelector<HTMLElement>(".canvas")!;
  const buttons = all(order, "[data-stage]");
  order.classList.add("ready");
  let renderer: ReturnType<typeof graphviz> | undefined;

  const draw = (stage: number): Promise<void> =>
    new Promise((resolve, reject) => {
      const nodes = dataOf<OrderNode[]>(order);
      // d3-graphviz updates the elements that it made itself, so it draws beside the first picture and replaces it.
      const holder = renderer === undefined ? document.createElement("div") : (canvas.firstElementChild as HTMLElement);
      renderer ??= graphviz(holder, { useWorker: false, zoom: false, tweenPaths: false, tweenShapes: false });
      renderer.onerror(reject).renderDot(orderDot(nodes, stage), () => {
        canvas.replaceChildren(holder);
        link(holder, nodes);
        const { width, height } = holder.querySelector("svg")!.viewBox.baseVal;
        emit(canvas, "resized", { width: width * PIXELS_A_POINT, height: height * PIXELS_A_POINT });
        emit(canvas, "redrawn", undefined);
        resolve();
      });
    });

  let drawing = Promise.resolve();
  for (const button of buttons) {
    button.addEventListener("click", () => {
      drawing = drawing
        .then(async () => {
          await draw(Number(button.dataset.stage));
          press(buttons, (other) => other === button);
        })
        .catch((error: unknown) => console.info("Graphviz cannot draw this stage, so the last picture stays.", error));
    });
  }
}

/** Graphviz titles a node with its name in the DOT text, `n7`, and gives ids that the page's other pictures repeat. */
function link(holder: HTMLElement, nodes: readonly OrderNode[]): void {
  for (const group of all(holder, "g")) {
    const title = group.querySelector(":scope > title");
    const node = group.matches(".node") ? nodes[Number(title!.textContent!.slice(1))] : undefined;
    group.removeAttribute("id");
    // The text node is d3-graphviz's own, and must stay.
    if (title?.firstChild) title.firstChild.nodeValue = node?.label ?? "";
    if (node) for (const [name, value] of Object.entries(nodeLinks(node))) setAttribute(group, name, value);
  }
}

for (const order of all(document, ".order.unfolds")) startUnfolding(order);
