import type { Terms } from "../logic/term.js";
import type { Execution } from "./history.js";
import type { Observation } from "./observations.js";
import type { ShownExecution, TraceStep } from "./result.js";

export function shownExecution(
  { operation, inputs, outputs, failed }: Pick<Execution, "operation" | "inputs" | "outputs" | "failed">,
  terms: Terms,
): ShownExecution {
  return {
    activity: operation.name,
    kind: operation.kind,
    in: inputs.map((input) => terms.show(input)),
    out: outputs.map((output) => terms.show(output)),
    ...(failed && { failed }),
  };
}

export function traceStep(execution: Execution, terms: Terms): TraceStep {
  const { event, step, index } = execution;
  return {
    ...(event && { id: event.id, line: event.line }),
    transition: step.origin.id,
    ...shownExecution(execution, terms),
    ...(index === undefined && { reexecution: true }),
  };
}

/** The ids of the events behind the observations, in the order of the trace. */
export function eventIds(observations: readonly Observation[]): string[] {
  const executions =
    observations.length === 1 ? observations[0].executions : observations.flatMap((one) => one.executions);
  return executions.toSorted((a, b) => a.order - b.order).flatMap(({ event }) => event?.id ?? []);
}
