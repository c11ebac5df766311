import { cached } from "../../../core/arrays.js";
import { awaitedMessages, sentMessages, triggerOf, type FlowNode } from "../elements.js";
import { downstreamFirst } from "./branches.js";
import { Scope, tooLarge } from "./draft.js";
import { interrupts, isCompensationHandler, type Events } from "./events.js";
import { recurs } from "./reach.js";
import { times, type Arcs, type Ports, type Wiring } from "./wiring.js";

const DEEPEST_SCOPE = 500;
/** Past these counts the net has a loop that may go on for any time, or one instance, and the translation a doubt. */
export const MOST_ROUNDS = 1_000;
export const MOST_INSTANCES = 20;

/** Tasks, sub-processes and calls, with their boundary events, their repetition and their compensation. */
export class Activities {
  /** Scopes whose nodes are yet to be wired. */
  readonly pending: Scope[] = [];
  readonly recursive = new Set<FlowNode>();

  private readonly insides = new Map<Scope, Map<FlowNode, Scope>>();
  private readonly undoable = new Map<FlowNode, boolean>();
  private readonly isCompensated: boolean;

  constructor(
    private readonly wiring: Wiring,
    private readonly events: Events,
  ) {
    this.isCompensated = wiring.definitions.nodes.some(
      (node) =>
        (node.kind === "throw" || node.kind === "end") && (triggerOf(node, "compensate") ?? triggerOf(node, "cancel")),
    );
  }

  eventSubProcess(scope: Scope, node: FlowNode): void {
    const { wiring } = this;
    const inner = this.insideOf(scope, node);
    if (!inner) return;
    this.pending.push(inner);
    wiring.step(node, "finish", { from: [wiring.running(inner)], to: wiring.sent(node), closes: inner }, ending);
  }

  /** An activity is one step, unless something can happen while it runs. It runs one instance at a time. */
  activity(scope: Scope, node: FlowNode, given: Ports, undoes?: Scope): void {
    const { wiring } = this;
    const { repetition } = node;
    const ports = node.startQuantity > 1 ? { ...given, inputs: [this.gather(scope, node, given)] } : given;
    const inner = this.insideOf(scope, node);
    const boundaries = node.boundaries.filter((event) => !triggerOf(event, "compensate"));
    const sendsFirst = sentMessages(node).length > 0 && node.tag !== "receiveTask";
    const rounds = this.roundsOf(node);
    const maySkip = repetition?.testsFirst && (inner !== undefined || wiring.reach.talks(node));
    const isOneStep =
      !inner &&
      !maySkip &&
      rounds === 1 &&
      !(sendsFirst && awaitedMessages(node).length + boundaries.length > 0) &&
      boundaries.every((event) => interrupts(event) && this.events.signallersOf(event).length === 0);
    const done = this.isCompensated && this.isUndoable(node) ? [this.done(scope, node)] : [];
    const complete = (from: number, sent: number[], add: (arcs: Arcs) => void): void => {
      for (const messages of wiring.awaited(node))
        for (const { to, chosen } of ports.outcomes)
          add({ from: [from].concat(messages), to: to.concat(sent, done), clears: done, chosen });
    };
    if (isOneStep) {
      for (const alert of ports.inputs) {
        complete(alert, wiring.sent(node), (arcs) => wiring.step(node, "run", arcs));
        for (const event of boundaries) this.boundary(scope, event, alert, []);
      }
      return;
    }

    const running = wiring.of(scope, node, "busy", "running");
    const [first, last] = sendsFirst ? [wiring.sent(node), []] : [[], wiring.sent(node)];
    const opening = [running, ...first, ...(inner ? [wiring.starting(inner)] : [])];
    const left = rounds > 1 && rounds < Infinity ? [wiring.of(scope, node, "memory", "rounds")] : [];
    const memory = [
      ...left,
      ...boundaries
        .filter((event) => !interrupts(event))
        .flatMap((event) =>
          (recurs(event) ? ["fired", "again"] : ["fired"]).map((suffix) => wiring.of(scope, event, "memory", suffix)),
        ),
    ];
    // Instances of a task that run side by side have all sent their messages before any has to be answered.
    const sendsAtOnce = !inner && repetition?.isSequential === false;
    const toGo = left.length > 0 ? times(rounds - 1, sendsAtOnce ? [...left, ...first] : left) : [];
    for (const input of ports.inputs) {
      wiring.step(node, "run", { from: [input], to: [...opening, ...toGo], unless: [running] });
      if (!maySkip) continue;
      for (const outcome of ports.outcomes)
        wiring.step(node, "route", { ...outcome, from: [input] }, (label) => `skip ${label}`);
    }
    const unless = repetition?.kind === "instances" && !repetition.condition ? left : [];
    complete(running, last, (arcs) =>
      wiring.step(node, "finish", { ...arcs, unless, clears: [...done, ...memory], closes: inner }, ending),
    );
    for (const messages of rounds > 1 ? wiring.awaited(node) : []) {
      const arcs = {
        from: [running, ...left, ...messages],
        to: [...(sendsAtOnce ? [running] : opening), ...last],
        closes: inner,
      };
      wiring.step(node, "route", arcs, (label) => `repeat ${label}`);
    }
    for (const event of boundaries) this.boundary(scope, event, running, memory, inner);
    if (!inner) return;
    inner.undoes = undoes;
    this.pending.push(inner);
  }

