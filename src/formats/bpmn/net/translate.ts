import { cached, unique } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import { displayName } from "../../../core/origin.js";
import type { Net } from "../../../net/net.js";
import {
  awaitedMessages,
  isGateway,
  isInclusive,
  startEventsOf,
  triggerOf,
  type Container,
  type Definitions,
  type FlowNode,
  type SequenceFlow,
} from "../elements.js";
import { Activities } from "./activities.js";
import { Branches } from "./branches.js";
import { doubtsOf, type Doubt } from "./doubts.js";
import { Scope, type Draft, type Spot, type Step } from "./draft.js";
import { Events, interrupts, isCompensationHandler } from "./events.js";
import { wireInclusiveJoins, type InclusiveJoin } from "./inclusive-join.js";
import type { Reach } from "./reach.js";
import { Wiring, type Arcs } from "./wiring.js";

export interface TranslateOptions {
  /** The end events whose firings are counted; by default all. */
  readonly counts?: "all" | "none";
  /** Leave out branches that others stand for, unless they hold an element that this accepts. */
  readonly omitUnless?: (element: FlowNode | SequenceFlow) => boolean;
  /** Adds to the places and steps before the arcs are laid. */
  readonly amend?: (draft: Draft, definitions: Definitions) => unknown;
  readonly budget?: Budget;
}

/** A net, with what each of its places and transitions stands for. */
export interface Translation {
  readonly net: Net;
  readonly spots: readonly Spot[];
  /** Per place, the scope in which it lies. */
  readonly scopes: readonly (Scope | undefined)[];
  readonly steps: readonly Step[];
  /** What was left out, each with the split that leads to it. */
  readonly omitted: ReadonlyMap<FlowNode | SequenceFlow, FlowNode>;
  /** Nodes with so many choices that the net has only some of them. */
  readonly tooWide: ReadonlySet<FlowNode>;
  readonly uncaught: ReadonlySet<FlowNode>;
  readonly firingOnce: ReadonlySet<FlowNode>;
  readonly reach: Reach;
  /** Where the net does not do all that the model does, or does something else. */
  readonly doubts: readonly Doubt[];
}

/** The token game of BPMN 2.0, chapter 13, as a net with inhibitor and reset arcs. */
export function translate(definitions: Definitions, options: TranslateOptions = {}): Translation {
  return new Translator(definitions, options).translation();
}

class Translator {
  private readonly branches: Branches;
  private readonly wiring: Wiring;
  private readonly events: Events;
  private readonly activities: Activities;
  private readonly joins: InclusiveJoin[] = [];
  private readonly wired = new Set<Container>();
  private readonly links = new Map<Container, Map<string | undefined, FlowNode[]>>();

  constructor(
    private readonly definitions: Definitions,
    private readonly options: TranslateOptions,
  ) {
    this.branches = new Branches(definitions, options.omitUnless, options.budget);
    this.wiring = new Wiring(definitions, options.omitUnless ? this.branches.omissions() : new Map(), options.budget);
    this.events = new Events(this.wiring);
    this.activities = new Activities(this.wiring, this.events);
  }

  translation(): Translation {
    const { definitions, wiring, events, activities } = this;
    const called = new Set(definitions.nodes.map(({ body }) => body));
    const inPools = new Set(definitions.pools.map(({ process }) => process));
    for (const process of definitions.processes) if (!called.has(process) || inPools.has(process)) this.run(process);
    for (const process of definitions.processes) if (!this.wired.has(process)) this.run(process);
    events.connect();
    wireInclusiveJoins(wiring, this.joins, this.branches.blocks);
    this.options.amend?.(wiring, definitions);
    const { spots, scopes, steps, omitted, tooWide } = wiring;
    const { uncaught, firingOnce } = events;
    const net = wiring.build(definitions.name);
    const doubts = doubtsOf(wiring, activities.recursive, events.cutShort);
    return { net, spots, scopes, steps, omitted, tooWide, uncaught, firingOnce, reach: wiring.reach, doubts };
  }

  private run(process: Container): void {
    const { pending } = this.activities;
    this.scope(new Scope(process));
    for (let next = pending.pop(); next; next = pending.pop()) this.scope(next);
  }

