/** The library in Node. The two modules that are exported whole exist only to be. */

export * from "./library.js";
export * from "./portable.js";

export { toJunit } from "./report/junit.js";
export type { AnyResult } from "./report/pipeline/assess.js";
export type { PipelineOptions } from "./report/pipeline/paths.js";
export { toSarif } from "./report/sarif.js";

export type { Input, Path } from "./tasks/arguments.js";
export { findModels } from "./tasks/input.js";
export type { Source, TaskOptions } from "./tasks/task.js";

export type { CampaignOptions } from "./tasks/jobs/job.js";
export type { JobDone, WorkerOptions, WorkerResult } from "./tasks/queue/worker.js";

export type { CheckAllOptions } from "./tasks/check/check-all.js";
export type { CheckOptions } from "./tasks/check/checking.js";
export type { ExplainOptions } from "./tasks/check/explain.js";

export type { StatesCounted, StatesResult, StatesUnknown } from "./query/states-result.js";
export type { StatesAllOptions } from "./tasks/states-all.js";
export type { StatesOptions } from "./tasks/states.js";

export type { ContestAnswer, ExaminationName } from "./mcc/examinations.js";
export type { ContestOptions, ContestResult } from "./tasks/mcc.js";

export type { Converted, ConvertOptions, ConvertResult, NotConverted, TargetFormat } from "./tasks/convert/convert.js";

export { BlameTally, type LogSummary, type ServiceBlame } from "./diagnose/blame.js";
export type {
  CaseDiagnosis,
  Cleared,
  Conflict,
  ConflictExplanation,
  ConflictStep,
  Deviation,
  NextStep,
  ShownExecution,
  Suspect,
  TraceStep,
} from "./diagnose/result.js";
export type { DiagnoseOptions, DiagnoseOutcome, DiagnoseResult } from "./tasks/diagnose/diagnose.js";

export type {
  Candidate,
  ContractClause,
  Counterexample,
  CounterexampleStep,
  LineEdit,
  LocalizeMethod,
  LocalizeResult,
  SliceKind,
  VerifiedRepair,
} from "./localize/result.js";
export type { LocalizeAllOptions } from "./tasks/localize/localize-all.js";
export type { LocalizeOptions } from "./tasks/localize/localize.js";

export type { Compatibility } from "./compose/compatibility.js";
export type {
  ChartStep,
  CommunicationResult,
  ComposeFinding,
  ComposeResult,
  MeasureResult,
  PropertyResult,
} from "./compose/result.js";
export type { ComposeOptions } from "./tasks/compose/compose.js";

export type {
  Ending,
  Outcome,
  RaceElsewhere,
  ReportedEvent,
  ReportedRace,
  RunResult,
  StepOutcome,
  Why,
} from "./run/result.js";
export type { ScenarioInput } from "./run/scenario.js";
export { eventsOfRun, type RunOptions } from "./tasks/run/run.js";
