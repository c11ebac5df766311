import type { Location } from "../../core/origin.js";
import type { Verdict } from "../../core/verdict.js";
import type { RuleId } from "./rules.js";

/** A place in one of the user's files. */
export interface Site extends Location {
  readonly file: string;
  /** The id of the element there. */
  readonly element?: string;
}

export interface Remark extends Site {
  readonly text: string;
}

/** One thing for the user to look at. All its texts are the user's own, not yet escaped. */
export interface Problem {
  readonly rule: RuleId;
  readonly site: Site;
  /** A sentence that can stand alone. */
  readonly message: string;
  /** Further sentences, such as causes and repairs. */
  readonly details?: readonly string[];
  /** Tells it from the file's other problems of this rule, and stays when lines move. */
  readonly identity: string;
  /** It may not be real. */
  readonly isUnconfirmed?: boolean;
  /** The steps that lead to it. */
  readonly path?: readonly Remark[];
  readonly related?: readonly Remark[];
}

/** The answer to one question about one input: what SARIF and JUnit need of any command's result. */
export interface Assessment {
  /** The command, or `input` for a bad input. */
  readonly command: string;
  readonly file: string;
  /** What was asked, if a file can be asked several things. It does not depend on the answer. */
  readonly question?: string;
  readonly outcome: Verdict | "error";
  readonly seconds?: number;
  /** Empty if it holds, and only then. */
  readonly problems: readonly Problem[];
  /** They do not change the outcome. */
  readonly warnings?: readonly Problem[];
}

export function undecided(site: Site, question: string, reasons: readonly string[]): Problem {
  const [first = "", ...details] = reasons;
  return { rule: "undecided", site, message: `${question} is undecided. ${first}`.trim(), details, identity: question };
}
