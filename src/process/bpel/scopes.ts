import { cached, unique } from "../../core/arrays.js";
import { displayName, type Origin } from "../../core/origin.js";
import type { Slot } from "./action.js";
import { defaultCompensation, install } from "./compensation.js";
import { valuesOf, type Carrier, type Context, type Frame, type Region, type Stoppable } from "./context.js";
import { withEventHandlers } from "./events.js";
import { faultName, handlerOf, standardFault } from "./faults.js";
import type { BpelTranslation } from "./translation.js";
import type { BpelActivity, Catch, Scope } from "./tree.js";

export interface ScopeEnds {
  readonly from: number;
  readonly to: number;
  /** Where it goes on once it has handled a fault; `to` by default. */
  readonly handled?: number;
  /** Its data, if a counter or a message is put there before it starts. */
  readonly frame?: Frame;
}

/** An isolated scope: its first transition, the end of its transitions, and the declared variables around it. */
export interface Isolated {
  readonly busy: number;
  readonly enter: number;
  readonly end: number;
  readonly shared: ReadonlySet<number>;
}

export function scope(net: BpelTranslation, node: Scope, ends: ScopeEnds): void {
  new ScopeTranslation(net, node, ends).translate();
}

/**
 * Adds the steps that stop a region: one empties it, and one waits until the scopes in it have run their handlers.
 * Returns the place that is marked then.
 */
export function stop(net: BpelTranslation, region: Region, origin: Origin, from: number[], lasting: boolean): number {
  const place = (name: string): number => (lasting ? net.lasting(origin, name) : net.place(origin, name));
  const doomed = region.scopes.map((inner) => inner.doomed);
  const stopping = place("is stopping");
  net.move({ origin, silent: true, from, to: [stopping], clears: region.places, sets: doomed, stops: "scope" });
  if (doomed.length === 0) return stopping;
  const stopped = place("has stopped");
  const unless = region.scopes.map(({ busy }) => busy);
  net.move({ origin, silent: true, from: [stopping], to: [stopped], unless, clears: doomed });
  return stopped;
}

/** Stopping the outer region stops the inner. */
export function enclose(outer: Region, inner: Region): void {
  for (const place of inner.places) outer.places.push(place);
  for (const nested of inner.scopes) outer.scopes.push(nested);
}

/** Keeps isolated scopes apart if one writes a variable or partner link that the other uses. */
export function isolate({ builder, instance, budget }: BpelTranslation): void {
  const uses = instance.isolated.map(({ enter, end, shared }) => {
    const steps = builder.inscriptions.slice(enter, end);
    const among = (variables: number[]): number[] => unique(variables).filter((each) => shared.has(each));
    const writes = among(steps.flatMap((step) => step.writes));
    return { writes, all: new Set([...writes, ...among(steps.flatMap((step) => step.reads))]) };
  });
  const disturbs = (one: number, other: number): boolean => uses[one].writes.some((each) => uses[other].all.has(each));
  instance.isolated.forEach(({ enter, end }, one) =>
    instance.isolated.forEach((rival, other) => {
      if (other === 0) budget.check();
      const areApart = rival.enter >= end || rival.end <= enter;
      if (areApart && (disturbs(one, other) || disturbs(other, one))) builder.arc("inhibitor", rival.busy, enter);
    }),
  );
}

class ScopeTranslation {
  private readonly origin: Origin;
  private readonly outer: Context;
  private readonly frame: Frame;
  private readonly body: Region;
  private readonly state: Stoppable;
  /** Marked until it completes, faults or is terminated. */
  private readonly running: number;
  /** Marked when it ends without a word to the scope around it. */
  private readonly dropped: number;
  /** The requests of this scope, and of those inside, are the instance's from here on. */
  private readonly firstSlot: number;
  private slots: Slot[] = [];
  private held: number[] = [];

  constructor(
    private readonly net: BpelTranslation,
    private readonly node: Scope,
    private readonly ends: ScopeEnds,
  ) {
    const origin = (this.origin = node.origin);
    this.outer = net.context;
    this.frame = ends.frame ?? net.scopeFrame(node);
    this.body = net.region(node.exitOnStandardFault);
    this.state = { busy: net.lasting(origin, "is active"), doomed: net.lasting(origin, "must stop") };
    this.running = net.lasting(origin, "runs");
    this.dropped = net.lasting(origin, "has been terminated");
    this.firstSlot = net.instance.slots.length;
  }

