import { MODELS, namedModel } from "./communication.js";
import { surveyWithData } from "./data-verdicts.js";
import type { Setting } from "./space.js";
import { isPlainlyAdequate, type Survey } from "./survey.js";

/** The share of the time that is left which the question of adequacy may take, if the model is given. */
const SHARE = 0.25;

/** A survey under one model, and what is known of that model. */
export interface Assessment {
  readonly survey: Survey;
  /** The search for a step that the model misses, if one was needed. */
  readonly probe?: Survey;
  readonly adequate: boolean | null;
}

function adequacyIn(probe: Survey): boolean | null {
  return probe.miss ? false : probe.isComplete || isPlainlyAdequate(probe.space.setting) || null;
}

/** The faults are sought first and apart, since that allows more reduction. */
export async function assess(setting: Setting): Promise<Assessment> {
  const survey = await surveyWithData(setting, { misses: "ignore" });
  if (isPlainlyAdequate(setting)) return { survey, adequate: true };
  const budget = setting.budget.slice(setting.budget.secondsLeft * SHARE);
  const probe = await surveyWithData({ ...setting, budget }, { misses: "stop" });
  return { survey, probe, adequate: adequacyIn(probe) };
}

/** Tries the named models from the simplest on. The last is taken whether or not it is adequate, as with a bound. */
export async function chooseModel(
  frame: Omit<Setting, "communication">,
  bound: number | undefined,
): Promise<Assessment & { readonly rejected: readonly Survey[] }> {
  const settings = MODELS.map((name) => ({ ...frame, communication: namedModel(frame.composition, name, bound) }));
  const rejected: Survey[] = [];
  for (const setting of settings.slice(0, -1)) {
    const survey = await surveyWithData(setting, { misses: "stop" });
    const adequate = adequacyIn(survey);
    if (adequate || (survey.stop && survey.stop.stoppedBy !== "bound")) return { survey, adequate, rejected };
    rejected.push(survey);
  }
  return { ...(await assess(settings.at(-1)!)), rejected };
}
