import type { SceneData } from "../board.js";
import { badgeShape, badgeWord, byKey, tokenText, type Highlight } from "../marks.js";
import { all, dataOf, isVisible, press, setAttribute, withKey } from "./dom.js";
import { emit, listen } from "./events.js";
import { startSearch } from "./search.js";
import { startStepper } from "./stepper.js";

/** Shows one scene at a time, and carries the model's picture to it. */
export function startBoard(board: HTMLElement): void {
  const scenes = all(board, ":scope > .scene");
  const data = scenes.map((scene) => dataOf<SceneData>(scene));
  const tabs = all(board, ":scope > .tabs .tab");
  const picture = all(board, ".picture.whole > *");
  const show = (shown: number): void => {
    scenes.forEach((scene, index) => (scene.hidden = index !== shown));
    press(tabs, (_, index) => index === shown);
    const whole = scenes[shown].querySelector(".picture.whole");
    if (whole !== null) {
      whole.append(...picture);
      mark(whole, data[shown].highlights);
      if (data[shown].replay === undefined) placeTokens(whole, new Map());
    }
    emit(board, "select", { key: undefined });
    emit(scenes[shown], "scene", data[shown]);
    const first = whole?.querySelector('.scrolls [data-mark]:not([data-mark="visited"])');
    if (first) emit(first, "reveal", undefined);
  };
  scenes.forEach((scene, index) => startScene(scene, data[index]));
  tabs.forEach((tab, index) => tab.addEventListener("click", () => show(index)));
  if (scenes.length > 0) show(0);
}

function startScene(scene: HTMLElement, { replay }: SceneData): void {
  const switches = all(scene, ".switch [data-view]");
  const setView = (view: string): void => {
    scene.dataset.view = view;
    press(switches, (button) => button.getAttribute("data-view") === view);
  };
  setView(scene.dataset.view!);
  for (const button of switches) button.addEventListener("click", () => setView(button.dataset.view!));
  // What the close-up leaves out is shown on the whole model.
  listen(scene, "select", ({ key }) => {
    const drawn = key === undefined ? [] : withKey(scene, key).filter((element) => element.closest(".picture"));
    if (drawn.length > 0 && !drawn.some(isVisible)) setView("whole");
  });
  listen(scene, "tokens", (tokens) => placeTokens(scene, tokens));
  for (const search of all(scene, ".search")) startSearch(scene, search);
  if (replay !== undefined) startStepper(scene, replay);
}

function mark(picture: Element, highlights: readonly Highlight[]): void {
  const marks = byKey(highlights);
  for (const element of all(picture, "[data-key]")) {
    const highlight = marks.get(element.dataset.key!);
    setAttribute(element, "data-mark", highlight?.mark);
    const word = badgeWord(highlight);
    const badge = element.querySelector(".badge");
    if (badge instanceof SVGElement) {
      if (word !== "" || badge.hasChildNodes()) badge.innerHTML = badgeShape(word).text;
      // The last node is drawn on top, and no other may hide a badge.
      if (word !== "" && element.parentElement!.matches(".net")) element.parentElement!.append(element);
      setAttribute(element, "tabindex", word === "" ? undefined : 0);
      setAttribute(element, "role", word === "" ? undefined : "button");
    } else if (badge !== null) badge.textContent = word;
  }
  for (const arc of all(picture, "[data-from]"))
    arc.classList.toggle("lit", marks.has(arc.dataset.from!) && marks.has(arc.dataset.to!));
}

function placeTokens(root: Element, tokens: ReadonlyMap<string, number>): void {
  for (const text of all(root, "[data-key] .tokens")) {
    const shown = tokenText(tokens.get(text.closest<HTMLElement>("[data-key]")!.dataset.key!));
    if (text.textContent !== shown) text.textContent = shown;
  }
}