  translate(): void {
    const { net, node, origin, frame, body, state, running, outer } = this;
    const start = this.initialize();
    const enter = net.builder.transitions.length;
    let done = -1;
    net.within({ region: body, frame, repeated: false }, () => {
      const first = net.before(node.body.origin);
      done = net.place(origin, "has done its work");
      net.move({ origin, silent: true, from: [start], to: [first, running, state.busy], tidies: true });
      withEventHandlers(net, node, first, done);
      this.demandReplies([done]);
    });
    for (const inner of frame.compensable) if (inner.done !== undefined) net.builder.arc("reset", inner.done, enter);
    this.complete(done);
    this.handleFaults();
    this.terminate();
    const forgets = { effect: { kind: "move" }, writes: valuesOf(frame) } as const;
    net.move({ origin, silent: true, from: [this.dropped, state.busy], clears: this.held, ...forgets });
    enclose(outer.region, body);
    outer.region.scopes.push(state);
    if (!node.isolated) return;
    const shared = new Set<number>();
    for (let around: Frame | undefined = outer.frame; around; around = around.parent) {
      for (const variable of around.variables.values()) shared.add(variable);
    }
    net.instance.isolated.push({ busy: state.busy, enter, end: net.builder.transitions.length, shared });
    net.links.holdBack(node, state.busy);
  }

  /** Gives variables their first values. A fault here is one of the scope around. */
  private initialize(): number {
    const { net, origin, frame, ends } = this;
    const copies = this.node.initializers;
    if (copies.length === 0) return ends.from;
    const ready = net.place(origin, "is initialised");
    const effect = { kind: "copy", copies, validates: [], initializes: true } as const;
    net.within({ frame }, () => net.attempt({ origin, silent: true, from: [ends.from], to: [ready], effect }));
    return ready;
  }

  /** Raises `missingReply`, where the translation stands, for each request that is still open. */
  private demandReplies(from: number[], unless?: number[], to?: number[]): void {
    const { net, origin } = this;
    const inside = new Set([...this.frame.slots.values()].flat());
    const around = new Set<Slot>();
    for (let frame = this.frame.parent; frame; frame = frame.parent) {
      for (const slots of frame.slots.values()) for (const slot of slots) around.add(slot);
    }
    for (const slot of net.instance.slots.slice(this.firstSlot)) if (!around.has(slot)) inside.add(slot);
    this.slots = [...inside];
    for (const slot of inside) {
      const outbox = net.hidden(origin, "unanswered", true);
      net.instance.outboxes.push(outbox);
      net.raise(standardFault("missingReply"), {
        origin: { ...origin, name: `${displayName(origin)} ends without a reply to ${slot.operation}` },
        from: [...from, slot.open],
        to,
        unless,
        sets: [slot.overdue],
        effect: { kind: "abandon", request: slot.request, outbox },
        reads: [slot.request, outbox],
        writes: [outbox],
        mishap: { kind: "missing-reply", slot },
      });
    }
  }

  private complete(done: number): void {
    const { net, node, origin, frame, state, ends } = this;
    const { catches, termination } = node;
    const handlers = [...catches.map(({ body }) => body), ...(termination ? [termination] : [])];
    // An event handler can raise a fault without holding up the scope's activity.
    const pending = node.events.length === 0 ? [] : [...this.body.raised.values()].map(({ place }) => place);
    const installing = install(net, node, frame, this.outer);
    net.move({
      origin,
      silent: true,
      from: [done, this.running, state.busy],
      to: [ends.to],
      unless: [...this.slots.map(({ open }) => open), ...pending],
      effect: { kind: "move" },
      ...installing,
      sets: [...net.links.leaving(handlers), ...(installing.sets ?? [])],
      writes: [...valuesOf(frame), ...(installing.writes ?? [])],
    });
  }

