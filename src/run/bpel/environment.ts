import { NIL, type Constant, type Term } from "../../logic/term.js";
import type { Binding } from "../../net/coloured/coloured-net.js";
import type { Marking } from "../../net/net.js";
import type { Instance } from "../../process/bpel/action.js";
import type { Inbound } from "../../process/bpel/tree.js";
import type { StepOutcome } from "../result.js";
import { MOST_ADVANCES } from "../simulation.js";
import { DUE, type Answer, type Delivery, type Stage } from "./effects.js";
import type { GrowingPlan } from "./growth.js";
import { routesOf, type Route } from "./routing.js";

/** All that is outside the instances. */
export interface World {
  /** Milliseconds since 1970. */
  readonly now: number;
  /** The steps of the scenario that have begun. */
  readonly position: number;
  /** When the wait that is under way ends. */
  readonly until?: number;
  /** The steps whose messages nothing has taken, each with the instance that was started for it, or -1. */
  readonly inbox: readonly (readonly [step: number, started: number])[];
  /** The requests that have been taken and not answered. */
  readonly open: readonly (readonly [step: number, instance: number])[];
  /** A chain of the answers so far. */
  readonly answers: Term;
  /** How often time has advanced since the last step. */
  readonly advances: number;
  /** A process without a start activity has been started. */
  readonly begun?: boolean;
}

/** The scenario, the message router and the clock. It acts when no instance can. */
export class Environment {
  /** The variables that its bindings give values for. */
  readonly writes: readonly number[];
  private readonly inbounds: readonly Inbound[];
  private known: { term: Term; world: World } | undefined;

  constructor(
    private readonly stage: Stage,
    private readonly instances: readonly Instance[],
    private readonly plan: GrowingPlan,
    /** The variable that holds the world. */
    readonly variable: number,
  ) {
    const shared = instances.flatMap(({ signal, ending, inlets, alarms, outboxes }) => [
      signal,
      ending,
      ...inlets.flatMap(({ takers }) => takers.map(({ mailbox }) => mailbox)),
      ...alarms.map(({ deadline }) => deadline),
      ...outboxes,
    ]);
    this.writes = [variable, ...shared];
    this.inbounds = instances[0].inlets.map(({ inbound }) => inbound);
  }

  first(now: number): Term {
    return this.stage.terms.constant(
      JSON.stringify({ now, position: 0, inbox: [], open: [], answers: NIL, advances: 0 } satisfies World),
    );
  }

  worldOf(term: Term): World {
    if (this.known?.term !== term) this.known = { term, world: this.parse<World>(term)! };
    return this.known.world;
  }

  /** What it can do next, the likeliest first. */
  bindings(marking: Marking, values: Int32Array): Binding[] {
    const { terms, scenario } = this.stage;
    const { world, cleared } = this.collect(marking, values);
    const binding = (change: Partial<World>, sets: readonly (readonly [number, Constant])[] = []): Binding => {
      const next = new Map([...cleared, ...sets, [this.variable, JSON.stringify({ ...world, ...change })]]);
      return this.writes.map((variable) =>
        next.has(variable) ? terms.constant(next.get(variable)!) : values[variable],
      );
    };
    if (!world.begun && !this.inbounds.some(({ createsInstance }) => createsInstance)) {
      return [binding({ begun: true }, [[this.instances[0].signal, true]])];
    }

    const alarms = this.alarms(marking, values, world);
    const earliest = alarms.reduce((least, { at }) => Math.min(least, at), Infinity);
    const ring = (): Binding[] => {
      const due = alarms.filter(({ at }) => at === earliest).map(({ deadline }) => [deadline, DUE] as const);
      return [binding({ now: earliest, advances: world.advances + 1 }, due)];
    };
    // A message that comes at a deadline may win or lose.
    const ringNow = earliest === world.now ? ring() : [];
    const mustEnd = alarms.some(({ repeats }) => !repeats);

    for (const [step, started] of world.inbox) {
      const routes = routesOf(this.stage, this.instances, step, marking, values);
      const inbox = world.inbox.filter(([other]) => other !== step);
      const deliver = (route: Route): Binding => {
        const open = route.inlet.inbound.exchange ? [...world.open, [step, route.instance] as const] : world.open;
        return binding({ inbox, open }, [
          [this.mailbox(route, marking), JSON.stringify([step, route.fault] satisfies Delivery)],
        ]);
      };
      if (routes.length > 0) return [...routes.map(deliver), ...ringNow];
      if (started >= 0 || !this.takers(step).some(({ createsInstance }) => createsInstance)) continue;
      const free = this.instances.findIndex(({ source }) => marking[source] > 0);
      if (free < 0) this.plan.needInstance();
      const marked = world.inbox.map((entry) => (entry[0] === step ? ([step, free] as const) : entry));
      return [binding({ inbox: marked }, [[this.instances[free].signal, true]])];
    }

    if (world.until !== undefined) {
      const isOver = earliest >= world.until;
      return [
        ...(earliest <= world.until ? ring() : []),
        ...(isOver ? [binding({ now: world.until, until: undefined })] : []),
      ];
    }
    const { position } = world;
    const next = scenario.steps[position];
    if (!next) return mustEnd || (alarms.length > 0 && this.unanswered(world).length > 0) ? ring() : [];
    const begun = { position: position + 1, advances: 0 };
    const goOn = binding(
      next.send ? { ...begun, inbox: [...world.inbox, [position, -1]] } : { ...begun, until: world.now + next.waitMs! },
    );
    if (alarms.length === 0 || !this.unanswered(world).includes(position - 1)) return [goOn, ...ringNow];
    // The caller waits for its reply, unless an instance is waiting for the very next message.
    const isAwaited =
      next.send !== undefined && routesOf(this.stage, this.instances, position, marking, values).length > 0;
    return isAwaited ? [goOn, ...(mustEnd ? ring() : [])] : ring();
  }

