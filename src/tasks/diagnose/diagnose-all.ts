import { collected } from "../../core/arrays.js";
import { InputError } from "../../core/errors.js";
import { listed } from "../../core/wording.js";
import { BlameTally } from "../../diagnose/blame.js";
import { undecided } from "../../diagnose/diagnoser.js";
import { statsOf } from "../disk.js";
import { loadText } from "../input.js";
import { diagnoseCases, type DiagnoseOptions, type DiagnoseOutcome } from "./diagnose.js";
import { badInputOf, type Command, type Job } from "../jobs/job.js";
import { runJobs } from "../jobs/run-jobs.js";
import { placesOf, Shard } from "../jobs/shard.js";
import { reportFolderFor, type ReportFolder } from "../report-folder.js";
import { isBadInput, sourceName, type BadInput, type Source } from "../task.js";
import { findLogs, pairWithTraces } from "./trace-pairs.js";

interface LogJobOptions extends DiagnoseOptions {
  readonly trace: Source;
}

type LogJob = Job<LogJobOptions> & { readonly input: string; readonly options: { readonly trace: string } };

/** The outcomes of one log, which must be taken before the next log is asked for. */
export interface LogOutcomes {
  readonly model: string;
  readonly trace: string;
  /** The page that is written for it. An error whose `file` is this page is no case. */
  readonly page?: string;
  readonly outcomes: Iterable<DiagnoseOutcome> | AsyncIterable<DiagnoseOutcome>;
}

/** Of several logs, each up to this size is one job. A larger one is spread case by case. */
const WHOLE_LOG_BYTES = 2 ** 17;

function namesOf({ input, options }: Job<LogJobOptions>): { model: string; trace: string } {
  return { model: sourceName(input), trace: sourceName(options.trace) };
}

/** Diagnoses a whole log. */
export const DIAGNOSE: Command<LogJobOptions, readonly DiagnoseOutcome[]> = {
  name: "diagnose",
  lead: 64,
  perform: (process, { trace, ...options }) => collected(diagnoseCases(process, trace, options)),
  undecided: (job, stop) => [{ ...namesOf(job), ...undecided(stop) }],
  refused: (job, error, outcomes) =>
    outcomes === undefined
      ? [{ ...namesOf(job), error }]
      : [...outcomes, { ...namesOf(job), error: { ...error, file: job.options.report } }],
};

/**
 * Diagnoses the logs, and those in folders, against the process. Without logs, `path` is a process or a folder of them,
 * and each is paired with the logs of its name. `report` is as for `checkAll`.
 */
export async function* diagnoseAll(
  path: string,
  traces: readonly string[] = [],
  options: DiagnoseOptions = {},
): AsyncGenerator<DiagnoseOutcome | BadInput> {
  for await (const log of diagnoseLogs(path, traces, options)) yield* isBadInput(log) ? [log] : log.outcomes;
}

/** As `diagnoseAll`, log by log. */
export async function* diagnoseLogs(
  path: string,
  traces: readonly string[],
  options: DiagnoseOptions,
): AsyncGenerator<LogOutcomes | BadInput> {
  try {
    const shard = Shard.of(options.shard);
    const logs = logsOf(path, traces, options);
    const folder = reportFolderFor(options.report, logs.length);
    const places = options.shard === undefined ? undefined : placesOf(logs.map(({ trace }) => trace));
    const jobs = logs.map(({ process, trace }, index) => ({
      input: process,
      options: {
        ...options,
        trace,
        report: folder?.pageFor(trace) ?? options.report,
        // The dealing of each log's cases starts at another shard, so that logs of one case spread too.
        shard: places && String(shard.after(places[index])),
      },
    }));
    for await (const log of outcomesOf(jobs, options)) yield folder ? { ...log, outcomes: listedIn(folder, log) } : log;
    await folder?.finish("log");
  } catch (error) {
    yield badInputOf(error, path);
  }
}

function logsOf(
  path: string,
  traces: readonly string[],
  { onNotice }: DiagnoseOptions,
): { process: string; trace: string }[] {
  const pairs = traces.length > 0 ? [{ process: path, traces: traces.flatMap(findLogs) }] : pairWithTraces(path);
  const unpaired = pairs.filter((pair) => pair.traces.length === 0).map((pair) => pair.process);
  if (unpaired.length === pairs.length) {
    if (statsOf(path)?.isDirectory())
      throw new InputError("No process in this folder has a log of the same name beside it.");
    // If the process itself cannot be read, that is the fault to report.
    loadText(path);
    throw new InputError("Name a log after the process, or put a log of the same name beside it.");
  }
  if (unpaired.length > 0) onNotice?.(`Skipped for want of a log of the same name: ${listed(unpaired)}.`);
  return pairs.flatMap(({ process, traces: own }) => own.map((trace) => ({ process, trace })));
}

async function* outcomesOf(jobs: readonly LogJob[], options: DiagnoseOptions): AsyncGenerator<LogOutcomes> {
  const headOf = (job: LogJob): Omit<LogOutcomes, "outcomes"> => ({ ...namesOf(job), page: job.options.report });
  const small: LogJob[] = [];
  async function* doSmall(): AsyncGenerator<LogOutcomes> {
    if (small.length === 0) return;
    const whole = small.splice(0);
    const here = whole.map((job) => ({ ...job, options: { ...job.options, queue: undefined, onModel: undefined } }));
    let done = 0;
    for await (const outcomes of runJobs(DIAGNOSE, here, options)) yield { ...headOf(whole[done++]), outcomes };
  }
  for (const job of jobs) {
    const { trace, ...own } = job.options;
    if (jobs.length > 1 && isSmall(trace)) small.push(job);
    else {
      yield* doSmall();
      yield { ...headOf(job), outcomes: diagnoseCases(job.input, trace, own) };
    }
  }
  yield* doSmall();
}

function isSmall(trace: string): boolean {
  const stats = statsOf(trace);
  return stats !== undefined && stats.isFile() && stats.size <= WHOLE_LOG_BYTES / (/\.gz$/i.test(trace) ? 16 : 1);
}

/** Passes on the outcomes, and then adds their log to the index. One without a readable case has no page. */
async function* listedIn(
  folder: ReportFolder,
  { trace, page, outcomes }: LogOutcomes,
): AsyncGenerator<DiagnoseOutcome> {
  const tally = new BlameTally();
  let isWritten = true;
  for await (const outcome of outcomes) {
    if (isBadInput(outcome) && outcome.error.file === page) isWritten = false;
    else tally.add(outcome);
    yield outcome;
  }
  const summary = tally.summary();
  const { logEntry } = await import("../../report/html/diagnosis/pages.js");
  if (summary.cases > 0)
    folder.add(logEntry(trace, summary), isWritten && summary.unreadable < summary.cases ? page : undefined);
}
