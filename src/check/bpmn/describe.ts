import { unique } from "../../core/arrays.js";
import { capitalised, listed, quoted } from "../../core/wording.js";
import type { Fault } from "../../explain/fault.js";
import { waitOf, type Site } from "../../explain/locate.js";
import { awaitedMessages, isGateway, startEventsOf, triggerOf, type FlowNode } from "../../formats/bpmn/elements.js";
import type { Step } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { branchLabel, mention, mentionFlow, mentionMessage, shortMention } from "../../formats/bpmn/wording.js";
import { holders, type NetRun } from "../../net/net-run.js";
import type { Structure } from "../../net/structure.js";
import type { Finding } from "../finding.js";
import { waitingNode } from "./waiting.js";

type Description = Pick<Finding, "message" | "elements">;
type Element = { readonly origin: { readonly id: string } } | undefined;

/** Flows behind an overfull one that a finding lists as overfull too. */
const MOST_ECHOES = 5;

/** Puts a fault in a modeller's words. */
export class Describer {
  private readonly origin: Step | undefined;

  constructor(
    private readonly translation: Translation,
    private readonly structure: Structure,
    private readonly run: NetRun,
    private readonly site: Site,
  ) {
    this.origin = this.stepAt(site.origin);
  }

  describe(fault: Fault): Description {
    if (fault.kind === "lack-of-synchronization") return this.twoTokens(fault.place);
    if (fault.kind === "deadlock") return this.deadlock(fault.join);
    const cycle = fault.path.slice("loop" in fault ? fault.loop : 0);
    const nodes = unique(cycle.flatMap((step) => this.translation.steps[step].node ?? []));
    const named = nodes.some((node) => !isGateway(node)) ? nodes.filter((node) => !isGateway(node)) : nodes;
    return {
      message: `The process can never finish: it goes round ${listed(named.map(mention))} with no way out`,
      elements: ids(...nodes, this.origin?.node),
    };
  }

  private deadlock(join: number | undefined): Description {
    const { translation, run, origin } = this;
    const node = join === undefined ? undefined : waitingNode(translation, join, run.marking);
    if (join === undefined || node === undefined) {
      const left = translation.spots.filter(({ kind }, place) => run.marking[place] > 0 && kind !== "memory");
      const names = unique(
        left.map((spot) => (spot.flow ? mentionFlow(spot.flow) : quoted(spot.origin.name ?? spot.origin.id))),
      );
      return {
        message: `Nothing can happen any more, and tokens are left on ${listed(names)}`,
        elements: ids(...left),
      };
    }
    const { missing, blocking } = waitOf(this.structure, join, run.marking);
    const flows = missing
      .flatMap((place) => translation.spots[place].flow ?? [])
      .filter(({ target }) => target === node);
    const waiters =
      node.kind === "eventBased" ? node.outgoing.map(({ target }) => target) : [node, ...startEventsOf(node.body)];
    const messages = waiters.flatMap(awaitedMessages);
    const signals = waiters
      .flatMap((one) => triggerOf(one, "signal")?.key ?? [])
      .map((key) => `the signal ${quoted(key)}`);
    const blockers = blocking.map((place) => translation.spots[place]);
    let reason = `waits for ever for ${listed([...messages.map(mentionMessage), ...signals], "or")}`;
    if (triggerOf(node, "link")) reason = "leads nowhere: no catching link event beside it has its name";
    else if (missing.some((place) => translation.spots[place].suffix === "arrived"))
      reason = `waits for ever for the ${node.startQuantity} tokens that its startQuantity asks for`;
    else if (isGateway(node) && missing.length > 0 && node.kind === "parallel")
      reason = `waits for ever for a token from ${listed(unique(flows.map(({ source }) => shortMention(source))))}`;
    else if (messages.length + signals.length === 0) {
      const holding = blockers.map((spot) =>
        spot.flow ? mentionFlow(spot.flow) : quoted(spot.origin.name ?? spot.origin.id),
      );
      reason = `waits for ever for ${holding.length > 0 ? `the token on ${listed(holding)}, which is stuck too` : "a token that is stuck too"}`;
    }
    return {
      message: `${capitalised(mention(node))} ${reason}${origin?.node && origin.node !== node ? `, because ${decision(origin)}` : ""}`,
      elements: ids(node, ...flows, ...messages, ...blockers, origin?.node),
    };
  }

