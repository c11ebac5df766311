import type { Origin } from "../../core/origin.js";
import { grouped } from "../../core/wording.js";
import { child, children, errorAt, requiredAttribute, type XmlElement } from "../xml/element.js";
import {
  TRIGGER_KINDS,
  type Container,
  type FlowNode,
  type NodeKind,
  type Repetition,
  type Trigger,
} from "./elements.js";

export const SUB_PROCESSES = ["subProcess", "adHocSubProcess", "transaction"];
const HOLDERS = new Set(["process", "collaboration", ...SUB_PROCESSES]);
const TASKS = ["user", "service", "send", "receive", "manual", "script", "businessRule"].map((type) => `${type}Task`);

export const NODE_KINDS: ReadonlyMap<string, NodeKind> = new Map<string, NodeKind>([
  ...["task", "callActivity", ...TASKS, ...SUB_PROCESSES].map((tag) => [tag, "activity"] as const),
  ["startEvent", "start"],
  ["endEvent", "end"],
  ["intermediateCatchEvent", "catch"],
  ["intermediateThrowEvent", "throw"],
  ["boundaryEvent", "boundary"],
  ["exclusiveGateway", "exclusive"],
  ["parallelGateway", "parallel"],
  ["inclusiveGateway", "inclusive"],
  ["complexGateway", "complex"],
  ["eventBasedGateway", "eventBased"],
]);

const LARGEST_QUANTITY = 1_000;

/** The elements of a file by their ids. */
export class ElementIndex extends Map<string, XmlElement> {
  private readonly links: XmlElement[] = [];
  private linkTargets: Map<XmlElement | undefined, XmlElement> | undefined;

  /** Two nodes or flows must not share an id. Any other element gives way to them. */
  register(element: XmlElement): void {
    if (element.name === "linkEventDefinition") this.links.push(element);
    const id = element.attributes.id?.trim();
    if (!id) return;
    const earlier = this.get(id);
    if (earlier && isNodeOrFlow(earlier) && isNodeOrFlow(element))
      throw errorAt(element, `The id "${id}" is used twice: here and in line ${earlier.line}.`);
    if (!earlier || isNodeOrFlow(element)) this.set(id, element);
  }

  /** A reference may be a qualified name, and an id may hold a colon. */
  find(reference: string | undefined): XmlElement | undefined {
    const id = reference?.trim();
    return id ? (this.get(id) ?? this.get(id.slice(id.indexOf(":") + 1))) : undefined;
  }

  /** The link that a throwing one leads to, if either of the two refers to the other. */
  targetOf(link: XmlElement): XmlElement | undefined {
    this.linkTargets ??= new Map(
      this.links.flatMap((target) => children(target, "source").map(({ text }) => [this.find(text), target] as const)),
    );
    const target = this.find(child(link, "target")?.text) ?? this.linkTargets.get(link);
    // Some tools refer to the event, and not to its definition.
    return child(target, "linkEventDefinition") ?? target;
  }
}

function isNodeOrFlow({ name, parent, prefix }: XmlElement): boolean {
  return (
    prefix === parent?.prefix &&
    (NODE_KINDS.has(name) || /^(sequence|message)Flow$/.test(name)) &&
    HOLDERS.has(parent.name)
  );
}

export function nameOf(element: XmlElement | undefined): string | undefined {
  return element?.attributes.name?.replace(/\s+/g, " ").trim() || undefined;
}

export function originOf(element: XmlElement, id = requiredAttribute(element, "id").trim()): Origin {
  return { id, name: nameOf(element), line: element.line, column: element.column };
}

/** An attribute of the type `xsd:boolean`. */
export function flag(element: XmlElement, name: string, byDefault = false): boolean {
  const value = element.attributes[name]?.trim().toLowerCase();
  return value ? value === "true" || value === "1" : byDefault;
}

/** Coordinates and sizes; 0 for what is missing or no number. */
export function numbersOf({ attributes }: XmlElement, ...names: string[]): number[] {
  return names.map((name) => (Number.isFinite(Number(attributes[name])) ? Number(attributes[name]) : 0));
}

