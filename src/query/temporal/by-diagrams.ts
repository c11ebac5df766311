import type { Budget } from "../../core/budget.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import type { Formula } from "../../logic/formula.js";
import { asRunQuestion, mentions } from "../../logic/temporal.js";
import { reduceNet, type Reduced } from "../../net/reductions/reduce.js";
import { compile } from "../../net/structure.js";
import type { Asker } from "../portfolio/askers.js";
import type { Answer, Method } from "../portfolio/attempt.js";
import { Diagrams } from "../portfolio/diagrams.js";
import type { Portfolio } from "../portfolio/portfolio.js";
import { holdsInitially } from "../symbolic/ctl.js";
import { acceptsSomeRun } from "../symbolic/ltl.js";
import type { MarkingSets, Pausing } from "../symbolic/marking-sets.js";
import { abstracted } from "./atoms.js";

/** A formula gets a diagram of its own after this delay, if its reduced net has no more than this part of the places. */
const OWN_DIAGRAM = { share: 0.4, delay: 60 };
const WORTH_A_DIAGRAM = 0.8;

/** Puts a formula, without fairness, to the diagram of the net and to that of a net reduced for it. */
export function askDiagrams(
  portfolio: Portfolio,
  formula: Formula,
  logic: "ctl" | "ltl",
  asker: Asker,
  key?: number,
): void {
  const { structure, scheduler } = portfolio;
  const { budget } = scheduler;
  portfolio.diagrams.use(asker, (sets) => byDiagram(sets, formula, logic, [], budget));
  scheduler.add({
    ...OWN_DIAGRAM,
    key,
    isWanted: () => asker.isOpen(),
    async *start() {
      yield;
      return reduceNet(structure, formula, mentions(formula, "X") ? "steps" : logic, budget);
    },
    onResult: (reduced: Reduced) => {
      if (reduced.net.places.length > structure.net.places.length * WORTH_A_DIAGRAM) return;
      const diagrams = new Diagrams(compile(reduced.net), scheduler, { share: OWN_DIAGRAM.share, key });
      diagrams.use(asker, (sets) => byDiagram(sets, reduced.formula, logic, ["structural-reduction"], budget));
    },
  });
}

export function* byDiagram(
  sets: MarkingSets,
  formula: Formula,
  logic: "ctl" | "ltl",
  earlier: readonly Method[],
  budget: Budget,
): Pausing<Answer> {
  const methods = [...earlier, "decision-diagrams"] as const;
  if (logic === "ctl") return { value: yield* holdsInitially(sets, formula), methods };
  const abstraction = abstracted(sets.structure, formula);
  const { sought, proves } = asRunQuestion(abstraction.formula)!;
  return { value: (yield* acceptsSomeRun(sets, toBuchi(sought, budget), abstraction.atoms)) === proves, methods };
}
