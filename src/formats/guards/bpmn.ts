import { cached } from "../../core/arrays.js";
import { negation, mapOperands, type Expression } from "../../process/expression.js";
import { factOrigin, memoryOf, type DataUse } from "../../process/memory/memory.js";
import { isInclusive, triggerOf, type Definitions, type FlowNode, type SequenceFlow } from "../bpmn/elements.js";
import { downstreamFirst } from "../bpmn/net/branches.js";
import type { Draft, Scope, Step } from "../bpmn/net/draft.js";
import { child, type XmlElement } from "../xml/element.js";
import { parseGuard } from "./parse.js";

/** The parts of a node that cannot change a variable, or that are nodes or flows of their own. */
const HARMLESS =
  /^(incoming|outgoing|documentation|input\w*|dataInput\w*|sequenceFlow|laneSet|\w*Task|task|\w*Event|\w*Gateway)$/;

const WIDEST_DECISION = 300;

/** Tasks that no engine executes, and the one whose whole effect stands in the file. */
const TRANSPARENT = new Set(["task", "manualTask", "scriptTask"]);
/** Attributes and extensions by which Camunda, Flowable and Activiti say where the whole result goes. */
const RESULT = /(^|:)resultVariable(Name)?$/;

/**
 * Whether the node may set any variable: an engine lets a task or a message do so unless its outputs are declared.
 * A script that is not in the file may do anything too.
 */
export function maySetAnything(node: FlowNode): boolean {
  const { kind, tag, source, body } = node;
  if (body || tag === "subProcess") return false;
  const extensions = child(source, "extensionElements")?.children ?? [];
  const receives = kind !== "throw" && kind !== "end" && (triggerOf(node, "message") ?? triggerOf(node, "signal"));
  const isUnseenScript =
    tag === "scriptTask" && !child(source, "script")?.text.trim() && !extensions.some(({ name }) => name === "script");
  if (kind === "activity" ? TRANSPARENT.has(tag) && !isUnseenScript : !receives) return false;
  const declaresOutputs =
    child(source, "dataOutputAssociation") !== undefined ||
    [source, ...extensions].some(({ attributes }) => Object.keys(attributes).some((name) => RESULT.test(name))) ||
    extensions.some(
      (part) =>
        part.name === "out" || part.children.some(({ name }) => name === "output" || name === "outputParameter"),
    );
  return !declaresOutputs;
}

/**
 * Adds the places and arcs by which gateways remember their conditions, and says whether there are any.
 * @param setsAnything Tells the nodes after which nothing is known.
 */
export function rememberConditions(draft: Draft, definitions: Definitions, setsAnything = maySetAnything): boolean {
  const order = new Map(downstreamFirst(definitions.nodes).map((node, index) => [node, index]));
  const roots = new Map<Scope, number>();
  const words = new Map<FlowNode, Set<string>>();
  const uses = draft.steps.map((step): DataUse => {
    draft.budget?.check();
    const { node, from, to, chosen } = step;
    const scope = [...to, ...from].map((place) => draft.scopes[place]).find((each) => each !== undefined);
    if (scope === undefined) return {};
    const suffix = `\0${cached(roots, homeOf(scope), () => roots.size)}`;
    const goesBack = to.some((place) => {
      const { flow } = draft.spots[place];
      return flow !== undefined && order.get(flow.target)! >= order.get(flow.source)!;
    });
    // A boundary event may fire when its activity has already set something.
    const isOpen = !!node && (setsAnything(node) || (!!node.host && setsAnything(node.host)));
    const forgets = goesBack || !node || isOpen || startsAgain(node, scope);
    const named = node && cached(words, node, () => wordsIn(node));
    const changes = (variable: string): boolean =>
      variable.endsWith(suffix) && (forgets || named!.has(variable.slice(0, -suffix.length).toLowerCase()));
    // An activity that writes what its own flows ask decides on the new value.
    const needs =
      chosen && node && conditionOf(node, chosen, suffix, (name) => isOpen || named!.has(name.toLowerCase()));
    return { needs, choice: chosen && choiceOf(step), changes };
  });
  const memory = memoryOf(uses, draft.budget);
  if (memory === undefined) return false;
  const places = memory.facts.map((fact) => draft.place(undefined, { kind: "memory", origin: factOrigin(fact) }));
  memory.steps.forEach(({ unless, clears, sets }, index) => {
    const step = draft.steps[index];
    const joined = (own: readonly number[] = [], facts: readonly number[]): number[] => [
      ...own,
      ...facts.map((fact) => places[fact]),
    ];
    draft.steps[index] = {
      ...step,
      unless: joined(step.unless, unless),
      clears: joined(step.clears, clears),
      to: joined(step.to, sets),
    };
  });
  return true;
}

