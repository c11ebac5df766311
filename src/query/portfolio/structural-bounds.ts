import { holdAtLeast, holdAtMost, joined } from "../../logic/condition.js";
import { raisable } from "../../net/raisable.js";
import type { Structure } from "../../net/structure.js";
import type { Attempt } from "./attempt.js";
import { equationOf } from "./state-equation.js";

/**
 * Asks whether some firings together add tokens and take none away. If not, the net is bounded, and the answer is
 * false; else there is no answer.
 */
export async function* boundedByWeights(structure: Structure): Attempt {
  const places = [...structure.net.places.keys()];
  const { mayFire } = raisable(structure);
  const unfired = [...mayFire.keys()]
    .filter((transition) => !mayFire[transition])
    .map((transition) => holdAtMost([places.length + transition], 0));
  const grows = joined("and", [holdAtLeast(places, 1), ...unfired]);
  const solution = yield* equationOf(structure, new Float64Array(places.length)).solve(grows, () => undefined);
  return solution === "infeasible" ? { value: false, methods: ["state-equation"] } : undefined;
}
