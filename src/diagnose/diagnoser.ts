import { unique } from "../core/arrays.js";
import { OutOfBudget, withinBudget, type Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import type { Case } from "../core/trace.js";
import { counted, listed } from "../core/wording.js";
import type { NumberSet } from "../logic/hitting-sets.js";
import { Terms } from "../logic/term.js";
import { dependencyDiagnoses } from "./dependency.js";
import { deviationOf } from "./deviation.js";
import { guessedExecutions, historyOf, statedExecutions, type Execution, type History } from "./history.js";
import { Matcher, type NameOptions } from "./matching.js";
import { Observations } from "./observations.js";
import { failureRates, nextStep, ranked, rounded, suspectsOf, type Priors } from "./ranking.js";
import { relevantSteps } from "./relevance.js";
import { Replay } from "./replay.js";
import type { CaseDiagnosis, Cleared } from "./result.js";
import { eventIds, shownExecution, traceStep } from "./showing.js";
import { solve, type Solution, type SolveOptions } from "./solve.js";
import { canBeAtFault, isCondition, type Subject } from "./subject.js";

export interface DiagnoserOptions extends NameOptions, SolveOptions {
  readonly priors?: Priors;
  /** Add `executions`, the whole trace as it was understood. */
  readonly details?: boolean;
}

const NOTHING = { diagnoses: [], complete: true, dependencyDiagnoses: [], conflicts: [] } as const;

/** What is left to say of a case when the budget ends before it is known to fail. */
export function undecided({ stoppedBy, message }: OutOfBudget): CaseDiagnosis {
  return { verdict: "unknown", ...NOTHING, complete: false, stoppedBy, notes: [message] };
}

/** Diagnoses the cases of one process, one after the other. */
export class Diagnoser {
  private readonly matcher: Matcher;
  private readonly rateOf: (service: string) => number;

  /** Throws an `InputError` at a bad option. */
  constructor(
    private readonly subject: Subject,
    private readonly options: DiagnoserOptions = {},
  ) {
    for (const [name, least] of [
      ["maxSize", 1],
      ["unroll", 0],
    ] as const) {
      const value = options[name] ?? least;
      if (Number.isInteger(value) && value >= least) continue;
      throw new InputError(`The option "${name}" must be a whole number, ${least} or more.`);
    }
    this.matcher = new Matcher(subject, options);
    this.rateOf = failureRates(options.priors ?? {}, subject);
  }

  /** Throws an `InputError` if the case is bad input. */
  async diagnose(logged: Case, budget: Budget): Promise<CaseDiagnosis> {
    const result = await withinBudget(() => this.examine(logged, budget));
    return result instanceof OutOfBudget ? undecided(result) : result;
  }

  private async examine(logged: Case, budget: Budget): Promise<CaseDiagnosis> {
    const started = budget.seconds;
    const trace = this.matcher.match(logged);
    const terms = new Terms();
    const replay = new Replay(this.subject, this.matcher, trace, terms, budget);
    const history = await historyOf(replay);
    const fits = typeof history !== "number";
    if (fits && history.failed) return this.explain(replay, history, budget, started);
    if (replay.furthest === trace.events.length && (!fits || trace.failedRoot !== undefined)) {
      const failing = replay.of(trace.events, trace.failedRoot ? "any-guard-fails" : "false-guard-fails");
      const failure = await historyOf(failing);
      if (typeof failure !== "number") return this.explain(failing, failure, budget, started);
    }
    if (!fits) {
      // A decision with two answers is bad input, even where it also makes the case leave the process.
      void new Observations(this.subject, terms, statedExecutions(replay));
      return { verdict: "violated", ...NOTHING, deviation: await deviationOf(replay, history) };
    }
    if (trace.failedRoot !== undefined) {
      const note = `The span "${trace.failedRoot.activity}" failed, but no activity of the process did.`;
      return { verdict: "violated", ...NOTHING, notes: [note] };
    }
    const mustAgree = ({ operation }: Execution): boolean =>
      isCondition(operation) || (!!operation.traits.deterministic && !canBeAtFault(operation));
    if (this.subject.knowledge.facts?.length || history.executions.some(mustAgree)) {
      await this.observe(replay, history, false);
    }
    return { verdict: "holds", ...NOTHING, ...this.details(history.executions, terms) };
  }

  /** The observations without those inferred by a guess. A passing case needs them only to be free of contradictions. */
  private async observe(replay: Replay, history: History, exact: boolean): Promise<[Observations, Set<Execution>]> {
    const observationsOf = (executions: readonly Execution[]): Observations =>
      new Observations(this.subject, replay.terms, executions);
    try {
      if (!exact) return [observationsOf(history.executions), new Set()];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    const guessed = await guessedExecutions(replay, history);
    return [observationsOf(history.executions.filter((execution) => !guessed.has(execution))), guessed];
  }

  private async explain(replay: Replay, history: History, budget: Budget, started: number): Promise<CaseDiagnosis> {
    const { subject, options } = this;
    const { terms } = replay;
    const notes: string[] = [];
    const [certain, guessed] = await this.observe(replay, history, true);
    let observations = certain;
    let solution = await solve(subject, terms, history, observations, options, budget);
    if (solution.diagnoses[0]?.length === 0) {
      // The failure happened, so one of the fitting runs did: the shortest stands in for them.
      observations = new Observations(subject, terms, withNeededGuesses(subject, history, guessed));
      const names = listed(unique([...guessed].map(({ operation }) => operation.name)));
      const doubt = new OutOfBudget(
        "abstraction",
        `The log does not show how ${names} went; one way that fits is taken.`,
      );
      solution = await solve(subject, terms, history, observations, options, budget);
      solution = { ...solution, diagnoses: solution.diagnoses.filter(({ length }) => length > 0), cutShort: doubt };
    }
    const { cutShort, conflicts, conflictCount, states } = solution;
    if (cutShort !== undefined) notes.push(cutShort.message);
    else if (solution.diagnoses.length === 0) {
      notes.push("No fault of a service explains the failure: the input or the guard is at fault.");
    }
    if (conflictCount > conflicts.length)
      notes.push(`Of ${counted(conflictCount, "conflict")}, the smallest are shown.`);

    const { all } = observations;
    const idsOf = (set: NumberSet): string[] => eventIds(set.map((index) => all[index]));
    const ranking = ranked(solution.diagnoses, all, this.rateOf);
    const diagnoses = ranking.map(({ diagnosis }) => idsOf(diagnosis));
    const suspects = suspectsOf(ranking, all, terms);
    const baseline = await withinBudget(async () =>
      dependencyDiagnoses(subject, history, observations, budget, options.maxSize),
    );
    const traced = baseline instanceof OutOfBudget ? [] : baseline.sets;
    if (baseline instanceof OutOfBudget || (baseline.truncated && cutShort === undefined)) {
      notes.push("The dependency-based diagnoses are not all listed.");
    }
    const failures = history.executions.filter(({ failed }) => failed);
    const lastOf = new Map(history.executions.map((execution) => [execution.operation, execution]));
    return {
      verdict: "violated",
      diagnoses,
      probabilities: ranking.map(({ probability }) => rounded(probability)),
      complete: cutShort === undefined,
      ...(cutShort && { stoppedBy: cutShort.stoppedBy }),
      dependencyDiagnoses: ranked(traced, all, this.rateOf).map(({ diagnosis }) => idsOf(diagnosis)),
      conflicts,
      failures: failures.map((failure) => traceStep(failure, terms)),
      repaired: failures.every(({ operation }) => !lastOf.get(operation)!.failed),
      suspects,
      cleared: cutShort === undefined ? clearedOf(traced, solution, observations, terms) : [],
      ...(suspects.length > 0 && { next: nextStep(diagnoses, suspects) }),
      ...(notes.length > 0 && { notes }),
      ...this.details(
        history.executions.filter((execution) => !guessed.has(execution)),
        terms,
      ),
      stats: { states, seconds: Number((budget.seconds - started).toFixed(6)) },
    };
  }

  private details(executions: readonly Execution[], terms: Terms): Pick<CaseDiagnosis, "executions"> {
    return this.options.details ? { executions: executions.map((execution) => traceStep(execution, terms)) } : {};
  }
}

/** The certain executions, and the guesses that the run's failure needs, as far as they agree with the others. */
function withNeededGuesses(
  subject: Subject,
  { transitions, executions }: History,
  guessed: Set<Execution>,
): Execution[] {
  const relevant = relevantSteps(subject, transitions, [transitions.length - 1]);
  const answered = new Set(executions.filter((execution) => !guessed.has(execution)).map(({ call }) => call));
  return executions.filter((execution) => {
    if (!guessed.has(execution)) return true;
    return relevant[execution.index!] === 1 && !answered.has(execution.call) && answered.add(execution.call);
  });
}

function clearedOf(traced: readonly NumberSet[], solution: Solution, { all }: Observations, terms: Terms): Cleared[] {
  const suspected = new Set(solution.diagnoses.flat());
  const cleared = unique(traced.flat())
    .filter((index) => !suspected.has(index))
    .sort((a, b) => a - b);
  return cleared.map((index) => ({
    events: eventIds([all[index]]),
    ...shownExecution(all[index].executions[0], terms),
    why: `The run fails whatever ${all[index].operation.name} answers.`,
  }));
}
