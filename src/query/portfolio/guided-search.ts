import type { Budget } from "../../core/budget.js";
import { distance } from "../../logic/condition.js";
import type { Net } from "../../net/net.js";
import { holdsNow } from "../../net/predicate.js";
import { BestFirst } from "../../search/best-first.js";
import { NetSpace } from "../net-space.js";
import type { Attempt } from "./attempt.js";
import type { Target } from "./goal.js";

const STATES_A_TURN = 200;

/** A search with stubborn sets that follows the markings closest to the target. It is complete on a bounded net. */
export async function* guidedSearch(net: Net, target: Target, budget: Budget): Attempt {
  const space = new NetSpace(net, budget);
  const frontier = new BestFirst();
  const { exploration, run } = space.search({
    reduction: target.op === "deadlock" ? space.keepingEnds() : space.towards(target),
    keep: "paths",
    frontier,
    visit: (_, enabledCount) => {
      frontier.cost = target.op === "deadlock" ? enabledCount : distance(target, space.marking);
      const isMet = target.op === "deadlock" ? enabledCount === 0 : holdsNow(space.system, target);
      return isMet ? "stop" : "expand";
    },
  });
  const methods = ["search", "stubborn-sets"] as const;
  for (;;) {
    const outcome = await run(exploration.visited + STATES_A_TURN);
    if (outcome === "exhausted") return { value: false, methods };
    if (outcome === "stopped") return { value: true, methods, path: exploration.pathTo(exploration.stoppedAt) };
    yield;
  }
}
