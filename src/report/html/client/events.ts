import type { SceneData } from "../board.js";

/** What the scripts of a page tell each other. Events bubble, so a script may listen on the document. */
interface PageEvents {
  /** On a `.scene` that has just been shown, the first included. The board's picture is inside it by now. */
  scene: SceneData;
  /** On the element that the reader used to select a key. All elements with that `data-key` get `.selected`. */
  select: { readonly key: string | undefined };
  /** On a `.scene` whose replay has moved, with the tokens per key. */
  tokens: ReadonlyMap<string, number>;
  /** On an element that must be brought into sight in its picture. */
  reveal: undefined;
  /** On a picture that is about to have this size in CSS pixels. */
  resized: { readonly width: number; readonly height: number };
  /** On a picture whose elements are new. */
  redrawn: undefined;
}

export function emit<Name extends keyof PageEvents>(target: Element, name: Name, detail: PageEvents[Name]): void {
  target.dispatchEvent(new CustomEvent(`whynet:${name}`, { detail, bubbles: true }));
}

export function listen<Name extends keyof PageEvents>(
  on: EventTarget,
  name: Name,
  handle: (detail: PageEvents[Name], target: Element) => void,
): void {
  on.addEventListener(`whynet:${name}`, (event) => handle((event as CustomEvent).detail, event.target as Element));
}
