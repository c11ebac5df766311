import { all, isVisible, withKey } from "./dom.js";
import { emit, listen } from "./events.js";

/** A click or Enter on an element with a `data-key` selects all with that key, and Escape selects none. */
export function linkSelection(): void {
  let selected: string | undefined;
  const paint = (): Element[] => {
    for (const element of all(document, ".selected")) element.classList.remove("selected");
    const elements = selected === undefined ? [] : withKey(document, selected);
    for (const element of elements) element.classList.add("selected");
    return elements;
  };
  const choose = (event: Event): void => {
    const element = (event.target as Element).closest("[data-key]");
    if (element === null) return;
    event.preventDefault();
    emit(element, "select", { key: element.getAttribute("data-key")! });
  };

  document.addEventListener("click", choose);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Enter" || event.key === " ") choose(event);
    if (event.key === "Escape") emit(document.body, "select", { key: undefined });
  });
  listen(document, "redrawn", paint);
  listen(document, "select", ({ key }, source) => {
    selected = key;
    // A step may occur many times in a picture; only the chosen occurrence, or else the first, is looked for.
    const done = new Set<Element | null>();
    const elements = paint().filter(isVisible);
    for (const element of elements.includes(source) ? [source, ...elements] : elements) {
      const frame = element.closest(FRAMES);
      if (!done.has(frame)) emit(element, "reveal", undefined);
      done.add(frame);
    }
  });
  listen(document, "reveal", (_, element) => scrollWithin(element));
}

const FRAMES = ".viewer, .scrolls, .picture";

/** Scrolls the element's own frame, and leaves the page where it is. */
function scrollWithin(element: Element): void {
  const frame = element.closest(".scrolls");
  if (frame === null) return;
  const [inner, outer] = [element.getBoundingClientRect(), frame.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) frame.scrollTop += inner.top - outer.top - outer.height / 3;
}
