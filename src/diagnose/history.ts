import type { TraceEvent } from "../core/trace.js";
import { FALSE, TRUE, type Term } from "../logic/term.js";
import { E } from "../process/action.js";
import { evaluateAll, termOf } from "../process/evaluate.js";
import type { MatchedEvent } from "./matching.js";
import type { Replay } from "./replay.js";
import type { Operation, Step } from "./subject.js";
import { walk } from "./walk.js";

/** One execution of an activity with its values, logged or inferred. */
export interface Execution {
  readonly step: Step;
  readonly operation: Operation;
  /** Missing if it is inferred. */
  readonly event?: TraceEvent;
  /** The term that stands for the call, or the condition. */
  readonly call: Term;
  readonly inputs: readonly Term[];
  /** A condition's answer, or a service's results; none if it raised an error. */
  readonly outputs: readonly Term[];
  readonly raised: boolean;
  readonly failed: boolean;
  /** Its index among the executions. */
  readonly order: number;
  /** Its index in the run's path; missing for a re-execution. */
  readonly index?: number;
}

/** What happened in a case: a run of the process and, after a failure, re-executions in any order. */
export interface History {
  readonly transitions: readonly number[];
  readonly executions: readonly Execution[];
  readonly failed: boolean;
}

/** Fits a case to the process. If it does not fit, returns the number of states that the search took. */
export async function historyOf(replay: Replay): Promise<History | number> {
  for (;;) {
    const { search, goals } = await replay.search("paths");
    if (goals.length === 0) return search.size;
    const known = replay.learnt.size;
    const history = follow(replay, search.pathTo(goals[0]));
    if (replay.learnt.size === known) return history;
    replay.furthest = 0;
  }
}

/**
 * The inferred executions that some fitting run lacks. The log does not show that they happened, as when both
 * branches of an unlogged decision leave the same events.
 */
export async function guessedExecutions(replay: Replay, { executions }: History): Promise<Set<Execution>> {
  const { system, steps } = replay.subject;
  const inferred = executions.filter(({ event, step }) => event === undefined && step.kind !== "call");
  if (inferred.length === 0) return new Set();
  const { search, goals } = await replay.search("graph");
  const { graph } = search;
  // Per state, the answers that every way there has assumed. A set is a chain, so that ways can share their start.
  interface Assumed {
    readonly key: number;
    readonly rest?: Assumed;
  }
  const keyOf = (atom: Term, answer: boolean): number => atom * 2 + Number(answer);
  const keysOf = (chain?: Assumed): Set<number> => {
    const keys = new Set<number>();
    for (let link = chain; link !== undefined; link = link.rest) keys.add(link.key);
    return keys;
  };
  const assumed = new Map<number, Assumed | undefined>([[0, undefined]]);
  const queue = [0];
  for (const state of queue) {
    search.enter(state);
    for (let edge = 0; edge < graph.degree(state); edge++) {
      const transition = system.transitionOf(graph.label(state, edge));
      const { condition, outcome } = steps[transition];
      let chain = assumed.get(state);
      if (condition !== undefined) {
        const fails = replay.bindings(transition, system.values)[system.bindingOf(graph.label(state, edge))][0] < 0;
        chain = { key: keyOf(condition(system.values, replay.terms), outcome !== fails), rest: chain };
      }
      const next = graph.successor(state, edge);
      if (assumed.has(next)) {
        if (assumed.get(next) === chain) continue;
        const [old, offered] = [keysOf(assumed.get(next)), keysOf(chain)];
        const common = [...old].filter((key) => offered.has(key));
        if (common.length === old.size) continue;
        chain = common.reduce<Assumed | undefined>((rest, key) => ({ key, rest }), undefined);
      }
      assumed.set(next, chain);
      queue.push(next);
    }
  }
  const certain = goals.map((goal) => keysOf(assumed.get(goal)));
  const isCertain = ({ call, outputs }: Execution): boolean =>
    certain.every((keys) => keys.has(keyOf(call, outputs[0] === TRUE)));
  return new Set(inferred.filter((execution) => !isCertain(execution)));
}

