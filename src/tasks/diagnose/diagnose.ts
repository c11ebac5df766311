import { Budget, OutOfBudget, withinBudget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { memoryWatch } from "../../core/memory-watch.js";
import type { Case } from "../../core/trace.js";
import { undecided, type DiagnoserOptions } from "../../diagnose/diagnoser.js";
import type { Priors } from "../../diagnose/ranking.js";
import { CASES, loadDiagnoser, type BatchOptions, type DiagnoseOutcome } from "./diagnose-batch.js";
import type { CampaignOptions, Job } from "../jobs/job.js";
import { runJobs } from "../jobs/run-jobs.js";
import { Shard } from "../jobs/shard.js";
import { readLog, type LogOptions } from "./log-input.js";
import { loadPriors } from "./priors.js";
import type { ReportOptions } from "../report-target.js";
import { DEFAULT_MEMORY, isBadInput, runTask, sourceName, type Source, type TaskOptions } from "../task.js";

export type { DiagnoseOutcome, DiagnoseResult } from "./diagnose-batch.js";

export interface DiagnoseOptions
  extends TaskOptions, CampaignOptions, LogOptions, ReportOptions, Omit<DiagnoserOptions, "priors"> {
  /** Failure rates per service: the rates, a list such as `A=0.1,B=0.02`, or the path of a JSON or CSV file. */
  readonly priors?: Priors | string;
  /** Diagnose only the case with this id. */
  readonly case?: string;
}

/** A batch holds at most this part of the cases before it, so that a few hard cases spread too, and these events. */
const BATCH = { part: 1 / 32, events: 500 };

/** The result of each case as soon as it is known. A bad case yields an error, and the others go on. */
export function diagnoseCases(
  process: Source,
  trace: Source,
  options: DiagnoseOptions = {},
): AsyncGenerator<DiagnoseOutcome> {
  return memoryWatch.across((options.memory ?? DEFAULT_MEMORY) * 2 ** 20, outcomesOf(process, trace, options));
}

async function* outcomesOf(process: Source, trace: Source, options: DiagnoseOptions): AsyncGenerator<DiagnoseOutcome> {
  const { report } = options;
  if (report !== undefined) {
    const { reportDiagnosis } = await import("./report-diagnosis.js");
    const detailed = outcomesOf(process, trace, { ...options, report: undefined, details: true });
    return yield* reportDiagnosis(detailed, process, trace, { ...options, report });
  }
  const names = { model: sourceName(process), trace: sourceName(trace) };
  // A fault of the whole process or log stands for the first case, so that one shard reports it.
  let reportsFaults = true;
  const prepared = await runTask(process, options, (budget) =>
    withinBudget(async () => {
      const shard = Shard.of(options.shard);
      reportsFaults = shard.has(0);
      const priors = typeof options.priors === "string" ? loadPriors(options.priors) : options.priors;
      return { shard, priors, budget, diagnoser: await loadDiagnoser(process, { ...options, priors }, budget) };
    }),
  );
  if (prepared instanceof OutOfBudget) return yield { ...names, ...undecided(prepared) };
  if (isBadInput(prepared)) return reportsFaults ? yield { ...names, error: prepared.error } : undefined;

  const { shard, budget, ...ready } = prepared;
  // Time spent waiting for a worker is not the log's.
  const isTimed = options.queue === undefined && options.timeout !== undefined;
  const deadline = isTimed ? Date.now() + budget.secondsLeft * 1000 : undefined;
  const shared = { ...options, ...ready, shard: undefined, log: names.trace, deadline };
  const reading = isTimed ? budget : new Budget({ ...options, timeout: undefined, memory: budget.memory / 2 ** 20 });
  let stop: unknown;
  async function* jobs(): AsyncGenerator<Job<BatchOptions>> {
    try {
      for await (const cases of batchesOf(trace, shard, options, reading))
        yield { input: process, options: { ...shared, cases } };
    } catch (error) {
      if (reportsFaults || !(error instanceof InputError)) stop = error;
    }
  }
  try {
    for await (const { outcomes, isLast } of runJobs(CASES, jobs(), options)) {
      for (const outcome of outcomes) yield outcome;
      if (isLast) return;
    }
    if (stop !== undefined) throw stop;
  } catch (error) {
    if (error instanceof OutOfBudget) yield { ...names, ...undecided(error) };
    else if (error instanceof InputError)
      yield { ...names, error: { message: error.message, file: names.trace, ...error.site } };
    else throw error;
  }
}

/** The shard's cases. A log is always cut at the same places, so that a queue knows the batches that are done. */
async function* batchesOf(
  trace: Source,
  shard: Shard,
  options: DiagnoseOptions,
  budget: Budget,
): AsyncGenerator<Case[]> {
  let [count, taken, events] = [0, 0, 0];
  const batch: Case[] = [];
  for await (const logged of readLog(trace, options, budget)) {
    if (options.case !== undefined && logged.id !== options.case) continue;
    if (!shard.has(count++)) continue;
    batch.push(logged);
    events += logged.events.length + 1;
    if (batch.length < ++taken * BATCH.part && events < BATCH.events) continue;
    events = 0;
    yield batch.splice(0);
  }
  if (batch.length > 0) yield batch;
  if (count === 0)
    throw new InputError(
      options.case === undefined ? "The log has no events." : `The log has no case "${options.case}".`,
    );
}
