import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import type { Verdict } from "../../core/verdict.js";
import type { ExplainOptions } from "../../explain/explain-fault.js";
import type { Guards } from "../../formats/guards/read.js";
import type { Reachability } from "../../logic/reachability.js";
import { quotedTransitions } from "../../net/names.js";
import type { Structure } from "../../net/structure.js";
import type { NetSpace } from "../../query/net-space.js";
import { Formulas } from "../../solver/smt-formulas.js";
import { withSolver } from "../../solver/smt.js";
import { compareSimplicity, type Explained } from "../findings.js";
import { deadlockFreeEnds, requiredCompletion } from "../properties.js";
import { claimOf } from "../reachability.js";
import { dataFinding, guardText } from "./findings.js";
import { livenessOf } from "./liveness.js";
import { Regions } from "./regions.js";
import { surveyData } from "./survey.js";

const CONCERNS = {
  soundness: (structure: Structure) => {
    const completion = requiredCompletion(structure);
    const overfills = completion.by === "ends";
    return { completion, deadEnds: true, livelocks: true, overfills, pumps: !overfills };
  },
  deadlock: (structure: Structure) => ({ completion: deadlockFreeEnds(structure), deadEnds: true }),
  safe: () => ({ overfills: true }),
  bounded: () => ({ pumps: true }),
  "quasi-live": () => ({ untilAllFired: true }),
};

export type DataProperty = keyof typeof CONCERNS;
export const DATA_PROPERTIES = Object.keys(CONCERNS) as DataProperty[];

export interface DataDecision {
  readonly verdict: Verdict;
  readonly explained: readonly Explained[];
  readonly states: number;
  /** Why the search is not complete. */
  readonly gap?: OutOfBudget;
}

/** The share of the time for the search, so that what it has found can still be explained. */
const SEARCH_SHARE = 0.7;

/** Decides a property, `EF p` or `AG p` over all values that the guards allow. */
export function decideWithData(
  space: NetSpace,
  { variables, guards }: Guards,
  property: DataProperty | Reachability,
  options: ExplainOptions,
): Promise<DataDecision> {
  const { structure, budget } = space;
  const concerns =
    typeof property === "string"
      ? CONCERNS[property](structure)
      : { goal: { predicate: property.predicate, claim: claimOf(property) } };
  const [ifFound, ifNot] =
    typeof property === "object" && property.isWanted
      ? (["holds", "violated"] as const)
      : (["violated", "holds"] as const);
  const searching: Budget = budget.slice(budget.secondsLeft * SEARCH_SHARE);
  return withSolver(budget, async (solver) => {
    const net = {
      structure,
      guards,
      liveIn: livenessOf(structure, guards, variables.length),
      regions: new Regions(variables, new Formulas(solver)),
      budget,
    };
    const survey = await surveyData({ ...net, budget: searching }, space, concerns);
    let { gap } = survey;
    const explained: Explained[] = [];
    for (const found of survey.faults) {
      const finding = await withinBudget(() => dataFinding(net, space, found, options));
      if (finding instanceof OutOfBudget) gap ??= finding;
      else explained.push({ finding, fault: found.fault });
    }
    explained.sort((left, right) => compareSimplicity(left.finding, right.finding));
    const reached = survey.dead?.length ? survey.graph.states : [];
    const withTokens = new Set(reached.flatMap(({ node }) => node.candidates));
    for (const step of property === "soundness" || property === "quasi-live" ? (survey.dead ?? []) : []) {
      const reason = withTokens.has(step)
        ? `: whenever its tokens are there, no values satisfy ${guardText(net, step)}`
        : "";
      const message = `${quotedTransitions(structure, [step])} can never happen${reason}`;
      explained.push({
        finding: { kind: "dead-transition", message, elements: [structure.net.transitions[step].origin.id] },
      });
    }
    if (property === "quasi-live" && survey.dead) gap = undefined;
    const verdict = explained.length > 0 ? ifFound : gap ? "unknown" : ifNot;
    return { verdict, explained, states: survey.graph.states.length, gap };
  });
}
