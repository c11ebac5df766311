import { cached, unique } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { didYouMean, errorIn, InputError } from "../../core/errors.js";
import { displayName, type Origin } from "../../core/origin.js";
import { grouped, listed, quoted } from "../../core/wording.js";
import type { BpelModel } from "../../formats/bpel/model.js";
import { NIL, Terms, type Term } from "../../logic/term.js";
import { BLOCKED, PASSES, type Binding, type Semantics } from "../../net/coloured/coloured-net.js";
import type { ColouredEvent } from "../../net/coloured/coloured-run.js";
import type { Action } from "../../process/action.js";
import type { BpelNet, BpelStep } from "../../process/bpel/action.js";
import { BpelDependencies } from "../../process/bpel/dependencies.js";
import { faultKey, faultName, type FaultKind } from "../../process/bpel/faults.js";
import { translateBpel } from "../../process/bpel/translation.js";
import { allActivities, type DataType, type Inbound } from "../../process/bpel/tree.js";
import type { StepOutcome } from "../result.js";
import { scenarioError, type Scenario } from "../scenario.js";
import { DrivenSystem, MOST_ADVANCES, type Narration, type Simulation, type State } from "../simulation.js";
import { Performance, type Stage } from "./effects.js";
import { Environment } from "./environment.js";
import { Raised } from "./fault.js";
import { GrowingPlan } from "./growth.js";
import { jsonOf } from "./json.js";
import { scenarioMessage } from "./messaging.js";
import { narratorOf } from "./narration.js";
import { Schemas } from "./schema.js";
import type { Calendar } from "./time.js";
import { decode, domComplaint, encode, type Parts } from "./values.js";

const DAY = 86_400_000;
/** Results of steps that are remembered, since every schedule works them out again. */
const MOST_REMEMBERED = 50_000;

/** Gives a function that makes the simulation, each time with a net that has what the last one lacked. */
export async function bpelSimulator(model: BpelModel, scenario: Scenario, budget: Budget): Promise<() => Simulation> {
  const hasTimers = allActivities([model.bpel.scope]).some(
    (node) => node.kind === "sleep" || node.kind === "select" || (node.kind === "scope" && node.events.length > 0),
  );
  const calendar = hasTimers ? (await import("temporal-polyfill")).Temporal : undefined;
  const plan = new GrowingPlan();
  const start = scenario.start === undefined ? Math.floor(Date.now() / DAY) * DAY : Date.parse(scenario.start);
  return () => {
    const net = translateBpel(model.bpel, plan, budget);
    return budget.interruptibly(() => new BpelSimulation(model, net, plan, scenario, { start, calendar, budget }));
  };
}

/** A BPEL process with values, driven by a scenario. */
class BpelSimulation implements Simulation, Semantics, Stage {
  readonly terms = new Terms();
  readonly notes = new Set<string>();
  readonly documents: BpelModel["documents"];
  readonly schemas: Schemas;
  readonly environment: Environment;
  readonly system: DrivenSystem<Action | BpelStep>;
  readonly initial: Int32Array;
  /** Milliseconds since 1970. */
  readonly start: number;
  readonly calendar: Calendar | undefined;
  readonly budget: Budget;
  private readonly messages = new Map<string, string>();
  private readonly remembered = new Map<string, readonly Binding[]>();
  private readonly events: ReadonlySet<Inbound>;

  constructor(
    model: BpelModel,
    readonly net: BpelNet,
    private readonly plan: GrowingPlan,
    readonly scenario: Scenario,
    { start, calendar, budget }: Pick<BpelSimulation, "start" | "calendar" | "budget">,
  ) {
    [this.start, this.calendar, this.budget] = [start, calendar, budget];
    this.documents = model.documents;
    this.schemas = new Schemas(model.documents.definitions);
    const variables = [...net.variables, { name: "(world)", origin: { id: "world" }, unordered: true }];
    this.environment = new Environment(this, net.instances, plan, net.variables.length);
    this.system = new DrivenSystem({ ...net, variables }, this.environment.writes, this);
    this.initial = new Int32Array(variables.length);
    this.initial[this.environment.variable] = this.environment.first(start);
    this.events = new Set(net.instances[0].inlets.flatMap(({ inbound, handler }) => (handler ? [inbound] : [])));
    this.checkScenario(model);
  }

  bindings(transition: number, values: Int32Array): readonly Binding[] {
    const { action, reads, writes } = this.system.net.inscriptions[transition];
    if (action === undefined) return this.acts(this.system);
    if (action.kind !== "bpel") return PASSES;
    const { effect, stops } = action;
    if (!effect) return writes.length === 0 ? PASSES : [[this.ending(stops as "exit" | FaultKind, values[reads[0]])]];
    const { now } = this.environment.worldOf(values[this.environment.variable]);
    if (effect.kind === "move") return this.perform(transition, action, values, now);
    let key = `${transition} ${now}`;
    for (const variables of [reads, writes]) for (const variable of variables) key += ` ${values[variable]}`;
    if (this.remembered.size > MOST_REMEMBERED) this.remembered.clear();
    return cached(this.remembered, key, () => this.perform(transition, action, values, now));
  }

  controlDependencies(): BpelDependencies {
    return new BpelDependencies(this.system.control, this.system.net.inscriptions, true);
  }

  acts({ marking, values }: State): readonly Binding[] {
    return this.environment.bindings(marking, values);
  }

  outcome({ marking, values }: State): StepOutcome[] {
    return this.environment.outcome(marking, values);
  }

  isSettled({ values }: State): boolean {
    return this.environment.isSettled(values);
  }

