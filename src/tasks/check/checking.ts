import { PROPERTIES, type Property, type PropertyOptions } from "../../check/properties.js";
import { REPAIR_EFFORTS, type RepairEffort } from "../../check/repairs.js";
import type { CheckResult } from "../../check/result.js";
import type { FairnessOptions } from "../../check/temporal/fairness.js";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { checkChoice } from "../../core/choices.js";
import { InputError } from "../../core/errors.js";
import { locationsOf } from "../../core/locations.js";
import type { Model, ReadOptions } from "../../formats/model.js";
import { formatByExtension } from "../../formats/read.js";
import type { Examination } from "./examination.js";
import type { FormulaOptions } from "./formula-input.js";
import { loadModel } from "../input.js";
import { validateReport, type ReportOptions } from "../report-target.js";
import { DEFAULT_TIMEOUT, runTask, sourceName, type BadInput, type Source, type TaskOptions } from "../task.js";

export interface CheckOptions
  extends TaskOptions, ReadOptions, FormulaOptions, FairnessOptions, PropertyOptions, ReportOptions {
  /** By default `soundness` for a process, and `deadlock` for any other net. */
  readonly property?: Property;
  /** Ids or names of transitions and places to show in every essential path that passes them. */
  readonly keep?: readonly string[];
  /** Add every step of the witness to each explanation. */
  readonly full?: boolean;
  /** Start a net saved without tokens from its source places. Soundness always does. */
  readonly fromSource?: boolean;
  /** How hard to look for checked repairs of an unsound net: `normal` by default, `full` in a report. */
  readonly repairs?: RepairEffort;
  /** For BPMN: write the model with its checked repairs to this file. */
  readonly fix?: string;
  /** Let every guard and condition go either way. */
  readonly ignoreData?: boolean;
  /** False turns every reduction off. */
  readonly reduce?: boolean;
}

/** Checks one kind of model. */
export type Examiner = (model: Model, options: CheckOptions, budget: Budget) => Promise<Examination>;

/** What `check` and `explain` share for every kind of model: options, budget, reading, and the result's frame. */
export function checkWith(examine: Examiner, source: Source, options: CheckOptions): Promise<CheckResult | BadInput> {
  return runTask(source, { ...options, timeout: options.timeout ?? DEFAULT_TIMEOUT }, async (budget) => {
    validate(options);
    validateReport(options);
    const { report } = options;
    const examination = await withinBudget(async () =>
      examine(
        await loadModel(source, options, budget),
        report === undefined ? options : { ...options, full: true, repairs: options.repairs ?? "full" },
        budget,
      ),
    );
    const { outcome, states, origins, subject } =
      examination instanceof OutOfBudget ? cutShort(examination, source, options) : examination;
    const result = {
      model: sourceName(source),
      ...outcome,
      ...(outcome.findings.length > 0 && { locations: locationsOf(outcome.findings, origins) }),
      stats: { states, seconds: Number(budget.seconds.toFixed(4)) },
    };
    if (report === undefined) return result;
    const { reportCheck } = await import("./report-check.js");
    return reportCheck({ ...result, report }, subject, { ...options, report }, budget);
  });
}

/** What is left to say when the budget ends first. */
export function cutShort({ stoppedBy, message }: OutOfBudget, source: Source, options: CheckOptions): Examination {
  const { formula } = options;
  const question =
    formula === undefined ? { property: options.property ?? "soundness" } : { property: "formula", formula };
  const isBpmn = (options.format?.toLowerCase() ?? formatByExtension(sourceName(source))?.name) === "bpmn";
  const properties = { safe: null, optionToComplete: null, properCompletion: null, noDeadActivities: null };
  return {
    outcome: {
      ...question,
      verdict: "unknown",
      stoppedBy,
      ...(isBpmn && { properties }),
      findings: [],
      notes: [message],
    },
    states: 0,
    origins: [],
  };
}

function validate({ property, formula, ask, repairs, high, weakFair, strongFair, fix }: CheckOptions): void {
  if (fix !== undefined && !/\.(bpmn2?|xml)$/i.test(fix))
    throw new InputError(`The repaired model "${fix}" must be a file whose name ends in .bpmn or .xml.`);
  if (fix !== undefined && (formula !== undefined || (property ?? "soundness") !== "soundness"))
    throw new InputError("--fix repairs soundness, so it goes with no other property and no formula.");
  if (high !== undefined && property !== "noninterference")
    throw new InputError("--high is for --property noninterference.");
  if (ask !== undefined && formula === undefined)
    throw new InputError("--ask is for a formula; give one with --formula.");
  if ((weakFair || strongFair) && formula === undefined)
    throw new InputError("Fairness is for an LTL formula; give one with --formula.");
  checkChoice("effort for repairs", repairs, REPAIR_EFFORTS);
  if (property === undefined) return;
  if (formula !== undefined) throw new InputError("Give a property or a formula, not both.");
  checkChoice("property", property, PROPERTIES);
}
