import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import type { StoppedBy, Verdict } from "../core/verdict.js";
import { counted } from "../core/wording.js";
import { accountOfExtreme, accountOfFault, accountOfMiss, accountOfQuestion } from "./accounts.js";
import { assess, chooseModel } from "./adequacy.js";
import { judgeOfFault, judgeOfQuestion } from "./causes.js";
import type { Communication } from "./communication.js";
import { isExhaustive, type Compatibility } from "./compatibility.js";
import type { Composition } from "./composition.js";
import { decideQuestion, measureWithData } from "./data-verdicts.js";
import { findingOf } from "./findings.js";
import { KnownValues } from "./known-values.js";
import type { Question } from "./properties/questions.js";
import type { Witness } from "./replay.js";
import type { Analysis, ComposeFinding, MeasureResult, PropertyResult } from "./result.js";
import type { Setting } from "./space.js";
import { Story } from "./story.js";
import { LONGEST_UNBOUNDED_QUEUE, type Survey } from "./survey.js";
import type { Stopwatch } from "./time/measure.js";
import { unmatchedMessages } from "./warnings.js";

export interface Assignment {
  readonly composition: Composition;
  readonly questions: readonly Question[];
  readonly stopwatches: readonly Stopwatch[];
  /** Without one, the simplest adequate model is chosen. */
  readonly communication?: Communication;
  readonly bound?: number;
  readonly reduces?: boolean;
  readonly full: boolean;
  readonly tally: Setting["tally"];
}

const DOUBT = "It depends on values that are not known.";

/** Chooses or assesses the communication model, then finds faults, decides properties and measures times under it. */
export async function analyse(assignment: Assignment, budget: Budget): Promise<Analysis> {
  const { composition, questions, stopwatches, communication, bound, reduces, full, tally } = assignment;
  const frame = { composition, meaning: new KnownValues(composition), budget, reduces, tally };
  budget.check();
  const { survey, probe, adequate, rejected } = communication
    ? { ...(await assess({ ...frame, communication })), rejected: undefined }
    : await chooseModel(frame, bound);
  const setting: Setting = {
    ...frame,
    communication: survey.space.setting.communication,
    ...(survey.isBounded === false && { longestQueue: LONGEST_UNBOUNDED_QUEUE + 1 }),
  };
  const asksCompatibility = communication?.name === "pairwise" && bound !== undefined;
  const compatibility = asksCompatibility ? await compatibilityOf(setting, survey) : undefined;

  const findings: ComposeFinding[] = [];
  let untold = 0;
  for (const fault of survey.faults) {
    // Each explanation replays a whole run, so past the deadline only one sure finding is told.
    if (
      budget.secondsLeft < 0 &&
      (fault.unconfirmed ? findings.length > 0 : findings.some(({ unconfirmed }) => !unconfirmed))
    ) {
      untold++;
      continue;
    }
    const story = storyOf(survey.space.setting, fault);
    const finding = await findingOf(story, accountOfFault(story, fault), full, judgeOfFault(survey, fault));
    if (findings.some((earlier) => !earlier.unconfirmed && isSameFault(earlier, finding))) continue;
    findings.push(
      fault.unconfirmed ? { ...finding, unconfirmed: true, ...(fault.needs && { needs: fault.needs }) } : finding,
    );
  }
  const missedBy = async ({ miss, space }: Survey): Promise<{ missed?: ComposeFinding }> => {
    const story = miss && budget.secondsLeft > 0 && storyOf(space.setting, miss);
    return story ? { missed: await findingOf(story, accountOfMiss(story, miss.transition), full) } : {};
  };
  const simpler = [];
  for (const each of rejected ?? [])
    simpler.push({ model: each.space.setting.communication.name, ...(await missedBy(each)) });

  let left = questions.length + stopwatches.length;
  const share = (): Budget => budget.slice(budget.secondsLeft / Math.min(2, left--));
  const properties: [string, PropertyResult][] = [];
  for (const question of questions) {
    const result = await answer({ ...setting, budget: share() }, question, full);
    properties.push([question.name, result]);
    if (result.verdict === "violated" && result.witness) findings.push(result.witness);
  }
  const measures: [string, MeasureResult][] = [];
  for (const stopwatch of stopwatches) {
    measures.push([stopwatch.name, await measured({ ...setting, budget: share() }, stopwatch, full)]);
  }

  const notes = [...composition.notes];
  if (untold > 0) notes.push(`The time ran out before ${counted(untold, "more fault")} could be explained.`);
  if (survey.stop) notes.push(`The search for faults is not complete. ${survey.stop.message}`);
  else if (!survey.isComplete) notes.push("Other faults were sought only in runs with short queues.");
  const parts = [...properties, ...measures].map(([, result]) => result);
  const isViolated =
    findings.some(({ unconfirmed }) => !unconfirmed) ||
    parts.some((part) => "verdict" in part && part.verdict === "violated");
  const doubts: (StoppedBy | undefined)[] = [
    survey.stop?.stoppedBy,
    ...parts.map(
      (part) => part.stoppedBy ?? ("verdict" in part && part.verdict === "unknown" ? "abstraction" : undefined),
    ),
    findings.length > 0 || !survey.isComplete ? "abstraction" : undefined,
    compatibility?.exhaustive === false ? "bound" : compatibility?.exhaustive === null ? "time" : undefined,
  ];
  const stoppedBy = isViolated ? undefined : doubts.find((doubt) => doubt !== undefined);
  const verdict: Verdict = isViolated ? "violated" : stoppedBy ? "unknown" : "holds";
  return {
    verdict,
    ...(stoppedBy && { stoppedBy }),
    parties: composition.parties.map(({ name }) => name),
    communication: {
      model: setting.communication.name,
      ...(bound !== undefined && { bound }),
      adequate,
      bounded: survey.isBounded ?? null,
      ...(await missedBy(probe ?? survey)),
      ...(rejected && { rejected: simpler }),
    },
    ...(compatibility && { compatibility }),
    findings,
    complete: survey.isComplete && !survey.stop,
    properties: Object.fromEntries(properties),
    measures: Object.fromEntries(measures),
    warnings: unmatchedMessages(composition),
    notes,
  };
}