  private scope(scope: Scope): void {
    const { wiring } = this;
    const { container, owner } = scope;
    this.options.budget?.check();
    this.wired.add(container);
    const handlers = container.nodes.filter((node) => node.isEventSubProcess && !isCompensationHandler(node));
    const opening = handlers.length > 0 ? [wiring.listening(scope)] : [];
    const starts = startsOf(scope);
    const seeds = new Map<FlowNode, number>();
    if (!owner) this.startProcess(scope, starts, opening, seeds);
    else if (!owner.isEventSubProcess || scope.undoes || starts.length === 0) {
      const from = [wiring.starting(scope)];
      if (starts.length === 0) this.startImplicitly(scope, { from, to: opening }, seeds);
      for (const start of starts)
        for (const messages of wiring.awaited(start))
          this.begin(scope, start, {
            from: [...from, ...messages],
            to: [...opening, ...this.stillAwaited(scope, start)],
          });
    } else for (const start of starts) this.startHandler(scope, start, opening);

    for (const handler of handlers) this.activities.eventSubProcess(scope, handler);
    // What follows an instantiating gateway starts the process, and is an ordinary node too if a token can come to it.
    const skipped = new Set(
      starts.filter(({ incoming }) => incoming.length < 2 && incoming[0]?.source.kind !== "parallel"),
    );
    for (const node of wiring.present(container.nodes)) {
      if (node.kind === "boundary" || node.kind === "start" || node.isEventSubProcess) continue;
      const inputs = seeds.has(node) ? [seeds.get(node)!] : wiring.inputs(scope, node);
      if (node.kind === "catch" && triggerOf(node, "link")) inputs.push(wiring.of(scope, node, "flow"));
      if (inputs.length > 0 && !skipped.has(node)) this.node(scope, node, inputs);
    }
  }

  /** A process starts once by a trigger from outside, and again for each message or signal, when it is not running. */
  private startProcess(scope: Scope, starts: FlowNode[], opening: number[], seeds: Map<FlowNode, number>): void {
    const { wiring, events } = this;
    const triggers = starts.flatMap((start) => {
      const isSignalled = events.signallersOf(start).some(({ container }) => container !== scope.container);
      const messages = isSignalled && awaitedMessages(start).length === 0 ? [] : wiring.awaited(start);
      return [...messages, ...(isSignalled ? [[events.queueFor(start)]] : [])].map((from) => ({ start, from }));
    });
    const isTracked = opening.length > 0 || triggers.some(({ from }) => from.length > 0);
    const unless = isTracked ? [wiring.running(scope)] : [];
    const to = [...opening, ...unless];
    const { origin } = scope.container;
    const first = (): number[] => [
      wiring.shared(undefined, scope, { kind: "busy", origin, suffix: "start", tokens: 1 }),
    ];
    if (starts.length === 0) this.startImplicitly(scope, { from: first(), to }, seeds);
    for (const { start, from } of triggers)
      this.begin(scope, start, {
        from: from.length > 0 ? from : first(),
        to: [...to, ...this.stillAwaited(scope, start)],
        unless,
      });
    if (!isTracked) return;
    const ending = { ...origin, name: `end of ${displayName(origin)}` };
    wiring.steps.push({ origin: ending, role: "route", from: unless, to: [], closes: scope });
  }

  /** Without a start event, all that no flow enters starts together. In an ad-hoc sub-process it merely may. */
  private startImplicitly(scope: Scope, { from, to }: Arcs, seeds: Map<FlowNode, number>): void {
    const { container, owner } = scope;
    const kind = owner?.tag === "adHocSubProcess" ? "memory" : "busy";
    for (const node of container.nodes) {
      const isStartedOtherwise = node.host || node.isEventSubProcess || node.isForCompensation;
      if (node.incoming.length === 0 && !isStartedOtherwise && !triggerOf(node, "link"))
        seeds.set(node, this.wiring.of(scope, node, kind, "ready"));
    }
    const { origin } = owner ?? container;
    const name = `start of ${displayName(origin)}`;
    this.wiring.steps.push({
      node: owner,
      origin: { ...origin, name },
      role: "route",
      from,
      to: [...to, ...seeds.values()],
    });
  }

  private startHandler(inner: Scope, start: FlowNode, opening: number[]): void {
    const { wiring } = this;
    const scope = inner.parent!;
    const running = wiring.running(inner);
    const stops = interrupts(start) ? { wipes: scope } : undefined;
    const fire = ({ to, unless = [], ...arcs }: Arcs): void =>
      this.begin(inner, start, {
        ...arcs,
        to: [...to, ...opening, running],
        unless: stops ? unless : [...unless, running],
      });
    this.events.listen({ node: start, scope, alert: wiring.listening(scope), stops, fire }, scope);
  }

