import type { StoppedBy, Verdict } from "../core/verdict.js";
import type { Method } from "../query/portfolio/attempt.js";
import type { Finding } from "./finding.js";

export interface CheckResult {
  readonly model: string;
  /** A property's name, `formula`, or `witness` for a path that was explained against neither. */
  readonly property: string;
  readonly formula?: string;
  readonly verdict: Verdict;
  readonly stoppedBy?: StoppedBy;
  /** Missing if the budget ended while the model was read. */
  readonly net?: { readonly places: number; readonly transitions: number; readonly arcs: number };
  readonly findings: readonly Finding[];
  /** What established a verdict that has no witness: the methods' names, and a sentence. */
  readonly proof?: { readonly methods: readonly Method[]; readonly message: string };
  /** What was assumed, and what was left undone. */
  readonly notes: readonly string[];
  /** The page that was written on request. */
  readonly report?: string;
  readonly stats: { readonly states: number; readonly seconds: number };
}
