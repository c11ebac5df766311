import { InputError, didYouMean } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { listed, quoted } from "../../core/wording.js";
import { ByNames } from "./by-names.js";
import { shown, textOf } from "./lines.js";
import type { LogOptions } from "./options.js";

/** The usual names of the columns that mean something to us, best first, as `plainName` spells them. */
const USUAL_NAMES = {
  case: "caseconceptname caseid case traceid trace processinstanceid processinstance casenumber caseno casekey correlationid",
  activity: "conceptname activity activityname task taskname event eventname operation action step activityid",
  time:
    "timetimestamp timestamp eventtimestamp eventtime datetime time starttimestamp starttime startdate startedat " +
    "completetimestamp completetime endtimestamp endtime enddate completedat ts date",
  lifecycle: "lifecycletransition lifecycle lifecyclestate",
  id: "eventid identityid id",
};

export type Role = keyof typeof USUAL_NAMES;
/** For each role, the index of the column that has it, or -1. */
export type Columns = Readonly<Record<Role, number>> & {
  /** The columns that can tell of a failure. */
  readonly statuses: readonly number[];
};

const RANKED = Object.entries(USUAL_NAMES).map(([role, names]) => [role as Role, names.split(" ")] as const);
const OPTIONS = { case: "caseColumn", activity: "activityColumn", time: "timeColumn", status: "statusColumn" } as const;
type Chosen = keyof typeof OPTIONS;

const STATUS_NAME = /^(otel|event)?status(code)?$/;
/** Here only a server's error is a failure, since a 404 may well be the expected answer. */
const HTTP_STATUS_NAME = /^http(response)?status(code)?$/;
/** Columns in which any value tells of a failure, unless it is a way to say "none". */
const ERROR_NAME = /^((is|has)?error|error(type|code|message)|exception(type|message)?|failed)$/;
const NO_ERROR = /^(|false|0|no?|none|null|nil|nan|n\/?a|-|ok|success|\[\]|\{\})$/;
const ERROR_STATUSES = [
  /^((status_code_)?err(or|ored)?|fail(ed|ure)?|fault(ed)?|exception|aborted|timeout|timed[ _]out|ko|nok|false)($|: | \(| - )/,
  /^(fatal|crashed|unsuccessful|not ok|(internal )?server error|internal error)$|^failed (with|to|after) /,
  // HTTP, with or without its phrase.
  /^(http ?)?[45]\d\d($|:? \p{L}|: )/u,
  // Those of gRPC's codes that no business uses as a state of its own.
  /^(deadline_exceeded|resource_exhausted|failed_precondition|permission_denied|invalid_argument|data_loss|unauthenticated|unimplemented)$/,
];

/** Whether a status, in lower case, tells of an error. */
function isErrorStatus(word: string): boolean {
  return ERROR_STATUSES.some((pattern) => pattern.test(word));
}

/** A name without what people vary: letter case, spaces and punctuation. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");
}

/** Finds the columns that name the case, the activity and so on: by the user's options, else by their usual names. */
export class Roles {
  private readonly found = new Set<Chosen>();
  private readonly errorStatus?: ReadonlySet<string>;
  private readonly known = new ByNames((names) => this.find(names));

  constructor(private readonly options: LogOptions) {
    this.errorStatus = options.errorStatus && new Set(options.errorStatus.map((status) => status.toLowerCase()));
  }

  columns(names: readonly string[]): Columns {
    return this.known.get(names);
  }

  private find(names: readonly string[]): Columns {
    const plain = names.map(plainName);
    const chosen = new Map<string, number>();
    for (const role of Object.keys(OPTIONS) as Chosen[]) {
      const name = this.options[OPTIONS[role]];
      if (name === undefined) continue;
      const index = names.includes(name) ? names.indexOf(name) : plain.indexOf(plainName(name) || name);
      chosen.set(role, index);
      if (index >= 0) this.found.add(role);
    }
    for (const index of chosen.values()) if (index >= 0) plain[index] = "";
    const roles = RANKED.map(([role, usual]) => {
      return [role, chosen.get(role) ?? plain.indexOf(usual.find((name) => plain.includes(name)) ?? "\0")];
    });
    const statuses = chosen.has("status")
      ? [chosen.get("status")!]
      : plain.map((name, index) =>
          [STATUS_NAME, HTTP_STATUS_NAME, ERROR_NAME].some((pattern) => pattern.test(name)) ? index : -1,
        );
    return { ...Object.fromEntries(roles), statuses: statuses.filter((index) => index >= 0) };
  }

  /** Whether an event with these values failed. */
  failed(columns: Columns, names: readonly string[], values: readonly (Value | undefined)[]): boolean {
    return columns.statuses.some((index) => {
      const value = values[index] ?? "";
      if (value === "" && !this.errorStatus) return false;
      const status = textOf(value)
        .toLowerCase()
        .trim()
        .replace(/^(\d+)[.,]0+$/, "$1");
      if (this.errorStatus) return this.errorStatus.has(status);
      const word = status.replace(/[.!]$/, "");
      const name = plainName(names[index]);
      if (HTTP_STATUS_NAME.test(name) && this.options.statusColumn === undefined) return /^5\d\d\b/.test(word);
      return ERROR_NAME.test(name) ? !NO_ERROR.test(word) : isErrorStatus(word);
    });
  }

  /** Says that no column among `names` has the role, and what to do. */
  missing(role: Chosen, names: readonly string[], noun: string): string {
    const named = names.filter((name) => name !== "");
    const present = named.length > 0 ? ` Found: ${listed(named.map(shown))}.` : "";
    const wanted = this.options[OPTIONS[role]];
    if (wanted === undefined) return `There is no ${role} ${noun}.${present} Name it with --${role}-column.`;
    return `There is no ${noun} ${quoted(wanted)}, which --${role}-column names.${didYouMean(wanted, named) || present}`;
  }

  /** Throws if an option names a column that the whole log lacks. */
  checkOptionsFound(noun: string, line?: number): void {
    for (const role of Object.keys(OPTIONS) as Chosen[]) {
      if (this.options[OPTIONS[role]] === undefined || this.found.has(role)) continue;
      throw new InputError(this.missing(role, this.known.lastNames, noun), { line });
    }
  }
}