  outcome(marking: Marking, values: Int32Array): StepOutcome[] {
    const { terms, scenario } = this.stage;
    const outcome = scenario.steps.map((): StepOutcome => ({}));
    for (let chain = this.collect(marking, values).world.answers; chain !== NIL; chain = terms.argsOf(chain)[0]) {
      const [step, answer] = this.parse<Answer>(terms.argsOf(chain)[1])!;
      outcome[step] = answer;
    }
    return outcome;
  }

  isSettled(values: Int32Array): boolean {
    const world = this.worldOf(values[this.variable]);
    return world.position === this.stage.scenario.steps.length && this.unanswered(world).length === 0;
  }

  /** The receives that a step's message could be for. */
  takers(step: number): Inbound[] {
    const { send, partnerLink } = this.stage.scenario.steps[step];
    return this.inbounds.filter(
      (inbound) => inbound.operation === send && (partnerLink ?? inbound.partnerLink.name) === inbound.partnerLink.name,
    );
  }

  /** The steps whose requests have no answer yet. */
  private unanswered({ inbox, open }: World): number[] {
    const queued = inbox.map(([step]) => step).filter((step) => this.takers(step).some(({ exchange }) => exchange));
    return [...queued, ...open.map(([step]) => step)];
  }

  /** The world with the replies that lie in outboxes, and with what the instances that have ended owe their callers. */
  private collect(marking: Marking, values: Int32Array): { world: World; cleared: [number, null][] } {
    const { terms } = this.stage;
    const world = this.worldOf(values[this.variable]);
    const answered = new Map<number, StepOutcome>();
    const cleared: [number, null][] = [];
    const take = <Shape>(variable: number): Shape | null => {
      if (values[variable] !== NIL) cleared.push([variable, null]);
      return this.parse<Shape>(values[variable]);
    };
    this.instances.forEach(({ outboxes, ending, source }, instance) => {
      for (const outbox of outboxes)
        for (const [step, answer] of take<Answer[]>(outbox) ?? []) if (step >= 0) answered.set(step, answer);
      if (marking[source] === 0) return;
      const outcome = take<StepOutcome>(ending) ?? {};
      for (const [step, holder] of [...world.open, ...world.inbox]) {
        if (holder === instance && !answered.has(step))
          answered.set(step, this.takers(step).some(({ exchange }) => exchange) ? outcome : {});
      }
    });
    const answers = [...answered]
      .sort(([a], [b]) => a - b)
      .reduce(
        (chain, answer) => terms.structure("answers", [chain, terms.constant(JSON.stringify(answer))]),
        world.answers,
      );
    const [open, inbox] = [world.open, world.inbox].map((entries) => entries.filter(([step]) => !answered.has(step)));
    return { world: { ...world, open, inbox, answers }, cleared };
  }

  private alarms(
    marking: Marking,
    values: Int32Array,
    world: World,
  ): { deadline: number; at: number; repeats: boolean }[] {
    if (world.advances >= MOST_ADVANCES) return [];
    return this.instances.flatMap(({ alarms }) =>
      alarms.flatMap(({ place, deadline, repeats }) => {
        const at = this.stage.terms.valueOf(values[deadline]);
        return marking[place] > 0 && typeof at === "number" ? [{ deadline, at: Math.max(at, world.now), repeats }] : [];
      }),
    );
  }

  private mailbox({ inlet }: Route, marking: Marking): number {
    const free = inlet.takers.find(({ busy }) => busy === undefined || marking[busy] === 0);
    return free ? free.mailbox : this.plan.needCopy(inlet.handler!);
  }

  private parse<Shape>(term: Term): Shape | null {
    return term === NIL ? null : (JSON.parse(String(this.stage.terms.valueOf(term))) as Shape);
  }
}
