import { isPredicate, type Formula, type Predicate } from "../logic/formula.js";
import { asReachability, under, type Reachability } from "../logic/reachability.js";
import type { NetSpace } from "../query/net-space.js";
import type { Answer } from "../query/portfolio/attempt.js";
import { predicateGoal, quickStates, reach, reachBySweeping } from "../query/reach.js";
import { decideAlwaysReachable } from "./always-reachable.js";
import { searchProof, type Decision } from "./decision.js";
import { fairnessOf, type FairnessOptions } from "./temporal/fairness.js";

export function claimOf({ isWanted }: Reachability): string {
  return isWanted ? "the formula's condition is met" : "the formula is broken";
}

/** `EF p`, `AG p` and `AG EF p` have searches of their own. Fairness changes none of them. */
export async function decideFormula(
  space: NetSpace,
  formula: Formula,
  options: FairnessOptions = {},
): Promise<Decision> {
  const fairness = fairnessOf(space.net, options);
  const question = asReachability(formula);
  if (question !== undefined) return decideReachability(space, question);
  const home = under(formula, "A", "G", "E", "F");
  if (home !== undefined && isPredicate(home)) return decideAlwaysReachable(space, home);
  const { decideTemporal } = await import("./temporal/formula.js");
  return decideTemporal(space, formula, fairness, Boolean(options.weakFair || options.strongFair));
}

export async function decideReachability(space: NetSpace, question: Reachability): Promise<Decision> {
  const { predicate, isWanted } = question;
  const { path, methods } = await reachAnyhow(space, predicate);
  if (path === undefined) return { verdict: isWanted ? "violated" : "holds", faults: [], proof: methods };
  return {
    verdict: isWanted ? "holds" : "violated",
    faults: [{ kind: "goal", path, predicate, claim: claimOf(question) }],
  };
}

/** By a quick search, or else by the portfolio. */
export async function reachAnyhow(space: NetSpace, predicate: Predicate): Promise<Answer> {
  return (await reachQuickly(space, predicate)) ?? (await import("./portfolio.js")).reachByPortfolio(space, predicate);
}

/** Without reductions there is no portfolio to hand over to, so the search has no limit. */
async function reachQuickly(space: NetSpace, predicate: Predicate): Promise<Answer | undefined> {
  let path = await reach(space, predicateGoal(space, predicate), space.reduces ? quickStates(space) : Infinity);
  if (path === "undecided") path = await reachBySweeping(space, predicate);
  if (path === "undecided") return undefined;
  const methods = searchProof(space.reduces);
  return path === "unreachable" ? { value: false, methods } : { value: true, methods, path };
}