/** The executions whose values the log states in full, whether or not they fit the process. */
export function statedExecutions(replay: Replay): Execution[] {
  const { subject, matcher, trace } = replay;
  const values = replay.initial.slice();
  return trace.events.flatMap((matched, order) => {
    const { event, operation } = matched;
    const steps = operation.transitions.map((transition) => subject.steps[transition]);
    const step = event.in && event.out && steps.find((one) => matcher.fitsCounts(event, one));
    const execution = step && reexecution(replay, matched, step, values);
    return execution ? [{ ...execution, order }] : [];
  });
}

function follow(replay: Replay, path: readonly number[]): History {
  const { subject, terms } = replay;
  const { events } = replay.trace;
  const executions: Execution[] = [];
  const latest = new Map<Operation, Step>();
  const values = walk(subject.system, path, (index, transition, before, written) => {
    const step = subject.steps[transition];
    const { operation, condition, outcome } = step;
    if (operation === undefined) return;
    const after = written[written.length - 1];
    const failed = after < 0;
    const matched = (failed ? ~after : after) > before[E] ? events[before[E]] : undefined;
    const inputs = evaluateAll(step.args, before, terms);
    if (matched !== undefined) learn(replay, matched.event, step, inputs);
    const raised = failed && step.kind !== "guard";
    const outputs = raised ? [] : condition ? [outcome !== failed ? TRUE : FALSE] : written.slice(0, -1);
    const call = condition ? condition(before, terms) : terms.application(operation.name, inputs);
    const order = executions.length;
    executions.push({ step, operation, event: matched?.event, call, inputs, outputs, raised, failed, order, index });
    latest.set(operation, step);
  });
  const failed = values[E] < 0;
  for (const matched of failed ? events.slice(~values[E]) : []) {
    const { operation, event } = matched;
    const steps = [latest.get(operation), ...operation.transitions.map((transition) => subject.steps[transition])];
    const step = steps.find((one) => one !== undefined && replay.matcher.fitsCounts(event, one))!;
    const execution = reexecution(replay, matched, step, values);
    if (execution !== undefined) executions.push({ ...execution, order: executions.length, index: undefined });
  }
  return { transitions: path.map((label) => subject.system.transitionOf(label)), executions, failed };
}

/** Inputs that the event does not state are the variables' latest values, which it updates. */
function reexecution(
  replay: Replay,
  matched: MatchedEvent,
  step: Step,
  values: Int32Array,
): Omit<Execution, "order"> | undefined {
  const { terms, matcher } = replay;
  const { event, operation } = matched;
  const given = values.slice();
  const inputs = step.args.map((arg, index) => {
    const logged = matcher.input(event, step, index);
    const value = logged === undefined ? arg(values, terms) : termOf(logged, terms);
    if (step.argVariables[index] !== undefined) given[step.argVariables[index]] = value;
    return value;
  });
  const isCall = step.condition === undefined || step.isCall;
  const call = isCall ? terms.application(operation.name, inputs) : step.condition!(given, terms);
  const raised = matched.raised && step.kind !== "guard";
  let outputs = raised ? [] : replay.outputs(matched, step);
  let failed = raised;
  if (step.kind === "call") outputs.forEach((output, index) => (values[step.outputs[index]] = output));
  else if (!raised) {
    const answer = matched.answer ?? (step.kind === "guard" ? step.outcome !== matched.raised : undefined);
    if (answer === undefined) return undefined;
    outputs = [answer ? TRUE : FALSE];
    failed = step.kind === "guard" && answer !== step.outcome;
  }
  return { step, operation, event, call, inputs, outputs, raised, failed };
}

/** A logged input gives away the value of an output or a parameter that was not logged. */
function learn({ terms, matcher, learnt }: Replay, event: TraceEvent, step: Step, inputs: readonly Term[]): void {
  inputs.forEach((input, index) => {
    if (terms.node(input).kind !== "symbol" || learnt.has(input)) return;
    const logged = matcher.input(event, step, index);
    if (logged !== undefined) learnt.set(input, termOf(logged, terms));
  });
}
