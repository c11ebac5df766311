import { quoted } from "../../core/wording.js";
import { isGateway, type FlowNode, type MessageFlow, type SequenceFlow } from "./elements.js";

const NOUNS = new Map([
  ["subProcess", "sub-process"],
  ["adHocSubProcess", "ad-hoc sub-process"],
  ["transaction", "transaction"],
  ["callActivity", "call activity"],
  ["eventBasedGateway", "event-based gateway"],
]);

/** What a modeller calls this kind of node, such as "parallel gateway" or "timer boundary event". */
export function nounOf(node: FlowNode): string {
  if (node.isEventSubProcess) return "event sub-process";
  const known = NOUNS.get(node.tag);
  if (known) return known;
  if (node.kind === "activity") return "task";
  if (isGateway(node)) return `${node.kind} gateway`;
  const trigger = node.triggers.length === 1 ? node.triggers[0].kind.replace("compensate", "compensation") : "";
  const position = node.kind === "catch" || node.kind === "throw" ? (trigger ? "" : "intermediate") : node.kind;
  return [trigger, position, "event"].filter(Boolean).join(" ");
}

/** Nodes that are searched for a name on each side. */
const NEIGHBOURHOOD = 6;

function before({ host, incoming }: FlowNode, most: number): FlowNode[] {
  return host ? [host] : incoming.slice(0, most).map(({ source }) => source);
}

function after({ outgoing }: FlowNode, most: number): FlowNode[] {
  return outgoing.slice(0, most).map(({ target }) => target);
}

/**
 * A node without a name is known by a neighbour that has one, on the side where it has fewer flows. Its id is added
 * if that neighbour lies further off, or has another such node on the same side.
 */
function bearing(node: FlowNode, quote: (name: string) => string): string {
  const sides = [
    { word: node.host ? "on" : "after", next: before, back: node.host ? (one: FlowNode) => one.boundaries : after },
    { word: "before", next: after, back: before },
  ];
  if (node.incoming.length > node.outgoing.length) sides.reverse();
  const isNamed = ({ origin }: FlowNode): boolean => origin.name !== undefined;
  const isAlike = (other: FlowNode): boolean => other !== node && !isNamed(other) && nounOf(other) === nounOf(node);
  for (const { word, next, back } of sides) {
    const neighbour = next(node, Infinity).find(isNamed);
    const hasTwin = (most: number): boolean => back(neighbour!, most).some(isAlike);
    if (neighbour && !hasTwin(NEIGHBOURHOOD) && !hasTwin(Infinity)) return `${word} ${quote(neighbour.origin.name!)}`;
  }
  for (const { word, next } of sides) {
    const near = new Set([node]);
    for (const one of near) {
      if (isNamed(one)) return `${quote(node.origin.id)} ${word} ${quote(one.origin.name!)}`;
      if (near.size <= NEIGHBOURHOOD) for (const further of next(one, NEIGHBOURHOOD)) near.add(further);
    }
  }
  return quote(node.origin.id);
}

/** A node as a row of a table or a label in a picture. */
export function labelOf(node: FlowNode): string {
  return node.origin.name ?? `${nounOf(node)} ${bearing(node, String)}`;
}

/** A node within a sentence. */
export function mention(node: FlowNode): string {
  const { name } = node.origin;
  if (name === undefined) return `the ${nounOf(node)} ${bearing(node, quoted)}`;
  return node.kind === "activity" ? quoted(name) : `the ${nounOf(node)} ${quoted(name)}`;
}

/** A node without its neighbours, for where the sentence has named one already. */
export function shortMention(node: FlowNode): string {
  return node.origin.name === undefined ? `the ${nounOf(node)} ${quoted(node.origin.id)}` : mention(node);
}

/** A branch as one of a gateway's choices. */
export function branchLabel({ origin, target }: SequenceFlow): string {
  return origin.name ?? target.origin.name ?? `${nounOf(target)} ${target.origin.id}`;
}

export function mentionFlow({ origin, source, target }: SequenceFlow): string {
  if (origin.name !== undefined) return `the flow ${quoted(origin.name)} to ${shortMention(target)}`;
  if (target.origin.name !== undefined && target.incoming.length === 1) return `the flow to ${mention(target)}`;
  if (source.origin.name !== undefined && source.outgoing.length === 1) return `the flow from ${mention(source)}`;
  return `the flow from ${shortMention(source)} to ${shortMention(target)}`;
}

export function mentionMessage({ origin, source, target }: MessageFlow): string {
  const isOneOfSeveral = origin.name === undefined && source && target && source.messagesOut.length > 1;
  if (isOneOfSeveral) return `the message from ${mention(source)} to ${mention(target)}`;
  const name = origin.name === undefined ? "" : ` ${quoted(origin.name)}`;
  return `the message${name}${source ? ` from ${mention(source)}` : ""}`;
}
