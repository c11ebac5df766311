import { OutOfBudget } from "../core/budget.js";
import { didYouMean, errorIn, type InputError } from "../core/errors.js";
import { displayName, type Origin } from "../core/origin.js";
import type { Value } from "../core/trace.js";
import { grouped } from "../core/wording.js";
import { FALSE, NIL, Terms, TRUE, type Term } from "../logic/term.js";
import { BLOCKED, PASSES, type Binding, type Semantics } from "../net/coloured/coloured-net.js";
import type { ColouredEvent } from "../net/coloured/coloured-run.js";
import { E, type Action } from "../process/action.js";
import { compileExpression, evaluateAll, termOf, type Evaluator } from "../process/evaluate.js";
import type { Expression } from "../process/expression.js";
import type { Process } from "../process/program.js";
import { Translation } from "../process/translation.js";
import type { BasicActivity, Delay } from "../process/tree.js";
import type { StepOutcome } from "./result.js";
import { scenarioError, type Scenario } from "./scenario.js";
import { DrivenSystem, MOST_ADVANCES, type Narration, type Simulation, type State } from "./simulation.js";

/** Terms share their parts, so one can stand for a value that is larger than any memory. */
const MOST_PARTS = 1_000_000;
const DEEPEST = 500;

/** The start of a delay, which writes how many milliseconds it has left. */
interface Arm {
  readonly kind: "arm";
  readonly delay: Delay;
}

/** Makes a delay two steps, between which time passes. */
class TimedTranslation extends Translation<never, Arm> {
  readonly timers: number[] = [];
  /** Holds the time, and how often it has advanced. */
  readonly clock = this.builder.variable("(clock)", { id: "clock" }, true);

  override basic(activity: BasicActivity, origin: Origin, from: number, to: number): void {
    if (!("least" in activity)) return super.basic(activity, origin, from, to);
    const timer = this.builder.variable(`(timer ${this.timers.length})`, origin, true);
    const waiting = this.before(origin);
    this.timers.push(timer);
    this.step({
      origin,
      silent: true,
      action: { kind: "arm", delay: activity },
      from: [from],
      to: [waiting],
      writes: [timer],
    });
    this.step({ origin, action: activity, from: [waiting], to: [to], reads: [timer], writes: [timer] });
  }

  /** Every step may end the run, and none follows that. */
  override step(step: Parameters<Translation<never, Arm>["step"]>[0]): number {
    const { kind } = step.action;
    const ends = kind === "invoke" || kind === "branch" || kind === "return";
    return super.step(ends ? { ...step, writes: [...(step.writes ?? []), E] } : step);
  }
}

/**
 * A `.proc` process whose services answer as the scenario's stubs say. A service without a stub yields a symbolic
 * value; a condition on such a value goes both ways, and a guard on one passes. `E` holds the outcome once there is one.
 */
export class ProcSimulation implements Simulation, Semantics {
  readonly terms = new Terms();
  readonly notes = new Set<string>();
  readonly system: DrivenSystem<Action | Arm>;
  readonly initial: Int32Array;
  private readonly timers: readonly number[];
  private readonly clock: number;
  /** Per transition, its arguments, value or condition. */
  private readonly evaluators: Evaluator[][];

  constructor(
    private readonly process: Process,
    private readonly scenario: Scenario,
  ) {
    const translation = new TimedTranslation();
    const net = translation.translate(process);
    ({ timers: this.timers, clock: this.clock } = translation);
    const variables = new Map(net.variables.map(({ name }, variable) => [name, variable]));
    this.evaluators = net.inscriptions.map(({ action }) =>
      expressionsOf(action).map((expression) => compileExpression(expression, (name) => variables.get(name)!)),
    );
    this.system = new DrivenSystem(net, [this.clock, ...this.timers], this);
    this.initial = new Int32Array(net.variables.length);
    this.initial[this.clock] = termOf([0, 0], this.terms);
    this.checkScenario(net.inscriptions.flatMap(({ action }) => calledBy(action) ?? []));
  }

