import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import { isBpel } from "../formats/bpel/model.js";
import type { Model } from "../formats/model.js";
import type { ProcModel } from "../formats/proc/read.js";
import type { RunResult } from "../run/result.js";
import type { RunnerOptions } from "../run/runner.js";
import type { Scenario, ScenarioInput } from "../run/scenario.js";
import type { Simulation } from "../run/simulation.js";
import { DEFAULT_TIMEOUT } from "./checking.js";
import { loadModel, loadText } from "./input.js";
import { runTask, sourceName, type BadInput, type Source, type TaskOptions } from "./task.js";

export type * from "../run/result.js";
export type { ScenarioInput };

export interface RunOptions extends TaskOptions, RunnerOptions {
  /** What drives the process and stands in for its partners, or the path of a JSON file with that. */
  readonly scenario?: ScenarioInput | string;
}

/** Runs a BPEL or `.proc` process in virtual time, and tracks what caused each event. No service is contacted. */
export function run(source: Source, options: RunOptions = {}): Promise<RunResult | BadInput> {
  return runTask(source, { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT }, async (budget) => {
    const result = await withinBudget(async () => {
      const model = await loadModel(source, options, budget);
      const simulate = await simulatorOf(model, await loadScenario(options.scenario), budget);
      const { runSimulation } = await import("../run/runner.js");
      const { run: _, notes, ...ran } = await runSimulation(simulate, options, budget);
      return { ...ran, notes: isBpel(model) ? [...notes, ...model.notes] : notes };
    });
    const { states, ...rest } = result instanceof OutOfBudget ? cutShort(result) : result;
    return { model: sourceName(source), ...rest, stats: { states, seconds: Number(budget.seconds.toFixed(4)) } };
  });
}

function cutShort({ stoppedBy, message }: OutOfBudget): Omit<RunResult, "model" | "stats"> & { states: number } {
  return { lines: [], events: [], outcome: [], verdict: "unknown", stoppedBy, notes: [message], states: 0 };
}

async function simulatorOf(model: Model | ProcModel, scenario: Scenario, budget: Budget): Promise<() => Simulation> {
  if (isBpel(model)) return (await import("../run/bpel/simulation.js")).bpelSimulator(model, scenario, budget);
  if (!("program" in model))
    throw new InputError('Only BPEL and .proc processes can be run. "check" and "states" take this model.');
  const { ProcSimulation } = await import("../run/proc.js");
  return () => new ProcSimulation(model.program.processes[0], scenario);
}

async function loadScenario(given: RunOptions["scenario"] = {}): Promise<Scenario> {
  const { checkScenario } = await import("../run/scenario.js");
  if (typeof given !== "string") return checkScenario(given);
  let text = "";
  try {
    text = loadText(given);
    return checkScenario(JSON.parse(text), given);
  } catch (error) {
    if (error instanceof InputError) throw new InputError(error.message, { ...error.site, file: given });
    if (!(error instanceof SyntaxError)) throw error;
    const position = /position (\d+)/.exec(error.message)?.[1];
    const line = position === undefined ? undefined : text.slice(0, Number(position)).split("\n").length;
    throw new InputError(`The scenario is not JSON: ${error.message}.`, { file: given, line });
  }
}
