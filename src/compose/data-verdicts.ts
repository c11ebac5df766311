import type { Budget } from "../core/budget.js";
import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { Composition } from "./composition.js";
import { fixedLoops } from "./data/fixed-loops.js";
import type { Question } from "./properties/questions.js";
import { findRun } from "./properties/search.js";
import { isGuessed, type Evidence } from "./replay.js";
import { Space, type Setting } from "./space.js";
import { survey, type Survey, type SurveyOptions } from "./survey.js";
import { measure, type Extreme, type Stopwatch } from "./time/measure.js";

export interface Decision {
  readonly verdict: Verdict;
  /** For `unknown`, the assumption that would settle it. */
  readonly needs?: string;
  readonly stoppedBy?: StoppedBy;
  /** The run that violates an assertion or shows a possibility; for `unknown`, one that may. */
  readonly witness?: Evidence;
}

/** Most compositions are decided without the solver, so its code loads on demand. */
const symbolic = (): Promise<typeof import("./data/verdicts.js")> => import("./data/verdicts.js");

/** Throws an `InputError` if the assumptions cannot be used, and `OutOfBudget` if that cannot be told. */
export async function checkAssumptions(composition: Composition, budget: Budget): Promise<void> {
  if (composition.program.assumptions.length > 0) await (await symbolic()).refuseContradiction(composition, budget);
}

/** A survey whose paths replay in its own `space`. A fault that the data may rule out is `unconfirmed`. */
export async function surveyWithData(setting: Setting, options?: SurveyOptions): Promise<Survey> {
  const result = await survey(setting, options);
  const faults = result.faults.map((fault) =>
    isGuessed(result.space, fault.path) ? { ...fault, unconfirmed: true } : fault,
  );
  const rough = { ...result, faults };
  const isDoubtful =
    faults.some(({ unconfirmed }) => unconfirmed) ||
    fixedLoops(setting.composition).length > 0 ||
    (result.miss && isGuessed(result.space, result.miss.path));
  return isDoubtful && setting.composition.language === "proc"
    ? (await symbolic()).surveySymbolically(setting, options, rough)
    : rough;
}

/** The least and the greatest time, over all implementations of the services. */
export interface Measured {
  /** Its witnesses replay here. */
  readonly setting: Setting;
  readonly extremes: readonly [Extreme, Extreme] | undefined;
  /** The data may rule out a witness. */
  readonly isGuessed: boolean;
}

/** Throws `OutOfBudget`. */
export async function measureWithData(setting: Setting, stopwatch: Stopwatch): Promise<Measured> {
  const extremes = await measure(setting, stopwatch);
  const space = new Space(setting);
  const rough = {
    setting,
    extremes,
    isGuessed: extremes?.some(({ witness }) => isGuessed(space, witness.path)) ?? false,
  };
  return rough.isGuessed && setting.composition.language === "proc"
    ? (await symbolic()).measureSymbolically(rough, stopwatch)
    : rough;
}

/** Constants alone settle most questions. Throws `OutOfBudget`. */
export async function decideQuestion(setting: Setting, question: Question): Promise<Decision> {
  const wanted = question.kind === "possible";
  const possible = await findRun(setting, question, wanted);
  if (possible === undefined) return { verdict: wanted ? "violated" : "holds" };
  const certain = question.conditions.length > 0 ? await findRun(setting, question, wanted, "neither") : possible;
  if (certain !== undefined && !isGuessed(new Space(setting), certain.path))
    return { verdict: wanted ? "holds" : "violated", witness: { setting, lasso: certain } };
  if (setting.composition.language === "proc") return (await symbolic()).decideSymbolically(setting, question);
  return { verdict: "unknown", stoppedBy: "abstraction", witness: { setting, lasso: possible } };
}
