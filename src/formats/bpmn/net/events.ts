import { cached, unique } from "../../../core/arrays.js";
import { awaitedMessages, startEventsOf, triggerOf, type FlowNode, type Trigger } from "../elements.js";
import type { Scope } from "./draft.js";
import { recurs, signalsOf } from "./reach.js";
import type { Arcs, Wiring } from "./wiring.js";

/** An event that can catch something while a place is marked. */
export interface Catcher {
  readonly node: FlowNode;
  /** Where its token starts: beside the activity, or beside the event sub-process. */
  readonly scope: Scope;
  /** Marked while it listens. */
  readonly alert: number;
  /** What catching does to the work that was going on. Without it, `alert` stays marked. */
  readonly stops?: { readonly wipes?: Scope; readonly clears?: readonly number[] };
  /** Adds the event's own steps, with these arcs beside their own. */
  readonly fire: (arcs: Omit<Arcs, "chosen">) => void;
}

const THROWN = new Set(["signal", "error", "escalation", "cancel"]);

/** Connects what is thrown with what catches it. A throw stops the interrupted work at once; the catch follows. */
export class Events {
  /** Error and cancel end events that nothing catches. */
  readonly uncaught = new Set<FlowNode>();
  /** Events from outside that leave their activity running and can recur, where one firing stands for all. */
  readonly firingOnce = new Set<FlowNode>();
  /** Such events of which the net has one firing only, although a second could change something. */
  readonly cutShort = new Set<FlowNode>();

  private readonly catchers: Catcher[] = [];
  /** Per scope, the events that catch what is thrown in it: those of its event sub-processes, and on its boundary. */
  private readonly inside = new Map<Scope, Catcher[]>();
  private readonly around = new Map<Scope, Catcher[]>();
  private readonly throws: { node: FlowNode; scope: Scope; arcs: Arcs }[] = [];
  /** Per signal, the start events of processes that wait for it. */
  private readonly queues = new Map<string | undefined, number[]>();
  private readonly signallers = new Map<string | undefined, FlowNode[]>();
  private readonly raised = new Set<Catcher>();

  constructor(private readonly wiring: Wiring) {
    for (const node of wiring.definitions.nodes) {
      if (node.kind !== "throw" && node.kind !== "end") continue;
      for (const key of signalsOf(node)) cached(this.signallers, key, () => []).push(node);
    }
  }

  /** The events in the model that throw a signal which this one catches. */
  signallersOf(node: FlowNode): FlowNode[] {
    return signalsOf(node).flatMap((key) => this.signallers.get(key) ?? []);
  }

  /** A place that counts the signals for a start event. */
  queueFor(start: FlowNode): number {
    const queue = this.wiring.of(undefined, start, "message", "signals");
    for (const key of signalsOf(start)) cached(this.queues, key, () => []).push(queue);
    return queue;
  }

  /** @param covers The scope from which errors and escalations reach it. */
  listen(catcher: Catcher, covers?: Scope): void {
    this.catchers.push(catcher);
    if (covers) cached(catcher.node.kind === "start" ? this.inside : this.around, covers, () => []).push(catcher);
  }

  /** Adds the step of a node once all catchers are known. */
  throw(scope: Scope, node: FlowNode, arcs: Arcs): void {
    if (!node.triggers.some(({ kind }) => THROWN.has(kind))) this.wiring.step(node, "run", arcs);
    else this.throws.push({ node, scope, arcs });
  }

