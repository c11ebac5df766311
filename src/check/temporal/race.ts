import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import type { Structure } from "../../net/structure.js";
import type { Asker } from "../../query/portfolio/askers.js";
import type { Answer } from "../../query/portfolio/attempt.js";
import { Portfolio, type PortfolioOptions } from "../../query/portfolio/portfolio.js";
import { Scheduler } from "../../query/portfolio/scheduler.js";
import type { Decision } from "../decision.js";

/** Once a verdict stands, the search for its witness gets this part of the time that is left, and at most these seconds. */
const WITNESS_PART = 0.5;
const WITNESS_SECONDS = 10;
/** Walks need no memory and never give up, so once memory has run out the race ends at this multiple of its time. */
const GRACE_FACTOR = 3;
const GRACE_SECONDS = 1;

export function decided({ value, methods }: Answer): Decision {
  return { verdict: value ? "holds" : "violated", faults: [], proof: methods };
}

export function withoutWitness(answer: Answer): Decision {
  return { ...decided(answer), notes: ["The verdict is proved, but no run that shows it was found in the time."] };
}

export type Entrants<Result> = (portfolio: Portfolio, asker: Asker<Result>) => void;

/** The first answer of the methods that `enter` sets going. Throws `OutOfBudget`. */
export async function race<Result>(
  structure: Structure,
  budget: Budget,
  enter: Entrants<Result>,
  options?: PortfolioOptions,
): Promise<Result> {
  const scheduler = new Scheduler(budget);
  let result: Result | undefined;
  const asker = { isOpen: () => result === undefined, onAnswer: (answer: Result) => void (result ??= answer) };
  enter(new Portfolio(structure, scheduler, options), asker);
  let ends = Infinity;
  await scheduler.run(() => {
    if (scheduler.stopped?.stoppedBy === "memory") ends = Math.min(ends, budget.seconds * GRACE_FACTOR + GRACE_SECONDS);
    return result !== undefined || budget.seconds > ends;
  });
  if (result === undefined) throw scheduler.stopped ?? new OutOfBudget("bound");
  return result;
}

export async function raceForWitness<Result>(
  structure: Structure,
  budget: Budget,
  enter: Entrants<Result>,
): Promise<Result | undefined> {
  const slice = budget.slice(Math.min(WITNESS_SECONDS, budget.secondsLeft * WITNESS_PART));
  const result = await withinBudget(() => race(structure, slice, enter));
  return result instanceof OutOfBudget ? undefined : result;
}
