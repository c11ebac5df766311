import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { Guard } from "../../formats/guards/read.js";
import * as smt from "../../solver/smt-term.js";
import type { DataFault } from "./survey.js";
import type { DataNet } from "./data-net.js";
import { LoneChoices } from "./lone-choices.js";
import { SymbolicGraph } from "./symbolic-graph.js";

/** A step of the witness that is held to what it did: to winning its conflict, or to a value that it wrote. */
export interface Commitment {
  readonly event: number;
  readonly variable?: number;
}

/** States and questions to the solver for all tests of one finding. Counting them keeps explanations repeatable. */
const STATES_A_FINDING = 30_000;
const QUESTIONS_A_FINDING = 600;

/**
 * Those of the candidates that force the fault, with none to spare: if the steps always decide and write so, every
 * reachable state can still show it. Undefined if all of them together do not, or the effort does not tell.
 */
export async function forcingCommitments(
  net: DataNet,
  clusters: readonly (readonly number[])[],
  { run, shownIn, isBroad }: DataFault,
  candidates: readonly Commitment[],
): Promise<readonly Commitment[] | undefined> {
  if (shownIn === undefined) return undefined;
  const { regions } = net;
  const lastQuestion = regions.formulas.questions + QUESTIONS_A_FINDING;
  const pinned = new Map<string, Guard>();
  let states = 0;
  const spend = (): void => {
    if (++states > STATES_A_FINDING || regions.formulas.questions > lastQuestion) throw new OutOfBudget("bound");
  };
  const forces = async (commitments: readonly Commitment[]): Promise<boolean> => {
    const guards = net.guards.slice();
    const forbidden = new Set<number>();
    for (const { event, variable } of commitments) {
      const taken = run.path[event];
      if (variable === undefined) for (const rival of clusters[taken]) if (rival !== taken) forbidden.add(rival);
      if (variable === undefined) continue;
      const { next } = regions.variables[variable];
      const value = smt.equal(next, smt.literal(run.valuations[event + 1][variable], next.sort));
      const guard = { ...guards[taken], formula: smt.and([guards[taken].formula, value]) };
      const key = `${taken} ${guard.formula.text}`;
      guards[taken] = pinned.get(key) ?? pinned.set(key, guard).get(key)!;
    }
    const held = { ...net, guards };
    const graph = new SymbolicGraph(held, forbidden, isBroad ? new LoneChoices(held, clusters, forbidden) : undefined);
    let escapes = false;
    await graph.explore(async ({ node, region }) => {
      spend();
      const shown = await shownIn(node);
      if (!(await regions.exceeds(region, shown))) return "skip";
      escapes = await regions.exceeds(region, regions.union([shown, await graph.live(node)]));
      return escapes ? "stop" : "expand";
    });
    if (escapes) return false;
    if (graph.gap) throw graph.gap;
    const leading = await graph.leadingTo((node) => (spend(), shownIn(node)));
    for (const [node, region] of leading) if (await regions.exceeds(node.reached, region)) return false;
    return true;
  };
  const found = await withinBudget(async () => {
    if (await forces([])) return [];
    if (candidates.length === 0 || !(await forces(candidates))) return undefined;
    let kept = candidates;
    for (let size = Infinity; kept.length < size;) {
      size = kept.length;
      for (const spare of kept) {
        const fewer = kept.filter((other) => other !== spare);
        if (fewer.length > 0 && (await forces(fewer))) kept = fewer;
      }
    }
    return kept;
  });
  return found instanceof OutOfBudget ? undefined : found;
}
