import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { Case, TraceEvent, Value } from "../../core/trace.js";
import { Diagnoser, undecided, type DiagnoserOptions } from "../../diagnose/diagnoser.js";
import { subjectOf } from "../../diagnose/from-model.js";
import type { CaseDiagnosis } from "../../diagnose/result.js";
import { loadModel } from "../input.js";
import type { Command, Job } from "../jobs/job.js";
import { isBadInput, runTask, sourceName, type BadInput, type Source, type TaskOptions } from "../task.js";

export interface CaseName {
  readonly model: string;
  readonly trace: string;
  /** Missing if the log does not name its cases. */
  readonly case?: string;
}

export interface DiagnoseResult extends CaseName, CaseDiagnosis {}

export type DiagnoseOutcome = DiagnoseResult | (BadInput & CaseName);

export interface BatchOptions extends TaskOptions, DiagnoserOptions {
  /** The log's name. */
  readonly log: string;
  /** Some of its cases, or their JSON. */
  readonly cases: readonly Case[] | string;
  /** When the log's time ends, in milliseconds since 1970. Without it, the batch has the whole `timeout`. */
  readonly deadline?: number;
  /** On the thread that reads the log. */
  readonly diagnoser?: Diagnoser;
}

export interface Batch {
  readonly outcomes: readonly DiagnoseOutcome[];
  /** The budget has ended, and the last outcome says so for the rest of the log. */
  readonly isLast?: boolean;
}

/** Diagnoses some cases of one log. */
export const CASES: Command<BatchOptions, Batch> = {
  name: "cases",
  lead: 8,
  perform: diagnoseBatch,
  undecided: (job, stop) => forEachCase(job, undecided(stop)),
  refused: (job, error) => forEachCase(job, { error }),
  packed: (options) => ({ ...options, cases: JSON.stringify(casesOf(options).map(plainCase)), diagnoser: undefined }),
};

export async function loadDiagnoser(
  process: Source,
  options: TaskOptions & DiagnoserOptions,
  budget: Budget,
): Promise<Diagnoser> {
  return new Diagnoser(subjectOf(await loadModel(process, options, budget), budget), options);
}

async function diagnoseBatch(process: Source, options: BatchOptions): Promise<Batch> {
  const { deadline } = options;
  const names = { model: sourceName(process), trace: options.log };
  const timeout = deadline === undefined ? options.timeout : Math.max((deadline - Date.now()) / 1000, Number.MIN_VALUE);
  const outcomes: DiagnoseOutcome[] = [];
  const stop = await runTask(process, { ...options, timeout }, (budget) =>
    withinBudget(async () => {
      const diagnoser = options.diagnoser ?? (await diagnoserFor(process, options, budget));
      for (const logged of casesOf(options)) {
        if (budget.check()) await budget.breathe();
        outcomes.push(await outcomeOf(logged, nameOf(logged, names), diagnoser, budget));
      }
    }),
  );
  if (!stop) return { outcomes };
  outcomes.push({ ...names, ...(isBadInput(stop) ? { error: stop.error } : undecided(stop as OutOfBudget)) });
  return { outcomes, isLast: true };
}

async function outcomeOf(logged: Case, name: CaseName, diagnoser: Diagnoser, budget: Budget): Promise<DiagnoseOutcome> {
  if (logged.error !== undefined) return { ...name, error: logged.error };
  try {
    return { ...name, ...(await diagnoser.diagnose(logged, budget)) };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { ...name, error: { message: error.message, line: logged.line, file: name.trace, ...error.site } };
  }
}

function nameOf({ id }: Case, names: CaseName): CaseName {
  return id === undefined ? names : { ...names, case: id };
}

function forEachCase({ input, options }: Job<BatchOptions>, answer: CaseDiagnosis | Pick<BadInput, "error">): Batch {
  const names = { model: sourceName(input), trace: options.log };
  return { outcomes: casesOf(options).map((logged) => ({ ...nameOf(logged, names), ...answer })) };
}

let latest: { readonly key: string; readonly files: unknown; readonly diagnoser: Diagnoser } | undefined;

/** A further thread prepares the process once for all the batches of a log. */
async function diagnoserFor(process: Source, options: BatchOptions, budget: Budget): Promise<Diagnoser> {
  const { cases: _, files, ...rest } = options;
  const key = JSON.stringify([process, rest]);
  if (latest?.key !== key || latest.files !== files)
    latest = { key, files, diagnoser: await loadDiagnoser(process, { ...rest, files }, budget) };
  return latest.diagnoser;
}

type Plain<T> = Omit<T, "attributes" | "events"> & { readonly attributes: [string, Value][] };
type PlainCase = Plain<Case> & { readonly events: readonly Plain<TraceEvent>[] };

function plainCase(logged: Case): PlainCase {
  const events = logged.events.map((event) => ({ ...event, attributes: [...event.attributes] }));
  return { ...logged, attributes: [...logged.attributes], events };
}

function casesOf({ cases }: BatchOptions): readonly Case[] {
  if (typeof cases !== "string") return cases;
  return (JSON.parse(cases) as PlainCase[]).map((plain) => ({
    ...plain,
    attributes: new Map(plain.attributes),
    events: plain.events.map((event) => ({ ...event, attributes: new Map(event.attributes) })),
  }));
}
