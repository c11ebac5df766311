import { all } from "./dom.js";
import { emit } from "./events.js";

/** Typing selects the first element of the scene's pictures whose name holds the text, and Enter the next. */
export function startSearch(scene: HTMLElement, search: HTMLElement): void {
  const input = search.querySelector("input")!;
  let keys: string[] = [];
  let at = 0;
  const show = (): void => {
    const count = keys.length === 0 ? "No match" : `${at + 1} of ${keys.length}`;
    search.querySelector("output")!.textContent = input.value.trim() === "" ? "" : count;
    emit(search, "select", { key: keys[at] });
  };
  input.addEventListener("input", () => {
    const wanted = input.value.trim().toLowerCase();
    const elements = wanted === "" ? [] : all(scene, ".picture [data-key]");
    const exact = elements.filter((element) => nameOf(element) === wanted);
    const matches = [...exact, ...elements.filter((element) => nameOf(element).includes(wanted))];
    keys = [...new Set(matches.map(({ dataset }) => dataset.key!))];
    at = 0;
    show();
  });
  input.addEventListener("keydown", ({ key, shiftKey }) => {
    if (key !== "Enter" || keys.length === 0) return;
    at = (at + (shiftKey ? keys.length - 1 : 1)) % keys.length;
    show();
  });
}

function nameOf(element: HTMLElement): string {
  return (element.dataset.name ?? (element.querySelector("title, code") ?? element).textContent!).toLowerCase();
}