function quantity(element: XmlElement, name: string): number {
  const count = Math.floor(Number(element.attributes[name]));
  if (count > LARGEST_QUANTITY) throw errorAt(element, `A ${name} may be at most ${grouped(LARGEST_QUANTITY)}.`);
  // Tools write 0 where nothing was entered.
  return count > 1 ? count : 1;
}

/** A flow node, before anything is connected to it. */
export function parseNode(element: XmlElement, container: Container, index: ElementIndex): FlowNode {
  const kind = NODE_KINDS.get(element.name)!;
  const waitsForAll = kind === "eventBased" && element.attributes.eventGatewayType?.trim().toLowerCase() === "parallel";
  return {
    kind: waitsForAll ? "parallel" : kind,
    tag: element.name,
    source: element,
    origin: originOf(element),
    container,
    incoming: [],
    outgoing: [],
    messagesIn: [],
    messagesOut: [],
    triggers: element.children.flatMap((part) => triggersIn(part, element, index)),
    needsAll: flag(element, "parallelMultiple"),
    interrupts: flag(element, kind === "boundary" ? "cancelActivity" : "isInterrupting", true),
    instantiates: flag(element, "instantiate"),
    isEventSubProcess: flag(element, "triggeredByEvent"),
    isForCompensation: flag(element, "isForCompensation"),
    repetition: kind === "activity" ? repetitionOf(element) : undefined,
    startQuantity: kind === "activity" ? quantity(element, "startQuantity") : 1,
    completionQuantity: kind === "activity" ? quantity(element, "completionQuantity") : 1,
    body: undefined,
    host: undefined,
    boundaries: [],
    compensation: undefined,
    reads: [],
    writes: [],
  };
}

function triggersIn(part: XmlElement, event: XmlElement, index: ElementIndex): Trigger[] {
  const definition = part.name === "eventDefinitionRef" ? index.find(part.text) : part;
  if (!definition) throw errorAt(part, `The event definition "${part.text.trim()}" is not in the file.`);
  if (!definition.name.endsWith("EventDefinition")) return [];
  const kind = TRIGGER_KINDS.find((known) => definition.name === `${known}EventDefinition`);
  if (!kind) throw errorAt(definition, `The event definition <${definition.name}> is not supported.`);
  if (kind === "link") {
    const target = index.targetOf(definition);
    return [{ kind, key: nameOf(target ?? definition) ?? nameOf(target?.parent ?? event) ?? "" }];
  }
  if (kind === "terminate") {
    const names = Object.keys(definition.attributes);
    return [{ kind, endsAll: names.some((name) => name.endsWith(":terminateAll") && flag(definition, name)) }];
  }
  const reference = definition.attributes[kind === "compensate" ? "activityRef" : `${kind}Ref`]?.trim() || undefined;
  const named = index.find(reference);
  const id = named?.attributes.id?.trim() ?? reference;
  if (kind === "compensate") return [{ kind, key: id, goesOn: !flag(definition, "waitForCompletion", true) }];
  const code = named?.attributes[`${kind}Code`]?.trim() || undefined;
  const formulas = definition.children.filter(({ name }) => name === "condition" || name.startsWith("time"));
  const formula = formulas.find(({ text }) => text.trim()) ?? formulas.at(0);
  const expression = formula && { form: formula.name, text: formula.text.trim() };
  return [{ kind, key: code ?? nameOf(named) ?? id, lacksCode: named && code === undefined, expression }];
}

function repetitionOf(activity: XmlElement): Repetition | undefined {
  const loop = child(activity, "standardLoopCharacteristics");
  const element = loop ?? child(activity, "multiInstanceLoopCharacteristics");
  if (!element) return undefined;
  const count = (loop ? loop.attributes.loopMaximum : child(element, "loopCardinality")?.text) ?? "";
  const digits = /^\s*(?:[$#]\{|=)?\s*(\d{1,9})\s*\}?\s*$/.exec(count)?.[1];
  return {
    kind: loop ? "loop" : "instances",
    // Tools write 0 where nothing was entered.
    count: Number(digits) || undefined,
    testsFirst: flag(element, "testBefore"),
    isSequential: flag(element, "isSequential", loop !== undefined),
    condition: child(element, loop ? "loopCondition" : "completionCondition")?.text.trim(),
  };
}