  private begin(scope: Scope, start: FlowNode, arcs: Arcs): void {
    const { wiring } = this;
    for (const { to, chosen } of wiring.outcomes(scope, start))
      wiring.step(start, "run", { ...arcs, chosen, to: [...arcs.to, ...to, ...wiring.sent(start)] });
  }

  /** After the first event behind a parallel instantiating gateway, the process waits for the others. */
  private stillAwaited(scope: Scope, start: FlowNode): number[] {
    const gateways = start.incoming
      .map(({ source }) => source)
      .filter((one) => isInstantiating(one) && one.kind === "parallel");
    const others = gateways.flatMap(({ outgoing }) => outgoing.filter(({ target }) => target !== start));
    return others.map((flow) => this.wiring.flow(scope, flow));
  }

  private node(scope: Scope, node: FlowNode, inputs: number[]): void {
    const { wiring } = this;
    const outcomes = wiring.outcomes(scope, node);
    if (node.kind === "activity") return this.activities.activity(scope, node, { inputs, outcomes });
    const block = this.branches.blocks.get(node);
    if (node.kind === "parallel" || (block?.join === node && block.split.kind === "parallel")) {
      for (const outcome of outcomes) wiring.step(node, "run", { ...outcome, from: inputs });
    } else if (isInclusive(node) && inputs.length > 1) this.joins.push({ node, scope, inputs, outcomes });
    else if (node.kind === "catch" && this.events.signallersOf(node).length > 0) {
      const [alert] = inputs;
      // The event moves its tokens to one flow, so that it listens in one place.
      const waiting = inputs.length === 1 ? alert : wiring.of(scope, node, "flow", "waiting");
      if (inputs.length > 1) for (const input of inputs) wiring.step(node, "route", { from: [input], to: [waiting] });
      this.events.listen({ node, scope, alert: waiting, stops: {}, fire: (arcs) => this.begin(scope, node, arcs) });
    } else if (node.kind === "throw" || node.kind === "end") this.throwing(scope, node, inputs);
    else {
      for (const input of inputs)
        for (const messages of wiring.awaited(node))
          for (const { to, chosen } of outcomes)
            wiring.step(node, "run", { from: [input, ...messages], to: [...to, ...wiring.sent(node)], chosen });
    }
  }

  private throwing(scope: Scope, node: FlowNode, inputs: number[]): void {
    const { wiring } = this;
    const link = triggerOf(node, "link");
    const targets = (link && this.linksIn(scope.container).get(link.key)) ?? [];
    // A link that leads nowhere waits for ever, and shows as a deadlock.
    const never = link && targets.length === 0 ? [wiring.of(scope, node, "memory", "target")] : [];
    const terminates = triggerOf(node, "terminate");
    const extra = [...targets.map((target) => wiring.of(scope, target, "flow")), ...wiring.sent(node)];
    if (node.kind === "end" && !terminates && this.options.counts !== "none")
      extra.push(wiring.of(scope, node, "count"));
    const outcomes = wiring.outcomes(scope, node).map(({ to, chosen }) => ({ to: [...to, ...extra], chosen }));
    if (triggerOf(node, "compensate")) return this.activities.compensate(scope, node, { inputs, outcomes });
    for (const input of inputs)
      for (const messages of wiring.awaited(node))
        for (const outcome of outcomes) {
          const arcs = {
            ...outcome,
            from: [input, ...messages, ...never],
            wipes: terminates && [terminates.endsAll ? scope.root : scope],
          };
          this.events.throw(scope, node, arcs);
        }
  }

  /** The catching links by their names. */
  private linksIn(container: Container): Map<string | undefined, FlowNode[]> {
    return cached(this.links, container, () => {
      const links = new Map<string | undefined, FlowNode[]>();
      for (const node of container.nodes) {
        const link = node.kind === "catch" && triggerOf(node, "link");
        if (link) cached(links, link.key, () => []).push(node);
      }
      return links;
    });
  }
}

function isInstantiating({ instantiates, incoming }: FlowNode): boolean {
  return instantiates && incoming.length === 0;
}

/** The nodes by one of which the scope starts. A call starts a process by its plain start events, if it has any. */
function startsOf({ container, owner }: Scope): FlowNode[] {
  const events = startEventsOf(container);
  const plain = events.filter(({ triggers }) => triggers.length === 0);
  if (owner?.tag === "callActivity" && plain.length > 0) return plain;
  const instantiating = container.nodes
    .filter(isInstantiating)
    .flatMap((node) => (isGateway(node) ? node.outgoing.map(({ target }) => target) : [node]));
  return unique([...events, ...instantiating]);
}
