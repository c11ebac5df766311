import { sumOf } from "../core/arrays.js";
import { didYouMean, InputError } from "../core/errors.js";
import { counted } from "../core/wording.js";
import type { NumberSet } from "../logic/hitting-sets.js";
import type { Term, Terms } from "../logic/term.js";
import type { Observation } from "./observations.js";
import type { NextStep, Suspect } from "./result.js";
import { eventIds, shownExecution } from "./showing.js";
import type { Subject } from "./subject.js";

/** Per service, the probability that an execution is faulty. `*` stands for the others. */
export type Priors = Readonly<Record<string, number>>;

const DEFAULT_RATE = 0.01;

export interface Ranked {
  readonly diagnosis: NumberSet;
  readonly probability: number;
}

/** The rate of each service. Throws an `InputError` at a bad rate, and at a name that looks like a slip. */
export function failureRates(priors: Priors, { operations }: Subject): (service: string) => number {
  const rates = new Map(Object.entries(priors));
  for (const [name, rate] of rates) {
    if (typeof rate !== "number" || !(rate > 0 && rate < 1)) {
      const advice = rate === 0 ? ' Declare a service that never fails "trusted".' : "";
      throw new InputError(`The failure rate of "${name}" must be a number above 0 and below 1.${advice}`);
    }
  }
  const named = [...rates.keys()].filter((name) => name !== "*");
  const unrated = [...operations.keys()].filter((name) => !rates.has(name));
  for (const name of named.filter((one) => !operations.has(one))) {
    // One file of rates may serve many processes, so only a near miss or a total miss is an error.
    const hint = didYouMean(name, unrated);
    const isSlip = unrated.some((other) => other.toLowerCase() === name.toLowerCase()) || (hint && !/\d$/.test(name));
    if (isSlip || !named.some((one) => operations.has(one))) {
      throw new InputError(`The priors name "${name}", but the process has no such service.${hint}`);
    }
  }
  return (service) => rates.get(service) ?? rates.get("*") ?? DEFAULT_RATE;
}

/**
 * Likeliest first, where executions fail independently. Of equally likely ones, those come first whose calls have
 * all since given an answer that no diagnosis blames; then the order of the trace decides.
 */
export function ranked(
  diagnoses: readonly NumberSet[],
  observations: readonly Observation[],
  rateOf: (service: string) => number,
): Ranked[] {
  const logOdds = observations.map(({ operation, executions }) => {
    const rate = rateOf(operation.name);
    return executions.length * Math.log(rate / (1 - rate));
  });
  const scores = diagnoses.map((diagnosis) => sumOf(diagnosis, (index) => logOdds[index]));
  const best = scores.reduce((most, score) => Math.max(most, score), -Infinity);
  const total = sumOf(scores, (score) => Math.exp(score - best));
  const blamed = new Set(diagnoses.flat());
  const lastSound = new Map<Term, number>();
  for (const { call, index } of observations) if (!blamed.has(index)) lastSound.set(call, index);
  const isMended = (index: number): boolean => (lastSound.get(observations[index].call) ?? -1) > index;
  const rankOf = (index: number): number =>
    Math.round(scores[index] * 1e9) * 2 + Number(diagnoses[index].every(isMended));
  return diagnoses
    .map((diagnosis, index) => ({ diagnosis, score: rankOf(index), exact: scores[index] }))
    .sort((a, b) => b.score - a.score || compareSets(a.diagnosis, b.diagnosis))
    .map(({ diagnosis, exact }) => ({ diagnosis, probability: Math.exp(exact - best) / total }));
}

/** The executions in any diagnosis, likeliest first. */
export function suspectsOf(ranking: readonly Ranked[], observations: readonly Observation[], terms: Terms): Suspect[] {
  const shares = new Map<number, number>();
  for (const { diagnosis, probability } of ranking) {
    for (const index of diagnosis) shares.set(index, (shares.get(index) ?? 0) + probability);
  }
  return [...shares]
    .map(([index, share]) => [index, rounded(share)])
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .map(([index, probability]) => ({
      events: eventIds([observations[index]]),
      ...shownExecution(observations[index].executions[0], terms),
      probability,
    }));
}

/** The re-execution whose being right or wrong is least certain, and so tells most; with one diagnosis, its first. */
export function nextStep(
  diagnoses: readonly (readonly string[])[],
  suspects: readonly Suspect[],
): NextStep | undefined {
  if (suspects.length === 0) return undefined;
  const holding = ({ events }: Suspect): number => diagnoses.filter((ids) => ids.includes(events[0])).length;
  const doubt = ({ probability }: Suspect): number => Math.round(Math.abs(probability - 0.5) * 1e5);
  const best =
    diagnoses.length === 1
      ? suspects[0]
      : suspects.toSorted((a, b) => doubt(a) - doubt(b)).find((suspect) => holding(suspect) < diagnoses.length)!;
  const [event] = best.events;
  const step = { reexecute: best.activity, event, in: best.in };
  if (diagnoses.length === 1) {
    const why = `That call is in the only diagnosis. A correct answer, with the later steps redone, can repair the run.`;
    return { ...step, purpose: "repair", why };
  }
  const count = holding(best);
  const why =
    `That call is in ${count} of ${counted(diagnoses.length, "diagnosis", "diagnoses")} (${percent(best.probability)}). ` +
    `The same answer again speaks for the ${diagnoses.length - count === 1 ? "other" : "others"}; a new one may repair the run.`;
  return { ...step, purpose: "tell-apart", why };
}

/** Six significant digits, which hide the noise of summing in another order. */
export function rounded(probability: number): number {
  return Number(probability.toPrecision(6));
}

function compareSets(first: NumberSet, second: NumberSet): number {
  const at = first.findIndex((element, index) => element !== second[index]);
  return at < 0 || at >= second.length ? first.length - second.length : first[at] - second[at];
}

export function percent(probability: number): string {
  const whole = Math.round(probability * 100);
  return whole === 0 ? "<1%" : whole === 100 && probability < 1 ? ">99%" : `${whole}%`;
}
