export function all<Found extends Element = HTMLElement>(root: ParentNode, selector: string): Found[] {
  return [...root.querySelectorAll<Found>(selector)];
}

export function withKey(root: ParentNode, key: string): Element[] {
  return all(root, `[data-key="${CSS.escape(key)}"]`);
}

/** What `embedded` put among the element's children. */
export function dataOf<Data>(element: Element): Data {
  return JSON.parse(element.querySelector(':scope > script[type="application/json"]')!.textContent!);
}

/** Sets the attribute, or removes it if the value is undefined. */
export function setAttribute(element: Element, name: string, value: string | number | undefined): void {
  if (value === undefined) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

export function press(buttons: readonly Element[], isPressed: (button: Element, index: number) => boolean): void {
  buttons.forEach((button, index) => button.setAttribute("aria-pressed", String(isPressed(button, index))));
}

export function isVisible(element: Element): boolean {
  return element.getClientRects().length > 0;
}
