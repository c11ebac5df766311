import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { isBpel } from "../../formats/bpel/model.js";
import type { Files } from "../../formats/files.js";
import type { ProcModel } from "../../formats/proc/read.js";
import { formatOf, readModel } from "../../formats/read.js";
import type { ReportedEvent, RunResult } from "../../run/result.js";
import type { Runnable } from "../../run/runnable.js";
import type { RunnerOptions } from "../../run/runner.js";
import type { Scenario, ScenarioInput } from "../../run/scenario.js";
import { withDisk } from "../disk.js";
import { loadText } from "../input.js";
import { validateReport, type ReportOptions } from "../report-target.js";
import { DEFAULT_TIMEOUT, runTask, sourceName, type BadInput, type Source, type TaskOptions } from "../task.js";

export type * from "../../run/result.js";
export type { ScenarioInput };

export interface RunOptions extends TaskOptions, RunnerOptions, ReportOptions {
  /** What drives the process and stands in for its partners or sites, or the path of a JSON file with that. */
  readonly scenario?: ScenarioInput | string;
  /** Is given what an Orc program prints and publishes, while it runs. */
  readonly onLines?: (lines: readonly string[]) => void;
}

interface Program {
  readonly language: RunResult["language"];
  readonly runnable: Runnable;
  readonly notes: readonly string[];
}

/**
 * Runs an Orc program, or a BPEL or `.proc` process, in virtual time. It tracks what caused each event, and finds the
 * races. No service is contacted.
 */
export function run(source: Source, options: RunOptions = {}): Promise<RunResult | BadInput> {
  return runTask(source, { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT }, async (budget) => {
    validateReport(options);
    if (!Number.isSafeInteger(options.seed ?? 0)) throw new InputError('The option "seed" must be a whole number.');
    const [model, text] = [sourceName(source), loadText(source)];
    const statsOf = (states: number): RunResult["stats"] => ({ states, seconds: Number(budget.seconds.toFixed(4)) });
    const done = await withinBudget(async () => {
      const program = await programOf(model, text, withDisk(options), budget);
      const runner = await import("../../run/runner.js");
      return { program, runner, ...(await runner.examine(program.runnable, options, budget)) };
    });
    if (done instanceof OutOfBudget) {
      const nothing = { lines: [], outcome: [], events: [], races: [] };
      return {
        model,
        ...nothing,
        verdict: "unknown",
        stoppedBy: done.stoppedBy,
        notes: [done.message],
        stats: statsOf(0),
      };
    }
    const { program, result: found, history, states } = done;
    const { reportedEvents } = done.runner;
    let events: RunResult["events"] | undefined;
    const result: RunResult = {
      model,
      language: program.language,
      ...found,
      /** Putting events in words costs more than tracking them, so it waits until someone asks. */
      get events() {
        return (events ??= [...reportedEvents(history)]);
      },
      notes: [...found.notes, ...program.notes],
      stats: statsOf(states),
    };
    eventSources.set(result, () => reportedEvents(history));
    if (options.report !== undefined)
      await (
        await import("./report-run.js")
      ).writeRunReport(options.report, result, history, text, budget, options.signal);
    return result;
  });
}

const eventSources = new WeakMap<RunResult, () => Iterable<ReportedEvent>>();

/** The result's `events` one by one, which takes no memory for a long run. */
export function eventsOfRun(result: RunResult): Iterable<ReportedEvent> {
  return eventSources.get(result)?.() ?? result.events;
}

async function programOf(
  file: string,
  text: string,
  options: RunOptions & { files: Files },
  budget: Budget,
): Promise<Program> {
  if (/\S/.test(text) && formatOf(file, text, options.format).name === "orc") {
    const { readOrc } = await import("../../formats/orc/read.js");
    const { OrcRunnable } = await import("../../run/orc/runnable.js");
    const { scenario } = options;
    const sites =
      scenario === undefined
        ? undefined
        : (await import("../../run/orc/stubs.js")).stubbedSites(await loadScenario(scenario));
    return {
      language: "orc",
      runnable: new OrcRunnable(
        budget.interruptibly(() => readOrc(text, file, options.files, sites)),
        options.onLines,
      ),
      notes: [],
    };
  }
  const model = await readModel(file, text, options, budget);
  const scenario = await loadScenario(options.scenario);
  const delayed = scenario.stubs.findIndex(({ delayMs }) => delayMs !== undefined);
  if (delayed >= 0)
    throw (await import("../../run/scenario.js")).scenarioError(
      scenario,
      `stubs[${delayed}].delayMs`,
      "is for Orc only.",
    );
  const { netRunnable } = await import("../../run/net-runnable.js");
  if (isBpel(model)) {
    const { bpelSimulator } = await import("../../run/bpel/simulation.js");
    return {
      language: "bpel",
      runnable: netRunnable(await bpelSimulator(model, scenario, budget)),
      notes: model.notes,
    };
  }
  if (!("program" in model))
    throw new InputError(
      'Only Orc programs and BPEL and .proc processes can be run. "check" and "states" take this model.',
    );
  const { ProcSimulation } = await import("../../run/proc.js");
  const [process] = (model as ProcModel).program.processes;
  return {
    language: "proc",
    runnable: netRunnable(() => budget.interruptibly(() => new ProcSimulation(process, scenario))),
    notes: [],
  };
}

async function loadScenario(given: RunOptions["scenario"] = {}): Promise<Scenario> {
  const { checkScenario } = await import("../../run/scenario.js");
  if (typeof given !== "string") return checkScenario(given);
  const { parseLocatedJson } = await import("../../formats/located-json.js");
  return inFile(given, () => checkScenario(parseLocatedJson(loadText(given), "The scenario"), given));
}
