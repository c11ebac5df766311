import { checkChoice } from "../../core/choices.js";
import { InputError } from "../../core/errors.js";

export const LOG_CHOICES = {
  logFormat: ["jsonl", "csv", "xes", "otlp"],
  dateOrder: ["dmy", "mdy", "ymd"],
  decimal: ["point", "comma"],
  lifecycle: ["executions", "events"],
} as const;

type Choice<Name extends keyof typeof LOG_CHOICES> = (typeof LOG_CHOICES)[Name][number];
export type LogFormat = Choice<"logFormat">;
export type DateOrder = Choice<"dateOrder">;
export type DecimalMark = Choice<"decimal">;

/** How to read a log. A "column" is also a key in JSON Lines and an attribute in XES and OTLP. */
export interface LogOptions {
  /** Overrides what the log's name and beginning say. */
  readonly logFormat?: LogFormat;
  readonly caseColumn?: string;
  readonly activityColumn?: string;
  readonly timeColumn?: string;
  /** The column that tells whether an event failed. */
  readonly statusColumn?: string;
  /** The statuses that mean failure, in place of the usual ones. */
  readonly errorStatus?: readonly string[];
  /** How to read a date such as 01/02/2024. */
  readonly dateOrder?: DateOrder;
  /** What stands between the cells of a CSV file; `tab` names the tabulator. */
  readonly separator?: string;
  /** How to read a CSV cell such as 1,234. */
  readonly decimal?: DecimalMark;
  /** The encoding of a file that does not declare one, if it is not UTF-8. */
  readonly encoding?: string;
  /** `executions` (the default) joins each `start` event with its `complete`; `events` keeps every event. */
  readonly lifecycle?: Choice<"lifecycle">;
}

export function checkLogOptions(options: LogOptions): void {
  checkChoice("log format", options.logFormat, LOG_CHOICES.logFormat);
  checkChoice("date order", options.dateOrder, LOG_CHOICES.dateOrder);
  checkChoice("decimal mark", options.decimal, LOG_CHOICES.decimal);
  checkChoice("lifecycle mode", options.lifecycle, LOG_CHOICES.lifecycle);
  if (options.separator !== undefined && !/^([^"\r\n]|tab|\\t)$/.test(options.separator)) {
    throw new InputError('The separator must be one character other than a quote, or "tab".');
  }
  try {
    if (options.encoding !== undefined) new TextDecoder(options.encoding);
  } catch {
    throw new InputError(`The encoding "${options.encoding}" is not known. Western Windows uses "windows-1252".`);
  }
}
