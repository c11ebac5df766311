import { deadWith, exactly, type Predicate } from "../logic/formula.js";
import { holdsNow } from "../net/predicate.js";
import { isDead, replay } from "../net/structure.js";
import type { NetSpace, Reduction } from "../query/net-space.js";
import { SHORTEST_WITHIN, statesOfAProcess } from "../query/reach.js";
import { terminalLoops } from "../search/terminal-loops.js";
import { proved, searchProof, type Decision } from "./decision.js";

/**
 * Decides `AG EF predicate`: every dead marking and every terminal loop must meet it.
 * The cheap search can only miss the predicate inside a loop, so only then is it asked again while observing it.
 * A large net is handed over to the methods for liveness.
 */
export async function decideAlwaysReachable(space: NetSpace, predicate: Predicate): Promise<Decision> {
  const reached = (path: readonly number[]): Float64Array => replay(space.structure, space.initial, path)!;
  let path = await pathToLoss(space, predicate, space.keepingEnds());
  if (Array.isArray(path) && !isDead(space.structure, reached(path)))
    path = await pathToLoss(space, predicate, space.observing(predicate));
  if (path === undefined) return proved(searchProof(space.reduces));
  if (path === "undecided") {
    const { decideAlwaysPossible } = await import("./temporal/home.js");
    return decideAlwaysPossible(space, predicate, "The formula's condition can never be met");
  }
  const claim = "the formula's condition can never be met again";
  const [lost, isStuck] = [exactly(reached(path)), isDead(space.structure, reached(path))];
  return { verdict: "violated", faults: [{ kind: "goal", path, predicate: isStuck ? deadWith(lost) : lost, claim }] };
}

async function pathToLoss(
  space: NetSpace,
  predicate: Predicate,
  reduction: Reduction,
): Promise<number[] | "undecided" | undefined> {
  const meeting = new Set<number>();
  const { exploration, run } = space.search({
    reduction,
    keep: "graph",
    visit: (state, enabledCount) => {
      if (holdsNow(space.system, predicate)) meeting.add(state);
      return enabledCount > 0 || meeting.has(state) ? "expand" : "stop";
    },
  });
  const outcome = await run(Math.max(SHORTEST_WITHIN, statesOfAProcess(space)));
  if (outcome === "paused") return "undecided";
  if (outcome === "stopped") return exploration.pathTo(exploration.stoppedAt);
  const lost = terminalLoops(exploration.graph).find((loop) => !loop.some((state) => meeting.has(state)));
  return lost && exploration.pathTo(lost[0]);
}
