/** What a line of each command's `--json` can be. The build makes the JSON Schemas from these types. */

import type { CheckResult } from "../check/result.js";
import type { ComposeResult } from "../compose/result.js";
import type { LogSummary } from "../diagnose/blame.js";
import type { LocalizeResult } from "../localize/result.js";
import type { StatesResult } from "../query/states-result.js";
import type { RunResult } from "../run/result.js";
import type { ConvertResult } from "./convert/convert.js";
import type { DiagnoseResult } from "./diagnose/diagnose.js";
import type { ContestResult } from "./mcc.js";
import type { BadInput } from "./task.js";
import type { JobDone } from "./queue/worker.js";

/** A log, or one of its cases, that cannot be diagnosed. */
export interface BadLog extends BadInput {
  readonly trace?: string;
  readonly case?: string;
}

/** What `--summary` prints for a log. */
export interface SummedLog extends LogSummary {
  readonly model: string;
  readonly trace: string;
}

export type CheckOutput = CheckResult | BadInput;
export type ExplainOutput = CheckResult | BadInput;
export type StatesOutput = StatesResult | BadInput;
export type MccOutput = ContestResult | BadInput;
export type ConvertOutput = ConvertResult | BadInput;
export type DiagnoseOutput = DiagnoseResult | SummedLog | BadLog;
export type LocalizeOutput = LocalizeResult | BadInput;
export type ComposeOutput = ComposeResult | BadInput;
export type RunOutput = RunResult | BadInput;
export type WorkerOutput = JobDone | BadInput;