  bindings(transition: number, values: Int32Array): readonly Binding[] {
    const { terms } = this;
    const { action, reads, writes } = this.system.net.inscriptions[transition];
    if (values[E] !== NIL) return BLOCKED;
    if (action === undefined) return this.advance(values);
    const args = evaluateAll(this.evaluators[transition], values, terms);
    const ending = (outcome: StepOutcome): readonly Binding[] => [
      writes.map((variable) => (variable === E ? terms.constant(JSON.stringify(outcome)) : values[variable])),
    ];
    switch (action.kind) {
      case "start": {
        const { inputs = {} } = this.scenario;
        return [
          this.process.parameters.map(({ name }) =>
            Object.hasOwn(inputs, name) ? termOf(inputs[name], terms) : terms.symbol(name),
          ),
        ];
      }
      case "assign":
        return [this.spread(args[0], writes.length)];
      case "invoke": {
        const answer = this.answer(action.service, args);
        return typeof answer === "number" ? [[...this.spread(answer, writes.length - 1), NIL]] : ending(answer);
      }
      case "branch":
      case "guard": {
        const answer = action.condition.kind === "call" ? this.answer(action.condition.name, args) : args[0];
        if (typeof answer !== "number") return ending(answer);
        if (answer !== TRUE && answer !== FALSE) {
          if (terms.isConcrete(answer))
            throw this.error(transition, `This condition is ${terms.show(answer)}, not true or false.`);
          this.notes.add(
            "The scenario leaves some conditions open: such a guard passes, and such a decision may go either way.",
          );
        } else if ((answer === TRUE) !== action.outcome) {
          return action.kind === "branch"
            ? BLOCKED
            : ending({ fault: displayName(this.system.net.skeleton.transitions[transition].origin) });
        }
        return [[NIL]];
      }
      case "next":
      case "exhausted": {
        const set = terms.node(values[reads[0]]);
        if (set.kind !== "structure")
          throw this.error(transition, 'The scenario does not say what this "foreach" goes over.');
        if (set.args.length === 0) return action.kind === "exhausted" ? PASSES : BLOCKED;
        return action.kind === "next" ? [[terms.structure(set.name, set.args.slice(1)), set.args[0]]] : BLOCKED;
      }
      case "return":
        return ending(
          args.length === 0 ? {} : { reply: this.valueOf(args.length === 1 ? args[0] : terms.structure("list", args)) },
        );
      case "arm":
        return [[terms.constant(action.delay.least * 1000)]];
      case "wait":
      case "work":
        return terms.valueOf(values[reads[0]]) === 0 ? [[NIL]] : BLOCKED;
      default:
        return PASSES;
    }
  }

  acts({ values }: State): readonly Binding[] {
    return this.bindings(this.system.environment, values);
  }

  outcome({ values }: State): StepOutcome[] {
    return [JSON.parse(String(this.terms.valueOf(values[E]) ?? "{}")) as StepOutcome];
  }

  isSettled({ values }: State): boolean {
    return values[E] !== NIL;
  }

  cutShort({ values }: State): string | undefined {
    const [, advances] = this.valueOf(values[this.clock]) as number[];
    return advances >= MOST_ADVANCES && values[E] === NIL
      ? `The process is still waiting after ${MOST_ADVANCES} delays.`
      : undefined;
  }

  rank(): number {
    return 0;
  }

  narrator(): (event: ColouredEvent) => Narration {
    let time = 0;
    return ({ action: transition, origin, written }) => {
      const { skeleton, inscriptions, variables } = this.system.net;
      const { action, writes } = inscriptions[transition];
      if (action === undefined) [time] = this.valueOf(written[0]) as number[];
      if (skeleton.transitions[transition].silent) return { time };
      const ending = this.terms.valueOf(written[writes.indexOf(E)] ?? NIL);
      const shown = writes.flatMap((variable, index) =>
        ending || variables[variable].name.startsWith("(") || !this.terms.isConcrete(written[index])
          ? []
          : `${variables[variable].name} = ${this.terms.show(written[index])}`,
      );
      const label = `${displayName(origin)}${shown.length > 0 ? `: ${shown.join(", ")}` : ""}`;
      if (!ending) return { label, time, isDecision: action?.kind === "branch" };
      const { reply, fault } = JSON.parse(String(ending)) as StepOutcome;
      return {
        label: fault ? `${label} fails` : label,
        time,
        says: fault ? `fault ${fault}` : JSON.stringify(reply),
        isFinal: true,
      };
    };
  }

