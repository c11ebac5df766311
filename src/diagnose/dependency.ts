import { indicesWhere, unique } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { HittingSets } from "../logic/hitting-sets.js";
import type { Term } from "../logic/term.js";
import type { Execution, History } from "./history.js";
import type { Observations } from "./observations.js";
import { relevantSteps } from "./relevance.js";
import type { Subject } from "./subject.js";

/** The baseline gives up its largest diagnoses rather than list more than this many. */
const MOST_DIAGNOSES = 10_000;

/**
 * The diagnoses of dependency tracing: a step depends on the values that it reads and, through the flow of control,
 * on every decision before it. A re-execution depends on the latest executions that gave its input values.
 */
export function dependencyDiagnoses(
  subject: Subject,
  { transitions, executions }: History,
  observations: Observations,
  budget: Budget,
  maxSize?: number,
): HittingSets {
  const producers = new Map<Term, Execution>();
  const sources = new Map<Execution, Execution[]>();
  for (const execution of executions) {
    if (execution.index === undefined)
      sources.set(
        execution,
        execution.inputs.flatMap((input) => producers.get(input) ?? []),
      );
    if (execution.step.kind === "call") for (const output of execution.outputs) producers.set(output, execution);
  }
  const family = new HittingSets(budget, maxSize, MOST_DIAGNOSES);
  const seen = new Set<unknown>();
  for (const failure of executions) {
    const key = observations.behind(failure) ?? failure;
    if (!failure.failed || seen.has(key)) continue;
    seen.add(key);
    const blamed = new Set([failure]);
    const inRun = new Set<Execution>();
    for (const execution of blamed) {
      budget.check();
      for (const source of sources.get(execution) ?? []) blamed.add(source);
      if (execution.index === undefined || inRun.has(execution)) continue;
      const last = execution.index;
      const isSeed = (transition: number, index: number): boolean =>
        index === last || (index < last && subject.steps[transition].kind === "branch");
      const relevant = relevantSteps(subject, transitions, indicesWhere(transitions, isSeed));
      for (const other of executions) if (other.index !== undefined && relevant[other.index]) inRun.add(other);
    }
    const suspects = [...blamed, ...inRun].map((one) => observations.behind(one)).filter((one) => one?.suspect);
    family.add(unique(suspects.map((one) => one!.index)).sort((a, b) => a - b));
  }
  for (const { suspects } of observations.contradictions) family.add(suspects);
  return family;
}
