/** A function a command. Each checks its arguments, and loads its task when it is first called. */

import type { CheckResult } from "./check/result.js";
import type { ComposeResult } from "./compose/result.js";
import { collected } from "./core/arrays.js";
import type { LocalizeResult } from "./localize/result.js";
import type { ExaminationName } from "./mcc/examinations.js";
import type { StatesResult } from "./query/states-result.js";
import type { RunResult } from "./run/result.js";
import { guarded, nameOf, pathOf, sourceOf, type Input, type Path } from "./tasks/arguments.js";
import type { CheckAllOptions } from "./tasks/check/check-all.js";
import { check as checkSource } from "./tasks/check/check.js";
import type { CheckOptions } from "./tasks/check/checking.js";
import type { ComposeOptions } from "./tasks/compose/compose.js";
import type { ConvertOptions, ConvertResult } from "./tasks/convert/convert.js";
import type { DiagnoseOptions, DiagnoseOutcome } from "./tasks/diagnose/diagnose.js";
import type { ExplainOptions } from "./tasks/check/explain.js";
import type { LocalizeAllOptions } from "./tasks/localize/localize-all.js";
import type { LocalizeOptions } from "./tasks/localize/localize.js";
import type { ContestOptions, ContestResult } from "./tasks/mcc.js";
import type { RunOptions } from "./tasks/run/run.js";
import type { StatesAllOptions } from "./tasks/states-all.js";
import type { StatesOptions } from "./tasks/states.js";
import { isBadInput, type BadInput } from "./tasks/task.js";
import type { WorkerOptions, WorkerResult } from "./tasks/queue/worker.js";

/** Decides a property or a formula of one model, and explains each distinct fault. */
export function check(model: Input, options: CheckOptions = {}): Promise<CheckResult | BadInput> {
  return guarded(model, options, (checked) => checkSource(sourceOf(model), checked));
}

/** Checks files, and the models in folders, in order. */
export function checkAll(
  paths: Path | readonly Path[],
  options: CheckAllOptions = {},
): AsyncGenerator<CheckResult | BadInput> {
  return onPaths(paths, options, async () => (await import("./tasks/check/check-all.js")).checkAll);
}

/** Explains a witness that another tool found, as `check` would explain its own. */
export function explain(model: Input, witness: Input, options: ExplainOptions = {}): Promise<CheckResult | BadInput> {
  return guarded(model, options, async (checked) =>
    (await import("./tasks/check/explain.js")).explain(sourceOf(model), sourceOf(witness), checked),
  );
}

/** Counts the reachable markings. */
export function states(model: Input, options: StatesOptions = {}): Promise<StatesResult | BadInput> {
  return guarded(model, options, async (checked) =>
    (await import("./tasks/states.js")).states(sourceOf(model), checked),
  );
}

/** Counts the markings of files, and of the models in folders, in order. */
export function statesAll(
  paths: Path | readonly Path[],
  options: StatesAllOptions = {},
): AsyncGenerator<StatesResult | BadInput> {
  return onPaths(paths, options, async () => (await import("./tasks/states-all.js")).statesAll);
}

/** Takes one examination of the Model Checking Contest on the model in a folder. */
export function mcc(
  folder: Path,
  examination: ExaminationName,
  options: ContestOptions = {},
): Promise<ContestResult | BadInput> {
  return guarded(folder, options, async (checked) =>
    (await import("./tasks/mcc.js")).mcc(pathOf(folder), String(examination) as ExaminationName, checked),
  );
}

/** Writes the net that a model translates to. */
export function convert(model: Input, options: ConvertOptions): Promise<ConvertResult | BadInput> {
  return guarded(model, options, async (checked) =>
    (await import("./tasks/convert/convert.js")).convert(sourceOf(model), checked),
  );
}

/** Converts a file, or each model of a folder into the folder `output`. */
export function convertAll(path: Path, options: ConvertOptions): AsyncGenerator<ConvertResult | BadInput> {
  return onPaths(path, options, async () => {
    const task = await import("./tasks/convert/convert-all.js");
    return ([first], checked) => task.convertAll(first, checked);
  });
}

/** Diagnoses each case of a log against a process. For a long log, `diagnoseCases` keeps memory low. */
export function diagnose(process: Input, log: Input, options: DiagnoseOptions = {}): Promise<DiagnoseOutcome[]> {
  return collected(diagnoseCases(process, log, options));
}

/** The result of each case as soon as it is known. A bad case yields an error, and the others go on. */
export async function* diagnoseCases(
  process: Input,
  log: Input,
  options: DiagnoseOptions = {},
): AsyncGenerator<DiagnoseOutcome> {
  const results = await guarded(process, options, async (checked) =>
    (await import("./tasks/diagnose/diagnose.js")).diagnoseCases(sourceOf(process), sourceOf(log), checked),
  );
  yield* isBadInput(results) ? [{ ...results, trace: nameOf(log) }] : results;
}

/** Diagnoses logs, and those in folders. Without logs, each process at or below the path has those of its name. */
export function diagnoseAll(
  path: Path,
  logs: Path | readonly Path[] = [],
  options: DiagnoseOptions = {},
): AsyncGenerator<DiagnoseOutcome | BadInput> {
  return onPaths([path, logs].flat(), options, async () => {
    const task = await import("./tasks/diagnose/diagnose-all.js");
    return ([first, ...rest], checked) => task.diagnoseAll(first, rest, checked);
  });
}

/** Verifies a process against the contracts and, if it breaks one, ranks the statements that may be at fault. */
export function localize(process: Input, options: LocalizeOptions = {}): Promise<LocalizeResult | BadInput> {
  return guarded(process, options, async (checked) =>
    (await import("./tasks/localize/localize.js")).localize(sourceOf(process), checked),
  );
}

/** Localises the faults of files, and of the processes in folders, in order. */
export function localizeAll(
  paths: Path | readonly Path[],
  options: LocalizeAllOptions = {},
): AsyncGenerator<LocalizeResult | BadInput> {
  return onPaths(paths, options, async () => (await import("./tasks/localize/localize-all.js")).localizeAll);
}

/** Verifies the composition that all the inputs form together. */
export function compose(
  parts: Input | readonly Input[],
  options: ComposeOptions = {},
): Promise<ComposeResult | BadInput> {
  const all = [parts].flat();
  return guarded(all[0], options, async (checked) =>
    (await import("./tasks/compose/compose.js")).compose(all.map(sourceOf), checked),
  );
}

/** Runs an Orc program, or a BPEL or `.proc` process, in virtual time, and tracks causes and races. */
export function run(program: Input, options: RunOptions = {}): Promise<RunResult | BadInput> {
  return guarded(program, options, async (checked) =>
    (await import("./tasks/run/run.js")).run(sourceOf(program), checked),
  );
}

/** Does the jobs that are put on the Redis server at this URL with the option `queue`, until the signal ends it. */
export function worker(queue: string, options: WorkerOptions = {}): Promise<WorkerResult | BadInput> {
  return guarded("worker", options, async (checked) =>
    (await import("./tasks/queue/worker.js")).worker(queue, checked),
  );
}

async function* onPaths<Options extends object, Result>(
  paths: Path | readonly Path[],
  options: Options,
  load: () => Promise<(paths: readonly string[], options: Options) => AsyncGenerator<Result>>,
): AsyncGenerator<Result | BadInput> {
  const all = [paths].flat();
  const results = await guarded(all[0], options, async (checked) => (await load())(all.map(pathOf), checked));
  yield* isBadInput(results) ? [results] : results;
}
