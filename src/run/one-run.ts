import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { Run } from "../core/run.js";
import { Successors } from "../core/transition-system.js";
import { projected } from "../explain/projection.js";
import type { Binding } from "../net/coloured/coloured-net.js";
import { colouredRunOf } from "../net/coloured/coloured-run.js";
import type { StepOutcome } from "./result.js";
import { termMeter, type Narration, type Simulation } from "./simulation.js";

/** What a step takes, with the events made of it. */
const BYTES_A_STEP = 900;
/** Steps that are kept of a run that the budget ends. */
const STEPS_KEPT = 5_000;

export interface OneRun {
  /** Its labelled events, and their words. */
  readonly run: Run;
  readonly narrations: readonly Narration[];
  readonly outcome: readonly StepOutcome[];
  readonly remarks: readonly string[];
  readonly steps: number;
  readonly stopped?: OutOfBudget;
}

/** Runs one fair schedule: branches go in the order of the text, and a step that has fired waits for those that have not. */
export async function oneRun(simulation: Simulation, budget: Budget): Promise<OneRun> {
  const { system, terms } = simulation;
  const termBytes = termMeter(terms);
  const path: number[] = [];
  const acts: Binding[] = [];
  const stopped = await withinBudget(async () => {
    const enabled = new Int32Array(system.groups);
    const lastFired = new Int32Array(system.groups);
    const comesFirst = (a: number, b: number): boolean =>
      (simulation.rank(a) - simulation.rank(b) || lastFired[a] - lastFired[b] || a - b) < 0;
    const next = new Successors();
    system.start(next);
    for (;;) {
      system.enter(next.words, 0, next.starts[1]);
      if (path.at(-1) === system.environment)
        acts.push(system.net.inscriptions.at(-1)!.writes.map((each) => system.values[each]));
      if (budget.check()) await budget.breathe(path.length);
      budget.afford(path.length * BYTES_A_STEP + termBytes());
      const count = system.enabled(enabled);
      if (count === 0) break;
      for (let index = 1; index < count; index++)
        if (comesFirst(enabled[index], enabled[0])) enabled[0] = enabled[index];
      lastFired[enabled[0]] = path.push(enabled[0]);
      next.count = 0;
      system.fire(enabled, 1, next);
    }
    const reason = simulation.cutShort();
    return reason === undefined ? undefined : new OutOfBudget("bound", reason);
  });
  const outcome = simulation.outcome();
  const remarks = (!stopped && simulation.remarks?.()) || [];
  return {
    ...narrate(simulation, stopped ? path.slice(0, STEPS_KEPT) : path, acts),
    outcome,
    remarks,
    steps: path.length,
    stopped,
  };
}

/** Replays the path, with what the environment did as it was recorded. */
function narrate(
  simulation: Simulation,
  path: readonly number[],
  acts: readonly Binding[],
): Pick<OneRun, "run" | "narrations"> {
  const { system } = simulation;
  const { semantics } = system;
  let act = 0;
  system.semantics = {
    initial: semantics.initial,
    bindings: (transition, values) =>
      transition === system.environment ? [acts[act++]] : semantics.bindings(transition, values),
  };
  const whole = colouredRunOf(system, path);
  system.semantics = semantics;
  const words = whole.events.map(simulation.narrator());
  const events = whole.events.map((event, index) => {
    // Instances that use one part of the net in turn do not cause each other.
    const { after, instance } = words[index];
    const own = (causes: readonly number[]): number[] => causes.filter((cause) => words[cause].instance === instance);
    return {
      ...event,
      causes: [...own(event.causes), ...(after === undefined ? [] : [after])],
      weakCauses: own(event.weakCauses),
    };
  });
  const { run, kept } = projected({ events }, (event) => words[event].label !== undefined);
  return { run, narrations: kept.map((event) => words[event]) };
}
