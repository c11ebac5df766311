import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import type { Expression } from "../../process/expression.js";
import type { Composition } from "../composition.js";
import type { Decision, Measured } from "../data-verdicts.js";
import type { Question } from "../properties/questions.js";
import { findRun } from "../properties/search.js";
import type { Setting } from "../space.js";
import { survey, type Fault, type Survey, type SurveyOptions } from "../survey.js";
import { measure, type Extreme, type Stopwatch } from "../time/measure.js";
import { Assumptions } from "./assumptions.js";
import { assumptionFor, exampleOf, extentOf, isKnown } from "./k-model.js";
import { Precision } from "./precision.js";
import { Refinement, type Allowed } from "./refinement.js";
import { withServiceSolver } from "./service-solver.js";
import { Typing } from "./typing.js";

export function refuseContradiction(composition: Composition, budget: Budget): Promise<void> {
  const assumptions = new Assumptions(new Typing(composition));
  return withServiceSolver(budget, (solver) => assumptions.refuseContradiction(solver));
}

/** What the searches of a composition under one communication model have learnt serves those under the next. */
const precisions = new WeakMap<Composition, Precision>();

function refining<T>(
  setting: Setting,
  conditions: readonly Expression[],
  work: (refinement: Refinement) => Promise<T>,
): Promise<T> {
  const typing = new Typing(setting.composition, conditions);
  const assumptions = new Assumptions(typing);
  if (!precisions.has(setting.composition)) precisions.set(setting.composition, new Precision());
  const precision = conditions.length === 0 ? precisions.get(setting.composition) : undefined;
  return withServiceSolver(setting.budget, (solver) =>
    work(new Refinement(setting, typing, assumptions, solver, conditions, precision)),
  );
}

/** A property holds if it does for every implementation of the services, and is violated if it does for none. */
export function decideSymbolically(setting: Setting, question: Question): Promise<Decision> {
  const wanted = question.kind === "possible";
  return refining(setting, question.conditions, async (refinement) => {
    const { among, runs, isExact } = await extentOf(refinement, (abstraction) =>
      findRun(abstraction, question, wanted),
    );
    if (among === "none") return { verdict: wanted ? "violated" : "holds" };
    const run = runs.at(among === "all" ? -1 : 0)!;
    run.abstraction.meaning.example = await exampleOf(refinement, run);
    const witness = { setting: run.abstraction, lasso: run.witness };
    if (among === "all") return { verdict: wanted ? "holds" : "violated", witness };
    const needs = await assumptionFor(refinement, runs, wanted);
    const isEnough = wanted ? !run.asksAgain : isExact;
    return { verdict: "unknown", stoppedBy: "abstraction", needs: isEnough ? needs : `at least ${needs}`, witness };
  });
}

/** Refines until the data allows every run that the survey reports. `rough` serves if that fails. */
export async function surveySymbolically(
  setting: Setting,
  options: SurveyOptions | undefined,
  rough: Survey,
): Promise<Survey> {
  const refined = await withinBudget(() =>
    refining(setting, [], async (refinement) => {
      const { result, runs } = await confirmedSurvey(refinement, options);
      if (runs.length === 0) return result;
      // One meaning shows all the faults, so only a single one can have values of its own.
      if (runs.length === 1 && !result.miss) runs[0].abstraction.meaning.example = await exampleOf(refinement, runs[0]);
      const known: boolean[] = [];
      for (const run of runs) known.push(await isKnown(refinement, [run]));
      if (!known.includes(true)) {
        const { among } = await extentOf(
          refinement,
          async (abstraction) => (await survey(abstraction, options)).faults[0],
        );
        known.fill(among === "all");
      }
      const faults: Fault[] = [];
      for (const [index, fault] of result.faults.entries()) {
        const needs = known[index] ? undefined : await assumptionFor(refinement, [runs[index]], false);
        faults.push(needs === undefined ? fault : { ...fault, unconfirmed: true, needs });
      }
      return { ...result, faults };
    }),
  );
  return refined instanceof OutOfBudget ? rough : refined;
}

/** Refines until the data allows both witnesses. `rough` serves if that fails. */
export async function measureSymbolically(rough: Measured, stopwatch: Stopwatch): Promise<Measured> {
  const refined = await withinBudget(() =>
    refining(rough.setting, [], async (refinement) => {
      for (;;) {
        const [setting] = refinement.abstractions();
        const extremes = await measure(setting, stopwatch);
        const allows = async ({ witness }: Extreme): Promise<boolean> =>
          (await refinement.confirm(setting, witness)) !== undefined;
        if (!extremes || ((await allows(extremes[0])) && (await allows(extremes[1]))))
          return { setting, extremes, isGuessed: false };
      }
    }),
  );
  return refined instanceof OutOfBudget ? rough : refined;
}

async function confirmedSurvey(
  refinement: Refinement,
  options?: SurveyOptions,
): Promise<{ result: Survey; runs: Allowed[] }> {
  for (;;) {
    const [abstraction] = refinement.abstractions();
    const result = await survey(abstraction, options);
    if (result.stop && result.stop.stoppedBy !== "bound") throw result.stop;
    const witnesses = [...result.faults, ...(result.miss ? [result.miss] : [])];
    const runs: Allowed[] = [];
    for (const witness of witnesses) {
      const run = await refinement.confirm(abstraction, witness);
      if (run) runs.push(run);
    }
    if (runs.length === witnesses.length) return { result, runs: runs.slice(0, result.faults.length) };
  }
}