  private twoTokens(place: number): Description {
    const { translation, run, site, origin } = this;
    const spot = translation.spots[place];
    const arrivals = unique(holders(run, [place]).flatMap((event) => this.stepAt(event)!.node ?? []));
    const meeting = this.stepAt(site.meeting)?.node ?? arrivals[0];
    const fork = origin?.node;
    const isLoop = fork !== undefined && fork === meeting;
    const where = meeting === spot.node && spot.kind === "count" ? "there" : `at ${mention(meeting)}`;
    const cause =
      meeting.completionQuantity > 1
        ? `${mention(meeting)} has a completionQuantity of ${meeting.completionQuantity}`
        : meeting.host && !meeting.interrupts
          ? `${mention(meeting)} does not interrupt, and can fire again`
          : isLoop
            ? `${mention(fork)} can pass a second token on before the first has moved`
            : fork === undefined || fork === meeting
              ? `tokens that start apart meet ${where}, and nothing waits for both`
              : `the parallel branches from ${mention(fork)} meet ${where}, and nothing waits for both`;
    if (spot.kind === "count")
      return { message: `${capitalised(mention(spot.node!))} is reached twice: ${cause}`, elements: ids(spot, fork) };
    const next = spot.flow?.target ?? spot.node!;
    const effect = next.kind === "activity" ? "can run twice" : "is reached twice";
    const namesNext = spot.flow && mentionFlow(spot.flow).endsWith(shortMention(next));
    const subject = spot.flow
      ? `Two tokens can lie on ${mentionFlow(spot.flow)}, ${namesNext ? "which then" : `so ${shortMention(next)}`}`
      : capitalised(mention(next));
    const echoes = [];
    for (
      let at = next;
      at.kind === "activity" && !at.body && at.outgoing.length === 1 && echoes.length < MOST_ECHOES;
      at = at.outgoing[0].target
    ) {
      if (awaitedMessages(at).length > 0) break;
      echoes.push(at.outgoing[0]);
    }
    return { message: `${subject} ${effect}: ${cause}`, elements: ids(spot, ...arrivals, fork, next, ...echoes) };
  }

  private stepAt(event: number | undefined): Step | undefined {
    return event === undefined ? undefined : this.translation.steps[this.run.events[event].action];
  }
}

function decision({ node, chosen, role }: Step): string {
  if (chosen?.length === 0) return `${mention(node!)} takes none of its flows`;
  if (chosen)
    return `${mention(node!)} takes only ${chosen.length > 1 ? "the flows" : "the flow"} ${listed(chosen.map((flow) => `${flow.origin.name ? "" : "to "}${quoted(branchLabel(flow))}`))}`;
  if (node!.host) return `${mention(node!)} ${node!.interrupts ? "interrupts its activity" : "fires"}`;
  if (node!.boundaries.length > 0 && role !== "route") return `${mention(node!)} completes without its boundary event`;
  if (node!.kind === "start") return `the process starts at ${mention(node!)}`;
  return `${mention(node!)} ${node!.kind === "activity" && role !== "route" ? "completes" : "happens"} first`;
}

export function describeDead(node: FlowNode): Finding {
  const reason = node.isEventSubProcess
    ? "its event never comes"
    : node.isForCompensation
      ? "no compensation event asks for it"
      : node.incoming.length === 0
        ? "no flow leads to it"
        : awaitedMessages(node).length > 0
          ? "no token reaches it together with its message"
          : "no token reaches it";
  return {
    kind: "dead-transition",
    message: `${capitalised(mention(node))} can never run: ${reason}`,
    elements: ids(node),
  };
}

function ids(...elements: Element[]): string[] {
  return unique(elements.flatMap((element) => element?.origin.id ?? []));
}