  cutShort({ values }: State): string | undefined {
    const { advances } = this.environment.worldOf(values[this.environment.variable]);
    return advances < MOST_ADVANCES
      ? undefined
      : `Timers have rung ${grouped(MOST_ADVANCES)} times in a row, and the run was ended there.`;
  }

  remarks({ marking, values }: State): string[] {
    const { inbox } = this.environment.worldOf(values[this.environment.variable]);
    const steps = inbox.flatMap(([step, started]) => (started < 0 ? String(step + 1) : []));
    const inlets = this.net.instances.flatMap((instance) => instance.inlets);
    const waiting = inlets.filter(({ place }) => marking[place] > 0).map(({ inbound }) => inbound.origin);
    const names = unique(waiting.map((origin) => `${quoted(displayName(origin))} (line ${origin.line})`));
    return [
      ...(steps.length > 0 ? [`No instance took the message of step ${listed(steps)}.`] : []),
      ...(names.length > 0 ? [`At the end, ${listed(names)} still waited for a message.`] : []),
    ];
  }

  /** A fault stops its scope at once. */
  rank(transition: number): number {
    const { action } = this.system.net.inscriptions[transition];
    return action?.kind === "bpel" && (action.stops || action.throws) ? 0 : 1;
  }

  narrator(): (event: ColouredEvent, index: number) => Narration {
    return narratorOf(this);
  }

  message(step: number, { payload: { type } }: Inbound): Parts {
    const make = (): string =>
      encode(
        scenarioMessage(this.schemas, this.scenario, `steps[${step}].input`, this.scenario.steps[step].input, type),
      );
    return decode(cached(this.messages, `${step} ${type.message ?? type.element}`, make));
  }

  isEvent(inbound: Inbound): boolean {
    return this.events.has(inbound);
  }

  private perform(transition: number, step: BpelStep, values: Int32Array, now: number): readonly Binding[] {
    const { effect, variables, fails, lacks } = step;
    const { writes } = this.net.inscriptions[transition];
    const performance = new Performance(this, variables, values, now);
    try {
      if (!performance.perform(effect!, writes) || fails) return BLOCKED;
      if (lacks) this.plan.needCopy(lacks);
    } catch (error) {
      if (!(error instanceof Raised)) throw blamed(error, this.net.skeleton.transitions[transition].origin);
      this.plan.needFault(effect!, error.kind);
      if (!fails || faultKey(fails) !== faultKey(error.kind)) return BLOCKED;
      performance.written.set(writes[0], this.terms.constant(error.data ?? null));
    }
    return [writes.map((variable) => performance.written.get(variable) ?? values[variable])];
  }

  /** What callers learn of an instance that ends by `exit` or by a fault. */
  private ending(cause: "exit" | FaultKind, data: Term | undefined): Term {
    let outcome: StepOutcome = cause === "exit" ? { exit: true } : { fault: faultName(cause) };
    if (cause !== "exit" && data !== NIL) {
      const { message, element } = cause.data ?? {};
      const type: DataType = message
        ? { message, parts: this.documents.definitions.messages.get(message)?.parts }
        : { element };
      outcome = { ...outcome, faultData: jsonOf(this.schemas, decode(this.terms.valueOf(data!) as string), type) };
    }
    return this.terms.constant(JSON.stringify(outcome));
  }

  private checkScenario({ bpel }: BpelModel): void {
    const { scenario } = this;
    const activities = allActivities([bpel.scope]);
    const inbounds = this.net.instances[0].inlets.map(({ inbound }) => inbound);
    const starter = inbounds.find(({ createsInstance }) => createsInstance);
    if (scenario.inputs) throw scenarioError(scenario, "inputs", 'is for .proc; a BPEL process takes "steps".');
    if (starter && scenario.steps.length === 0) {
      const example = JSON.stringify({ steps: [{ send: starter.operation, input: "…" }] });
      const { line, column, id } = starter.origin;
      throw new InputError(`The process starts with a message. Give it with --scenario, such as ${example}.`, {
        line,
        column,
        element: id,
      });
    }
    scenario.steps.forEach(({ send, partnerLink }, step) => {
      if (send === undefined) return;
      const [taker] = this.environment.takers(step);
      if (taker) return void this.message(step, taker);
      const links = inbounds.flatMap((inbound) => (inbound.operation === send ? [inbound.partnerLink.name] : []));
      const operations = inbounds.map(({ operation }) => operation);
      throw links.length > 0
        ? scenarioError(
            scenario,
            `steps[${step}].partnerLink`,
            `names "${partnerLink}", on which "${send}" is never received.${didYouMean(partnerLink!, links)}`,
          )
        : scenarioError(
            scenario,
            `steps[${step}].send`,
            `names "${send}", which the process never receives.${didYouMean(send, operations)}`,
          );
    });
    const called = activities.flatMap((node) => (node.kind === "call" ? [node.operation] : []));
    for (const { operation } of scenario.stubs) {
      const hint = called.includes(operation) ? "" : didYouMean(operation, called);
      if (hint) this.notes.add(`The process never invokes "${operation}", which has a stub.${hint}`);
    }
  }
}

/** An error of a library as one of the process, where it is that. */
function blamed(error: unknown, step: Origin): unknown {
  if (error instanceof RangeError && error.message.includes("call stack"))
    return new OutOfBudget("bound", `An expression or a value in line ${step.line} is nested too deeply.`);
  const complaint = domComplaint(error);
  return complaint ? errorIn(step, `A literal or a name in the WSDL makes no XML here: ${complaint}`) : error;
}
