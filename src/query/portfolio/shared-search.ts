import type { Budget } from "../../core/budget.js";
import { initialMarking } from "../../net/net.js";
import { PackedSystem, TooLargeToPack } from "../../net/packed-system.js";
import { planPacking } from "../../net/packing-plan.js";
import type { Structure } from "../../net/structure.js";
import { Exploration } from "../../search/exploration.js";
import type { Attempt } from "./attempt.js";
import type { Goal, Target } from "./goal.js";

/** Packed code reads the whole net in each state, which does not pay past this many nodes and arcs. */
const LARGEST_NET = 10_000;
/** Packed counts stay below 2³¹, so sums with factors up to this are exact. */
const LARGEST_FACTOR = 2 ** 20;
const STATES_A_TURN = 2000;

type Test = (system: PackedSystem) => boolean;

/** One unreduced search on packed markings for all the goals, which settles them all if the markings are few enough. */
export async function* sharedSearch(structure: Structure, goals: readonly Goal[], budget: Budget): Attempt<void> {
  const { places, transitions, arcs } = structure.net;
  if (places.length + transitions.length + arcs.length > LARGEST_NET) return;
  let open = goals
    .filter(({ target }) => hasSmallFactors(target))
    .map((goal) => ({ goal, test: compiled(goal.target) }));
  const initial = initialMarking(structure.net);
  try {
    const system = new PackedSystem(structure.rules, initial, planPacking(structure, initial, initial, budget));
    const visit = (state: number): "expand" => {
      for (let index = 0; index < open.length; index++) {
        if (!open[index].test(system)) continue;
        const [{ goal }] = open.splice(index--, 1);
        goal.onAnswer({ value: true, methods: ["search"], path: exploration.pathTo(state) });
      }
      return "expand";
    };
    const exploration: Exploration = new Exploration(system, { budget, visit, keep: "paths", statesOnly: true });
    while (open.length > 0 && (await exploration.run(exploration.visited + STATES_A_TURN)) === "paused") {
      yield;
      open = open.filter(({ goal }) => goal.isOpen());
    }
    for (const { goal } of open) goal.onAnswer({ value: false, methods: ["search"] });
  } catch (error) {
    if (!(error instanceof TooLargeToPack)) throw error;
  }
}

function hasSmallFactors(target: Target): boolean {
  if (target.op === "atMost") return target.sum.every(({ factor }) => Math.abs(factor) <= LARGEST_FACTOR);
  return !("operands" in target) || target.operands.every(hasSmallFactors);
}

/** The code holds numbers only, and nothing from the user's file. */
function compiled(target: Target): Test {
  return new Function("system", `return ${expression(target)};`) as Test;
}

function expression(target: Target): string {
  switch (target.op) {
    case "deadlock":
      return "system.enabledCount === 0";
    case "constant":
      return String(target.value);
    case "atMost":
      return `${target.sum.map(({ place, factor }) => `${factor} * system.tokens(${place})`).join(" + ")} <= ${target.bound}`;
    default:
      return `(${target.operands.map(expression).join(target.op === "and" ? " && " : " || ")})`;
  }
}