/** Deadlocks that the same decisions lead to differ only in who is first to wait. */
function isSameFault(one: ComposeFinding, other: ComposeFinding): boolean {
  const [these, those] = [one, other].map(({ kind, explanation }) => {
    const causes = explanation.steps.filter(
      ({ role }) => role === "cause" && kind === "deadlock" && !explanation.forced,
    );
    return causes
      .map(({ transition, name }) => `${transition} ${name}`)
      .sort()
      .join();
  });
  return these !== "" && these === those;
}

function storyOf(setting: Setting, lasso: Witness): Story {
  return new Story({ setting, lasso });
}

async function compatibilityOf(setting: Setting, { endings, isComplete }: Survey): Promise<Compatibility> {
  const safe = endings.every(({ isSafe }) => isSafe) && (isComplete || null);
  return { safe, exhaustive: await isExhaustive(setting) };
}

async function answer(setting: Setting, question: Question, full: boolean): Promise<PropertyResult> {
  const decision = await withinBudget(() => decideQuestion(setting, question));
  if (decision instanceof OutOfBudget)
    return { verdict: "unknown", stoppedBy: decision.stoppedBy, message: decision.message };
  const { witness: evidence, ...outcome } = decision;
  const isOpen = outcome.verdict === "unknown";
  const result = isOpen && outcome.needs === undefined ? { ...outcome, message: DOUBT } : outcome;
  if (evidence === undefined)
    return outcome.verdict === "violated" ? { ...result, message: "No run shows it." } : result;
  const value = question.kind === "possible";
  const story = storyOf(evidence.setting, evidence.lasso);
  const judge = judgeOfQuestion({ ...evidence.setting, budget: setting.budget }, question, value);
  const finding = await findingOf(story, accountOfQuestion(story, question, value), full, judge);
  return { ...result, witness: { ...finding, property: question.name, ...(isOpen && { unconfirmed: true }) } };
}

async function measured(setting: Setting, stopwatch: Stopwatch, full: boolean): Promise<MeasureResult> {
  const result = await withinBudget(() => measureWithData(setting, stopwatch));
  if (result instanceof OutOfBudget) return { stoppedBy: result.stoppedBy, message: result.message };
  const { extremes, isGuessed } = result;
  if (extremes === undefined) return { min: null, max: null, message: "The second event never follows the first." };
  const witnesses: ComposeFinding[] = [];
  for (const extreme of extremes) {
    const story = storyOf(result.setting, extreme.witness);
    const finding = await findingOf(story, accountOfExtreme(story, stopwatch.name, extreme), full);
    witnesses.push(
      isGuessed && story.moments.some(({ firing }) => firing.step.guessed)
        ? { ...finding, unconfirmed: true }
        : finding,
    );
  }
  const [min, max] = extremes.map(({ seconds }) => (seconds === Infinity ? null : seconds));
  const doubt = witnesses.some(({ unconfirmed }) => unconfirmed) && {
    message: "No run is outside these times, but the data may rule out those that reach them.",
  };
  return { min, max, ...doubt, minWitness: witnesses[0], maxWitness: witnesses[1] };
}
