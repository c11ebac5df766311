import { cached } from "../../../core/arrays.js";
import { OPAQUE } from "../../../process/bpel/tree.js";
import { namespaceOf, type XmlElement } from "../../xml/element.js";
import { Definitions } from "../definitions.js";
import type { BpelDocuments } from "../documents.js";

export interface Breach {
  /** The number in SA000nn. */
  readonly rule: number;
  readonly at: XmlElement;
  readonly message: string;
  /** Set if it lies in an imported file. */
  readonly file?: string;
  /** The process has a meaning all the same, such as a standard fault when it runs, so this alone does not refuse it. */
  readonly isTolerated?: boolean;
}

export const ACTIVITIES = new Set(
  `assign compensate compensateScope empty exit extensionActivity flow forEach if invoke opaqueActivity pick receive
  repeatUntil reply rethrow scope sequence throw validate wait while`.split(/\s+/),
);
/** The fault, compensation and termination handlers. */
export const HANDLERS = ["catch", "catchAll", "compensationHandler", "terminationHandler"];
export const SCOPES = ["scope", "process"];
const MOST_HINTS = 100;

/** An attribute's value, unless it is missing, empty or opaque. */
export function given(element: XmlElement | undefined, attribute: string): string | undefined {
  const value = element?.attributes[attribute]?.trim();
  return value && value !== OPAQUE ? value : undefined;
}

/** Those of the attributes that the element has. */
export function present(element: XmlElement, ...attributes: string[]): string[] {
  return attributes.filter((attribute) => element.attributes[attribute] !== undefined);
}

/** The nearest element around this one that has one of the names. */
export function around(element: XmlElement, names: readonly string[]): XmlElement | undefined {
  let outer = element.parent;
  while (outer && !names.includes(outer.name)) outer = outer.parent;
  return outer;
}

export function isInside(element: XmlElement, outer: XmlElement): boolean {
  let inner = element.parent;
  while (inner && inner !== outer) inner = inner.parent;
  return inner !== undefined;
}

/** `<receive> "Order"`, or `<receive>` if it has no name. */
export function titled(element: XmlElement): string {
  const name = given(element, "name");
  return name ? `<${element.name}> "${name}"` : `<${element.name}>`;
}

/** Each item whose key an earlier one has, with the first that has it. Items without a key are skipped. */
export function repeats<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [again: Item, first: Item][] {
  const firsts = new Map<unknown, Item>();
  return items.flatMap((item): [Item, Item][] => {
    const key = keyOf(item);
    const first = key === undefined ? item : cached(firsts, key, () => item);
    return first === item ? [] : [[item, first]];
  });
}

/** One process as the rules see it, and what they have found. Extensions and literal data are out of sight. */
export class Inspection {
  readonly breaches: Breach[] = [];
  /** In document order. */
  readonly elements: XmlElement[] = [];
  /** WSDL that was only found beside a process without imports may be of another version, so it convicts of nothing. */
  readonly definitions: Definitions;
  /** Those that the process itself imports. */
  readonly importedFiles: ReadonlySet<string>;
  private readonly byName = new Map<string, XmlElement[]>();
  private readonly ownChildren = new Map<XmlElement, XmlElement[]>();

  constructor(readonly documents: BpelDocuments) {
    this.definitions = documents.imports.length > 0 ? documents.definitions : new Definitions();
    this.importedFiles = new Set(documents.imports.flatMap(({ document }) => document?.file ?? []));
    for (const pending = [documents.process]; pending.length > 0;) {
      const element = pending.pop()!;
      this.elements.push(element);
      cached(this.byName, element.name, () => []).push(element);
      if (element.name === "literal" || element.children.length === 0) continue;
      const own = element.children.filter(
        (inner) => inner.name !== "documentation" && namespaceOf(inner) === documents.namespace,
      );
      this.ownChildren.set(element, own);
      for (const inner of own.toReversed()) pending.push(inner);
    }
  }

  all(...names: string[]): XmlElement[] {
    return names.flatMap((name) => this.byName.get(name) ?? []);
  }

  /** The children, all or those of some names. */
  children(element: XmlElement | undefined, ...names: string[]): XmlElement[] {
    const own = (element && this.ownChildren.get(element)) ?? [];
    return names.length === 0 ? own : own.filter(({ name }) => names.includes(name));
  }

  child(element: XmlElement | undefined, ...names: string[]): XmlElement | undefined {
    return this.children(element, ...names)[0];
  }

  /** The items of a list such as `<variables>`. */
  items(element: XmlElement | undefined, name: string): XmlElement[] {
    return this.children(element, `${name}s`).flatMap((list) => this.children(list, name));
  }

  /** Looking for a near name takes a pass over all of them, so only the first breaches get a hint. */
  get wantsHints(): boolean {
    return this.breaches.length < MOST_HINTS;
  }

  report(rule: number, at: XmlElement, message: string, file?: string): void {
    this.breaches.push({ rule, at, message, file });
  }

  tolerate(rule: number, at: XmlElement, message: string, file?: string): void {
    this.breaches.push({ rule, at, message, file, isTolerated: true });
  }

  /** Reports each element whose attribute has the value of an earlier one's. */
  requireDistinct(rule: number, elements: readonly XmlElement[], attribute = "name"): void {
    for (const [again, first] of repeats(elements, (element) => given(element, attribute))) {
      const name = given(again, attribute);
      this.report(rule, again, `The <${again.name}> "${name}" repeats the name of the one in line ${first.line}.`);
    }
  }
}