/** The process whose variables the scope uses. */
function homeOf(scope: Scope): Scope {
  let home = scope;
  while (home.parent && home.owner?.tag !== "callActivity") home = home.parent;
  return home;
}

function choiceOf({ origin, from, role }: Step): string {
  return `${origin.id} ${role} ${from}`;
}

/** Whether what follows may be a further round or instance, with other values. */
function startsAgain(node: FlowNode, { owner }: Scope): boolean {
  const repeats = (activity?: FlowNode): boolean =>
    !!activity?.body && (!!activity.repetition || activity.isEventSubProcess || activity.tag === "callActivity");
  if (node.kind === "start") return !owner || repeats(owner);
  return (
    repeats(node) || node.instantiates || (node.kind === "boundary" && !node.interrupts) || !!triggerOf(node, "link")
  );
}

/** What must hold for the node to take just these flows. */
function conditionOf(
  node: FlowNode,
  chosen: readonly SequenceFlow[],
  suffix: string,
  isChanged: (name: string) => boolean,
): Expression | undefined {
  // Each way of a decision is a fact that names all its flows, and a memory holds only some hundred facts.
  if (node.outgoing.length > WIDEST_DECISION) return undefined;
  const isExclusive = node.kind === "exclusive";
  const plain = node.outgoing.filter(({ condition, isDefault }) => isDefault || !condition);
  const isElse = isExclusive && plain.length === 1 && chosen[0] === plain[0];
  if (node.kind === "complex" || (isExclusive && !isElse && plain.includes(chosen[0]) && !chosen[0].isDefault))
    return undefined;
  const parts = node.outgoing.flatMap((flow) => {
    const isTaken = chosen.includes(flow);
    const counts = !flow.isDefault && (isTaken || !isExclusive || isElse || chosen[0].isDefault);
    let isStale = false;
    const scoped = (part: Expression): Expression => {
      if (part.kind !== "variable") return mapOperands(part, scoped);
      const [name, ...fields] = part.name.split(".");
      isStale ||= isChanged(name);
      const variable: Expression = { kind: "variable", name: name + suffix };
      return fields.length === 0 ? variable : { kind: "field", operand: variable, name: fields.join(".") };
    };
    const formula = counts && flow.condition ? formulaIn(flow.condition) : undefined;
    const condition = formula && scoped(formula);
    return condition === undefined || isStale ? [] : [isTaken ? condition : negation(condition)];
  });
  const isUsable = parts.length > 0 && (isExclusive || isInclusive(node) || node.kind === "activity");
  return isUsable ? parts.reduce((left, right) => ({ kind: "binary", operator: "and", left, right })) : undefined;
}

/** Undefined for prose, such as `yes` or `not approved`, and for what calls a method. */
function formulaIn(condition: string): Expression | undefined {
  const marked = /^(?:[$#]\{([^]*)\}|=([^]*)|return\s([^]*);)$/.exec(condition);
  const text = (marked?.slice(1).find(Boolean) ?? condition).replace(
    /(?:\w+:)?getDataObject\(\s*["']([^"']*)["']\s*\)/g,
    "$1",
  );
  const formula = marked || /[<>=]/.test(text) ? parseGuard(text) : undefined;
  return typeof formula === "object" ? formula : undefined;
}

/** The words by which a node may name a variable that it sets: in its outputs, script, form, mappings and listeners. */
function wordsIn({ source, writes, host }: FlowNode): Set<string> {
  const texts = [...(host ? wordsIn(host) : []), ...writes, ...writes.map((name) => name.replace(/\W/g, ""))];
  const parts: XmlElement[] = [source];
  for (const part of parts) {
    const { id: _, name: __, ...others } = part.attributes;
    texts.push(part.text, Object.values(part === source ? others : part.attributes).join(" "));
    for (const inner of part.children) if (!HARMLESS.test(inner.name)) parts.push(inner);
  }
  return new Set(
    texts
      .join(" ")
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu),
  );
}