  /** Jumps to the end of the shortest delay. */
  private advance(values: Int32Array): readonly Binding[] {
    const { terms } = this;
    const left = this.timers.map((timer) => terms.valueOf(values[timer]) as number | null);
    const step = left.reduce<number>((least, each) => Math.min(least, each ?? Infinity), Infinity);
    const [time, advances] = this.valueOf(values[this.clock]) as number[];
    if (step === Infinity || advances >= MOST_ADVANCES) return BLOCKED;
    return [
      [
        termOf([time + step, advances + 1], terms),
        ...left.map((each) => terms.constant(each === null ? null : each - step)),
      ],
    ];
  }

  private answer(service: string, args: readonly Term[]): Term | StepOutcome {
    const { terms } = this;
    const given = args.length === 1 ? args[0] : terms.structure("list", args);
    const stub = this.scenario.stubs.find(
      ({ operation, input }) => operation === service && (input === undefined || termOf(input, terms) === given),
    );
    if (stub?.fault !== undefined) return { fault: stub.fault, faultData: stub.faultData };
    if (stub?.echo) return given;
    return stub?.reply === undefined ? terms.application(service, args) : termOf(stub.reply, terms);
  }

  /** The values for so many targets. */
  private spread(value: Term, count: number): Term[] {
    const node = this.terms.node(value);
    if (count === 1) return [value];
    const part = (index: number): Term =>
      node.kind === "structure" ? (node.args[index] ?? NIL) : this.terms.application(`part ${index + 1} of`, [value]);
    return Array.from({ length: count }, (_, index) => part(index));
  }

  /** A symbolic value is given as its text. */
  private valueOf(term: Term, depth = 0, room = { parts: MOST_PARTS }): Value {
    const node = this.terms.node(term);
    if (depth > DEEPEST || room.parts-- === 0)
      throw new OutOfBudget(
        "bound",
        `A value has over ${grouped(MOST_PARTS)} parts, or is nested over ${DEEPEST} deep.`,
      );
    if (node.kind === "constant") return node.value;
    if (node.kind !== "structure") return this.terms.show(term);
    const parts = node.args.map((arg) => this.valueOf(arg, depth + 1, room));
    if (node.name !== "record") return parts;
    return Object.fromEntries(
      parts.flatMap((key, index) => (index % 2 === 0 ? [[String(key), parts[index + 1]]] : [])),
    );
  }

  private checkScenario(called: readonly string[]): void {
    const { scenario } = this;
    if (scenario.steps.length > 0)
      throw scenarioError(scenario, "steps", 'is for BPEL; a .proc process takes "inputs".');
    const parameters = this.process.parameters.map(({ name }) => name);
    for (const name of Object.keys(scenario.inputs ?? {})) {
      if (!parameters.includes(name))
        throw scenarioError(
          scenario,
          `inputs.${name}`,
          `is no parameter of the process.${didYouMean(name, parameters)}`,
        );
    }
    for (const { operation } of scenario.stubs) {
      if (!called.includes(operation))
        this.notes.add(`The process never calls "${operation}", which has a stub.${didYouMean(operation, called)}`);
    }
  }

  private error(transition: number, message: string): InputError {
    return errorIn(this.system.net.skeleton.transitions[transition].origin, message);
  }
}

function calledBy(action: Action | Arm): string | undefined {
  if (action.kind === "invoke") return action.service;
  return "condition" in action && action.condition.kind === "call" ? action.condition.name : undefined;
}

function expressionsOf(action: Action | Arm): readonly Expression[] {
  if ("condition" in action) return action.condition.kind === "call" ? action.condition.args : [action.condition];
  return "value" in action ? [action.value] : "args" in action ? action.args : [];
}
