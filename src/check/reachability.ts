import { InputError } from "../core/errors.js";
import { exactly, isPredicate, type Formula, type Predicate } from "../logic/formula.js";
import { satisfies } from "../net/predicate.js";
import { replay } from "../net/structure.js";
import type { NetSpace } from "../query/net-space.js";
import { predicateGoal, reach } from "../query/reach.js";
import { terminalLoops } from "../search/terminal-loops.js";
import type { Decision } from "./decision.js";

/** `EF predicate`, or its negation. */
export interface Reachability {
  readonly predicate: Predicate;
  readonly isWanted: boolean;
}

function under(formula: Formula, ...operators: string[]): Formula | undefined {
  let inner = formula;
  for (const op of operators) {
    if (inner.op !== op || !("operand" in inner)) return undefined;
    inner = inner.operand;
  }
  return inner;
}

export function asReachability(formula: Formula): Reachability | undefined {
  const negated = formula.op === "not" ? asReachability(formula.operand) : undefined;
  if (negated !== undefined) return { ...negated, isWanted: !negated.isWanted };
  const wanted = under(formula, "E", "F");
  if (wanted !== undefined && isPredicate(wanted)) return { predicate: wanted, isWanted: true };
  const invariant = under(formula, "A", "G") ?? under(formula, "G");
  if (invariant !== undefined && isPredicate(invariant))
    return { predicate: { op: "not", operand: invariant }, isWanted: false };
  return undefined;
}

export function claimOf({ isWanted }: Reachability): string {
  return isWanted ? "the formula's condition is met" : "the formula is broken";
}

/** Decides `EF p`, `AG p` and `AG EF p`. */
export async function decideFormula(space: NetSpace, formula: Formula): Promise<Decision> {
  const question = asReachability(formula);
  if (question !== undefined) return decideReachability(space, question);
  const home = under(formula, "A", "G", "E", "F");
  if (home !== undefined && isPredicate(home)) return decideAlwaysReachable(space, home);
  throw new InputError("Only formulas of the forms EF p, AG p and AG EF p are supported; general CTL and LTL are not.");
}

async function decideReachability(space: NetSpace, question: Reachability): Promise<Decision> {
  const { predicate, isWanted } = question;
  const path = await reach(space, predicateGoal(space, predicate));
  const faults = Array.isArray(path) ? [{ kind: "goal", path, predicate, claim: claimOf(question) } as const] : [];
  return { verdict: Array.isArray(path) === isWanted ? "holds" : "violated", faults };
}

/** Every dead marking and every terminal loop must meet the predicate. */
async function decideAlwaysReachable(space: NetSpace, predicate: Predicate): Promise<Decision> {
  const meeting = new Set<number>();
  const { exploration, run } = space.search({
    reduction: space.observing(predicate),
    keep: "graph",
    visit: (state, enabledCount) => {
      if (satisfies(space.structure, space.marking, predicate)) meeting.add(state);
      return enabledCount > 0 || meeting.has(state) ? "expand" : "stop";
    },
  });
  const lost =
    (await run()) === "stopped"
      ? exploration.stoppedAt
      : terminalLoops(exploration.graph).find((loop) => !loop.some((state) => meeting.has(state)))?.[0];
  if (lost === undefined) return { verdict: "holds", faults: [] };
  const path = exploration.pathTo(lost);
  const reached = exactly(replay(space.structure, space.initial, path)!);
  return {
    verdict: "violated",
    faults: [{ kind: "goal", path, predicate: reached, claim: "the formula's condition can never be met again" }],
  };
}
