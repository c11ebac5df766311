export type { Progress } from "./core/budget.js";
export type { StoppedBy, Verdict } from "./core/verdict.js";
export { isBadInput, type BadInput, type Source, type TaskOptions } from "./tasks/task.js";
export { filesInMemory, type Files } from "./formats/files.js";
export type { Finding, FindingKind } from "./check/finding.js";
export type { Property } from "./check/properties.js";
export type { BpmnProperties, CheckResult, Fixed } from "./check/result.js";
export type { BpmnEdit } from "./formats/bpmn/edit.js";
export type { EssentialStep, Explanation, Role, Stage, WitnessStep } from "./explain/explanation.js";
export type { CheckOptions } from "./tasks/checking.js";
export { check } from "./tasks/check.js";
export { checkAll, type CheckAllOptions } from "./tasks/check-all.js";
export type { Edit, Repair } from "./check/repair-edits.js";
export type { RepairEffort } from "./check/repairs.js";
export { explain, type ExplainOptions } from "./tasks/explain.js";
export { findModels } from "./tasks/input.js";
export * from "./tasks/compose.js";
export * from "./tasks/diagnose.js";
export { states, type StatesOptions } from "./tasks/states.js";
export type { StatesCounted, StatesResult, StatesUnknown } from "./query/states-result.js";
export {
  convert,
  type Converted,
  type ConvertOptions,
  type ConvertResult,
  type NotConverted,
  type TargetFormat,
} from "./tasks/convert.js";
export { mcc, type ContestOptions, type ContestResult } from "./tasks/mcc.js";
export type { ContestAnswer, ExaminationName } from "./mcc/examinations.js";
export * from "./tasks/run.js";
export * from "./tasks/localize.js";
