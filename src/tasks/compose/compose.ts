import { existsSync } from "node:fs";
import { parse } from "node:path";
import { analyse, type Assignment } from "../../compose/analyse.js";
import { despiteDoubts } from "../../compose/bpmn/doubts.js";
import { isModelName, MODELS, namedModel, type Communication } from "../../compose/communication.js";
import type { Composition } from "../../compose/composition.js";
import { checkAssumptions } from "../../compose/data-verdicts.js";
import { located } from "../../compose/located.js";
import { chartQuestion } from "../../compose/properties/chart.js";
import { questionOf, type Question } from "../../compose/properties/questions.js";
import type { Analysis, ComposeResult } from "../../compose/result.js";
import { stopwatchOf } from "../../compose/time/measure.js";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { listed } from "../../core/wording.js";
import { readSequenceChart } from "../../formats/sequence-chart/read.js";
import { loadComposition } from "./compose-input.js";
import { loadText } from "../input.js";
import { writeOutput } from "../output.js";
import { forPictures, validateReport, type ReportOptions } from "../report-target.js";
import { DEFAULT_TIMEOUT, runTask, sourceName, type BadInput, type Source, type TaskOptions } from "../task.js";

export interface ComposeOptions extends TaskOptions, ReportOptions {
  /** `synchronous`, `ordered`, `pairwise`, `unordered`, or a file of queues. By default the simplest adequate model. */
  readonly communication?: Source;
  /** The most messages that a queue holds. */
  readonly bound?: number;
  /** Mermaid sequence diagrams that must occur in every run, in some run, and in none. */
  readonly must?: readonly Source[];
  readonly may?: readonly Source[];
  readonly never?: readonly Source[];
  /** Add every step of the witness to each explanation. */
  readonly full?: boolean;
  /** False turns partial-order reduction off. */
  readonly reduce?: boolean;
}

/** Verifies the composition that all the sources form together. */
export function compose(
  given: Source | readonly Source[],
  options: ComposeOptions = {},
): Promise<ComposeResult | BadInput> {
  const sources = [given].flat();
  return runTask(sources[0] ?? "", { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT }, async (budget) => {
    const { bound, report } = options;
    if (sources.length === 0) throw new InputError("A composition needs at least one file.");
    if (bound !== undefined && !(Number.isInteger(bound) && bound > 0))
      throw new InputError('The option "bound" must be a whole number above 0.');
    validateReport(options);
    const tally = { states: 0 };
    const analysis = await withinBudget(() => examine(sources, options, tally, budget));
    const result: ComposeResult = {
      model: sourceName(sources[0]),
      ...(analysis instanceof OutOfBudget ? cutShort(analysis) : analysis),
      stats: { states: tally.states, seconds: Number(budget.seconds.toFixed(4)) },
    };
    if (report === undefined) return result;
    const { composePage } = await import("../../report/html/compose/page.js");
    await writeOutput(report, await composePage(result, forPictures(budget)));
    return { ...result, report };
  });
}

async function examine(
  sources: readonly Source[],
  options: ComposeOptions,
  tally: Assignment["tally"],
  budget: Budget,
): Promise<Analysis> {
  const { composition, fileOf, warnings } = await loadComposition(sources, options.format, budget);
  const { properties, measures, assumptions } = composition.program;
  const questions = properties.map((property) => inFile(fileOf(property), () => questionOf(composition, property)));
  const assignment = {
    composition,
    questions: withCharts(composition, questions, options),
    stopwatches: measures.map((measure) => inFile(fileOf(measure), () => stopwatchOf(composition, measure))),
    communication: await communicationOf(composition, options),
    bound: options.bound,
    reduces: options.reduce,
    full: options.full === true,
    tally,
  };
  await inFile(fileOf(assumptions[0]), () => checkAssumptions(composition, budget));
  const analysis = located(despiteDoubts(await analyse(assignment, budget), composition), composition, fileOf);
  return { ...analysis, warnings: [...warnings, ...analysis.warnings] };
}

function cutShort({ stoppedBy, message }: OutOfBudget): Analysis {
  return {
    verdict: "unknown",
    stoppedBy,
    parties: [],
    findings: [],
    properties: {},
    measures: {},
    warnings: [],
    notes: [message],
  };
}

/** A chart is a property with the name of its file. */
function withCharts(composition: Composition, questions: readonly Question[], options: ComposeOptions): Question[] {
  const all = [...questions];
  for (const mode of ["must", "may", "never"] as const) {
    for (const source of options[mode] ?? []) {
      const file = sourceName(source);
      const isTaken = all.some(({ name }) => name === parse(file).name);
      const name = isTaken ? `${mode} ${file}` : parse(file).name;
      all.push(inFile(file, () => chartQuestion(composition, name, readSequenceChart(loadText(source)), mode)));
    }
  }
  return all;
}

async function communicationOf(
  composition: Composition,
  { communication, bound }: ComposeOptions,
): Promise<Communication | undefined> {
  if (communication === undefined) return undefined;
  const file = sourceName(communication);
  if (typeof communication === "string") {
    const name = communication.toLowerCase();
    if (name === "synchronous" && (bound ?? 1) > 1) throw new InputError('The model "synchronous" has the bound 1.');
    if (isModelName(name)) return namedModel(composition, name, bound);
    if (!existsSync(file)) {
      const hint = didYouMean(name, MODELS) || ` The models are ${listed(MODELS)}.`;
      throw new InputError(`"${file}" is neither a communication model nor a file of queues.${hint}`);
    }
  }
  const { ownModel } = await import("../../compose/own-queues.js");
  return inFile(file, () => ownModel(composition, file, loadText(communication), bound));
}
