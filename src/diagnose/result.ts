import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { EssentialStep } from "../explain/explanation.js";

/** An execution and its values as text. A symbolic value reads `REM(s1)`, one that the log leaves out `‹s of e2›`. */
export interface ShownExecution {
  readonly activity: string;
  readonly kind: "input" | "service" | "decision" | "guard";
  readonly in: readonly string[];
  readonly out: readonly string[];
  /** It is a guard that fails, or it ends in an error. */
  readonly failed?: true;
}

/** An execution of the case. One without an `id` was inferred. */
export interface TraceStep extends ShownExecution {
  readonly id?: string;
  /** In the log. */
  readonly line?: number;
  /** The element of the process. */
  readonly transition: string;
  /** It came after the first failure. */
  readonly reexecution?: true;
}

export interface ConflictStep extends EssentialStep, Partial<ShownExecution> {
  /** The events that showed this behaviour. */
  readonly events?: readonly string[];
  /** Where its outcome comes from: `symbolic` is any answer of a service, `supposed` one answer of a condition. */
  readonly basis?: "observed" | "inferred" | "stated" | "computed" | "symbolic" | "supposed";
}

export interface ConflictExplanation {
  /** How the run goes wrong. With `two-answers` there is no run: a deterministic service contradicts itself. */
  readonly kind: "failure" | "stuck" | "endless" | "overrun" | "two-answers";
  /** The causes are the conflict's executions, and the symptom is the step that fails. */
  readonly steps: readonly ConflictStep[];
}

/** Executions that cannot all be correct, though any fewer can. */
export interface Conflict {
  readonly events: readonly string[];
  readonly explanation: ConflictExplanation;
  /** Runs that go wrong if a supposed answer is another one. */
  readonly otherwise?: readonly ConflictExplanation[];
}

/** An execution that some diagnosis contains, with those that gave the same answer to the same inputs. */
export interface Suspect extends ShownExecution {
  readonly events: readonly string[];
  /** The sum of the probabilities of the diagnoses that contain it. */
  readonly probability: number;
}

/** An execution that dependency tracing blames, but no minimal diagnosis contains. */
export interface Cleared extends ShownExecution {
  readonly events: readonly string[];
  readonly why: string;
}

export interface NextStep {
  /** The service to call again, with the inputs of this event. */
  readonly reexecute: string;
  readonly event: string;
  readonly in: readonly string[];
  readonly purpose: "tell-apart" | "repair";
  readonly why: string;
}

/** Where a case leaves the process. */
export interface Deviation {
  /** The first event that does not fit; missing if the case stops too soon. */
  readonly event?: string;
  readonly activity?: string;
  /** The number of events that fit. */
  readonly index: number;
  readonly line?: number;
  /** The activities that were possible there. */
  readonly expected: readonly string[];
  readonly canEnd: boolean;
  readonly message: string;
}

export interface CaseDiagnosis {
  readonly verdict: Verdict;
  /** The sets of events whose being wrong explains every failure, each minimal, likeliest first. */
  readonly diagnoses: readonly (readonly string[])[];
  /** Per diagnosis, its share of their probability. */
  readonly probabilities?: readonly number[];
  readonly complete: boolean;
  readonly stoppedBy?: StoppedBy;
  readonly dependencyDiagnoses: readonly (readonly string[])[];
  readonly conflicts: readonly Conflict[];
  readonly failures?: readonly TraceStep[];
  /** Each guard or service that failed passed when it was last executed. */
  readonly repaired?: boolean;
  readonly suspects?: readonly Suspect[];
  readonly cleared?: readonly Cleared[];
  readonly next?: NextStep;
  readonly deviation?: Deviation;
  readonly notes?: readonly string[];
  /** With the option `details`, all that happened in a case that fits. */
  readonly executions?: readonly TraceStep[];
  readonly stats?: { readonly states: number; readonly seconds: number };
}
