export type { Progress } from "./core/budget.js";
export type { StoppedBy, Verdict } from "./core/verdict.js";
export { isBadInput, type BadInput, type Source, type TaskOptions } from "./tasks/task.js";