  /** The catcher of an error, an escalation or a cancellation: the nearest, and there the one that names it. */
  catcherOf(thrown: Trigger, from: Scope): Catcher | undefined {
    const among = (catchers: readonly Catcher[] = []): Catcher | undefined => {
      const having = (fits: (own: Trigger) => boolean | undefined): Catcher | undefined =>
        catchers.find(({ node }) => node.triggers.some((own) => own.kind === thrown.kind && fits(own)));
      return (
        having(({ key }) => key === thrown.key) ??
        having(({ key }) => key === undefined) ??
        having(({ lacksCode }) => lacksCode)
      );
    };
    let isHandling = false;
    for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
      const catcher = (isHandling ? undefined : among(this.inside.get(scope))) ?? among(this.around.get(scope));
      if (catcher) return catcher;
      isHandling = scope.owner?.isEventSubProcess === true;
    }
    return undefined;
  }

  /** Call it once, when every scope is wired. */
  connect(): void {
    const listeners = new Map<string | undefined, Catcher[]>();
    for (const catcher of this.catchers)
      for (const key of signalsOf(catcher.node)) cached(listeners, key, () => []).push(catcher);
    for (const { node, scope, arcs } of this.throws) {
      this.wiring.budget?.check();
      const signals = signalsOf(node);
      const queued = { ...arcs, to: [...arcs.to, ...signals.flatMap((key) => this.queues.get(key) ?? [])] };
      this.connectThrow(node, scope, queued, unique(signals.flatMap((key) => listeners.get(key) ?? [])));
    }
    for (const catcher of this.catchers) this.connectCatcher(catcher);
  }

  private connectThrow(node: FlowNode, scope: Scope, arcs: Arcs, listeners: readonly Catcher[]): void {
    const { wiring } = this;
    const aimed: Catcher[] = [];
    const wipes = [...(arcs.wipes ?? [])];
    for (const thrown of node.triggers) {
      if (!THROWN.has(thrown.kind) || thrown.kind === "signal") continue;
      const catcher = this.catcherOf(thrown, scope);
      if (catcher) aimed.push(catcher);
      else if (thrown.kind !== "escalation") {
        this.uncaught.add(node);
        wipes.push(scope.root);
      }
    }
    // A boundary listens for as long as anything runs inside, and so do event sub-processes until one interrupts.
    const isSure = (catcher: Catcher): boolean => {
      for (let at: Scope | undefined = scope; at; at = at.parent) {
        if (this.around.get(at)?.includes(catcher)) return true;
        if (at.owner?.isEventSubProcess && this.inside.get(at.parent!)?.includes(catcher)) return false;
        if (this.inside.get(at)?.includes(catcher)) return true;
      }
      return false;
    };
    const catchers = [...aimed, ...listeners];
    const unsure = unique(listeners.filter((catcher) => !isSure(catcher)).map(({ alert }) => alert));
    for (const marked of [[], ...wiring.subsets(node, unsure)]) {
      const unless = unsure.filter((alert) => !marked.includes(alert));
      const reached = catchers.filter(({ alert }) => !unless.includes(alert));
      wiring.step(node, "run", this.reaching({ ...arcs, wipes, unless }, reached));
    }
  }

  /** The throw's arcs with the effects of the catchers. Nothing is left inside a scope that it empties. */
  private reaching(arcs: Arcs, reached: readonly Catcher[]): Arcs {
    const { wiring } = this;
    const stopping = new Map(reached.toReversed().flatMap((one) => (one.stops ? [[one.alert, one] as const] : [])));
    const catchers = reached.filter((one) => !one.stops || stopping.get(one.alert) === one);
    const wipedBy = (some: readonly Catcher[]): Scope[] => some.flatMap(({ stops }) => stops?.wipes ?? []);
    const survives = (place: number, wipes: readonly Scope[]): boolean =>
      !wipes.some((scope) => wiring.scopes[place]?.isWithin(scope));
    const alerts = unique(catchers.map(({ alert }) => alert));
    const wipes = unique([...arcs.wipes!, ...wipedBy(catchers)]);
    const raised = catchers.flatMap((catcher) => {
      const place = this.raise(catcher);
      return survives(place, [...arcs.wipes!, ...wipedBy(catchers.filter((other) => other !== catcher))])
        ? [place]
        : [];
    });
    const kept = [...arcs.to, ...alerts.filter((alert) => !stopping.has(alert))];
    return {
      ...arcs,
      from: unique([...arcs.from, ...alerts]),
      to: [...kept.filter((place) => survives(place, wipes)), ...raised],
      clears: catchers.flatMap(({ stops }) => stops?.clears ?? []),
      wipes,
    };
  }

  private raise(catcher: Catcher): number {
    this.raised.add(catcher);
    return this.wiring.of(catcher.scope, catcher.node, "busy", "caught");
  }

  private fireAgain({ node, scope, alert, fire }: Catcher, fired: number): void {
    const again = this.wiring.of(scope, node, "memory", "again");
    fire({ from: [alert, fired], to: [alert, fired, again], unless: [again] });
  }

  private connectCatcher(catcher: Catcher): void {
    const { wiring } = this;
    const { node, scope, alert, stops, fire } = catcher;
    const isRaised = this.raised.has(catcher);
    if (isRaised) {
      const caught = this.raise(catcher);
      wiring.leads.push({ node, from: [alert], to: [caught] });
      fire({ from: [caught], to: [] });
    }
    if (isRaised && awaitedMessages(node).length === 0 && node.triggers.every(({ kind }) => THROWN.has(kind))) return;
    const effect = stops ? { to: [], clears: stops.clears, wipes: stops.wipes && [stops.wipes] } : { to: [alert] };
    for (const messages of wiring.awaited(node)) {
      if (stops || messages.length > 0) fire({ ...effect, from: [alert, ...messages] });
      else {
        const fired = wiring.of(scope, node, "memory", "fired");
        fire({ from: [alert], to: [alert, fired], unless: [fired] });
        if (!recurs(node)) continue;
        if (wiring.reach.keepsToItself(node)) this.firingOnce.add(node);
        // A second token on a boundary event's flow is a fault already, so a third would show nothing new.
        else if (node.host) this.fireAgain(catcher, fired);
        else this.cutShort.add(node);
      }
    }
  }
}

export function isCompensationHandler(node: FlowNode): boolean {
  return node.isEventSubProcess && startEventsOf(node.body).some((start) => triggerOf(start, "compensate"));
}

/** Errors and cancellations interrupt whatever the file says. */
export function interrupts(event: FlowNode): boolean {
  return event.interrupts || event.triggers.some(({ kind }) => kind === "error" || kind === "cancel");
}