  private handleFaults(): void {
    const { net, node, origin, body } = this;
    const caught = new Map<Catch | undefined, Carrier[]>();
    for (const carrier of raisedIn(net, body))
      cached(caught, handlerOf(carrier.fault, node.catches), () => []).push(carrier);
    for (const [handler, carriers] of caught) {
      if (!handler && this.frame.compensable.length === 0) {
        this.passOn(
          carriers.map((carrier) => ({
            ...carrier,
            place: stop(net, body, origin, [carrier.place, this.running], true),
          })),
        );
        continue;
      }
      const activity: BpelActivity = handler?.body ?? {
        kind: "sequence",
        origin: { ...origin },
        body: [defaultCompensation(origin), { kind: "rethrow", origin: { ...origin }, implicit: true }],
      };
      const variable = handler?.variable;
      const frame = variable ? net.frame(handler.origin, [variable], { parent: this.frame }) : this.frame;
      const handles = carriers.map((carrier) => ({ ...carrier, place: net.lasting(origin, "handles a fault") }));
      this.held.push(...handles.map(({ place }) => place));
      const first = net.lasting(activity.origin, "is next");
      carriers.forEach(({ fault, place, data }, index) => {
        net.move({
          origin: handler ? { ...handler.origin, name: `catch ${faultName(fault)}` } : origin,
          silent: handler === undefined,
          from: [stop(net, body, origin, [place, this.running], true)],
          to: [first, handles[index].place],
          effect: { kind: "move", from: data },
          reads: [data],
          writes: [...(variable ? frame.variables.values() : [])],
        });
      });
      const { last, failures } = this.handler(activity, first, { frame, handles });
      this.leave(last, handles);
      this.passOn(failures);
    }
  }

  /** Raises faults in the scope around, unless that is being stopped. */
  private passOn(failures: readonly Carrier[]): void {
    const { net, origin, state } = this;
    for (const { fault, place, data } of failures) {
      const ending = { origin, silent: true, from: [place], to: [this.dropped] };
      net.raise(fault, { ...ending, unless: [state.doomed], rethrows: true }, data);
      net.move({ ...ending, needs: [state.doomed] });
    }
  }

  /** Goes on after a fault has been handled, unless the scope around is being stopped. */
  private leave(last: number, handles: readonly Carrier[]): void {
    const { net, node, origin, state, ends, dropped } = this;
    net.move({ origin, silent: true, from: [last], to: [dropped], needs: [state.doomed] });
    this.demandReplies([last], [state.doomed], [dropped]);
    net.move({
      origin,
      silent: true,
      from: [last, state.busy],
      to: [ends.handled ?? ends.to],
      unless: [state.doomed, ...this.slots.map(({ open }) => open)],
      clears: handles.map(({ place }) => place),
      sets: net.links.leaving([node]),
      effect: { kind: "move" },
      writes: valuesOf(this.frame),
    });
  }

  /** Runs the termination handler once the scopes inside have run theirs. A fault of the handler goes no further. */
  private terminate(): void {
    const { net, node, origin, frame, dropped } = this;
    if (this.outer.frame.parent === undefined) return;
    const activity = node.termination ?? (frame.compensable.length > 0 ? defaultCompensation(origin) : undefined);
    const first = activity ? net.lasting(activity.origin, "is next") : dropped;
    net.move({
      origin: { ...origin, name: `${displayName(origin)} is terminated` },
      silent: activity === undefined,
      from: [this.running],
      to: [first],
      needs: [this.state.doomed],
      unless: this.body.scopes.map(({ busy }) => busy),
    });
    if (!activity) return;
    const { last, failures } = this.handler(activity, first, { frame });
    for (const place of [last, ...failures.map((failure) => failure.place)]) net.route(origin, [place], [dropped]);
  }

  /** Adds a handler. Returns the place at which it completes, and those at which it has come to rest after a fault. */
  private handler(
    activity: BpelActivity,
    first: number,
    context: Partial<Context>,
  ): { last: number; failures: Carrier[] } {
    const { net, origin } = this;
    const region = net.region(this.node.exitOnStandardFault);
    const last = net.lasting(origin, "has run a handler");
    net.within({ region, compensates: this.frame, repeated: true, ...context }, () =>
      net.activity(activity, first, last),
    );
    const failures = raisedIn(net, region).map((carrier) => ({
      ...carrier,
      place: stop(net, region, origin, [carrier.place], true),
    }));
    return { last, failures };
  }
}

function raisedIn({ instance }: BpelTranslation, region: Region): Carrier[] {
  return [...region.raised.values()].filter(({ place }) => place !== instance.exiting);
}
