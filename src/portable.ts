/** What the library exports both in Node and in a browser. */

export type { Finding, FindingKind } from "./check/finding.js";
export type { Property } from "./check/properties.js";
export type { Edit, Repair } from "./check/repair-edits.js";
export type { RepairEffort } from "./check/repairs.js";
export type { BpmnProperties, CheckResult, Fixed } from "./check/result.js";
export type { Progress } from "./core/budget.js";
export type { ElementLocation, Locations } from "./core/locations.js";
export type { StoppedBy, Verdict } from "./core/verdict.js";
export type { EssentialStep, Explanation, Role, Stage, WitnessStep } from "./explain/explanation.js";
export type { BpmnEdit } from "./formats/bpmn/edit.js";
export { filesInMemory, type Files } from "./formats/files.js";
export type { Content } from "./tasks/arguments.js";
export { repairBpmn } from "./tasks/check/repair-bpmn.js";
export { isBadInput, type BadInput } from "./tasks/task.js";