  /** A compensation event runs the handlers of the completed activities, the last first, and waits for each unless it goes on. */
  compensate(scope: Scope, event: FlowNode, ports: Ports): void {
    const { key: only, goesOn } = triggerOf(event, "compensate")!;
    const isMeant = (node: FlowNode): boolean => only === undefined || node.origin.id === only;
    const around = scope.undoes ?? (scope.owner?.isEventSubProcess ? scope.parent! : scope);
    const undone = only !== undefined && scope.container.nodes.some(isMeant) ? scope : around;
    const [atOnce, afterwards] = goesOn ? [ports.outcomes, [{ to: [] }]] : [[{ to: [] }], ports.outcomes];
    const start = this.undo(scope, event, undone, undone.container.nodes.filter(isMeant), afterwards);
    for (const input of ports.inputs)
      for (const outcome of atOnce)
        this.wiring.step(event, "run", { ...outcome, from: [input], to: [...outcome.to, start] });
  }

  /** Collects the tokens that an activity needs to start, and returns the place that is marked when it has them. */
  private gather(scope: Scope, node: FlowNode, { inputs }: Ports): number {
    const { wiring } = this;
    const [arrived, ready] = ["arrived", "gathered"].map((suffix) => wiring.of(scope, node, "busy", suffix));
    for (const input of inputs)
      wiring.step(node, "route", { from: [input], to: [arrived] }, (label) => `token for ${label}`);
    const from = times(node.startQuantity, [arrived]);
    wiring.step(node, "route", { from, to: [ready] }, (label) => `all tokens for ${label}`);
    return ready;
  }

  private boundary(scope: Scope, node: FlowNode, alert: number, clears: number[], inner?: Scope): void {
    const { wiring } = this;
    let outcomes = wiring
      .outcomes(scope, node)
      .map(({ to, chosen }) => ({ to: [...to, ...wiring.sent(node)], chosen }));
    if (inner && triggerOf(node, "cancel") && inner.container.nodes.some((one) => this.isUndoable(one))) {
      const start = this.undo(scope, node, inner, inner.container.nodes, outcomes);
      outcomes = [{ to: [start], chosen: undefined }];
    }
    const fire = (arcs: Arcs): void => {
      for (const { to, chosen } of outcomes) wiring.step(node, "run", { ...arcs, chosen, to: [...arcs.to, ...to] });
    };
    const stops = interrupts(node) ? { wipes: inner, clears } : undefined;
    this.events.listen({ node, scope, alert, stops, fire }, inner);
  }

  /** Lays a chain of handlers in `scope`, each a copy of its own, and returns the place at which it starts. */
  private undo(
    scope: Scope,
    event: FlowNode,
    undone: Scope,
    nodes: readonly FlowNode[],
    outcomes: Ports["outcomes"],
  ): number {
    const { wiring } = this;
    const link = (): number =>
      wiring.place(scope, { kind: "busy", origin: event.origin, node: event, suffix: "undoing" });
    const lastFirst = (within: Scope, some: readonly FlowNode[]): [Scope, FlowNode][] => {
      const meant = new Set(some);
      const order = downstreamFirst(within.container.nodes).filter((node) => meant.has(node) && this.isUndoable(node));
      return order.map((node) => [within, node]);
    };
    const start = link();
    let at = start;
    const stack = lastFirst(undone, nodes).reverse();
    for (let top = stack.pop(); top; top = stack.pop()) {
      const [within, node] = top;
      const inner = this.insideOf(within, node);
      const handler = node.compensation ?? inner?.container.nodes.find(isCompensationHandler);
      if (!handler) {
        if (inner) stack.push(...lastFirst(inner, inner.container.nodes).reverse());
        continue;
      }
      const [done, input, next] = [this.done(within, node), link(), link()];
      wiring.step(
        event,
        "route",
        { from: [at, done], to: [input] },
        (label) => `${label}: undo ${node.origin.name ?? node.origin.id}`,
      );
      wiring.step(event, "route", { from: [at], to: [next], unless: [done] }, (label) => `${label}: nothing to undo`);
      // A copy of the node, so that it has places of its own here.
      const copy = { ...handler };
      this.activity(
        scope,
        copy,
        { inputs: [input], outcomes: [{ to: [next] }] },
        node.compensation ? undefined : inner,
      );
      at = next;
    }
    for (const outcome of outcomes) wiring.step(event, "route", { ...outcome, from: [at] }, ending);
    return start;
  }

  /** Marked once the activity has completed. No interruption clears it, only the end of its process. */
  private done(scope: Scope, node: FlowNode): number {
    const place = this.wiring.of(undefined, node, "memory", "done");
    scope.root.lasting.push(place);
    return place;
  }

  private isUndoable(node: FlowNode): boolean {
    return cached(this.undoable, node, () => {
      if (node.compensation) return true;
      const inside = node.tag === "callActivity" || node.isEventSubProcess ? [] : (node.body?.nodes ?? []);
      return inside.some((one) => isCompensationHandler(one) || this.isUndoable(one));
    });
  }

  private insideOf(scope: Scope, node: FlowNode): Scope | undefined {
    const { body } = node;
    if (!body) return undefined;
    for (let at: Scope | undefined = scope; at; at = at.parent) {
      if (at.container !== body) continue;
      this.recursive.add(node);
      return undefined;
    }
    if (scope.depth === DEEPEST_SCOPE) throw tooLarge(node.origin, `${DEEPEST_SCOPE} levels`);
    return cached(
      cached(this.insides, scope, () => new Map<FlowNode, Scope>()),
      node,
      () => new Scope(body, scope, node),
    );
  }

  /** How often it may run for one token. Repeating what nothing else can notice changes no property, so that is 1. */
  private roundsOf(node: FlowNode): number {
    const { repetition } = node;
    if (!repetition || !this.wiring.reach.talks(node)) return 1;
    const { kind, count = Infinity } = repetition;
    if (kind === "loop") return count <= MOST_ROUNDS ? count : Infinity;
    return count <= MOST_INSTANCES ? count : 1;
  }
}

function ending(label: string): string {
  return `end of ${label}`;
}
