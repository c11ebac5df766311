import { holdAtLeast, holdAtMost, joined } from "../logic/condition.js";
import { drawnNodes } from "../net/symmetric/folding.js";
import { askJoined, negating, type Asker } from "../query/portfolio/askers.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import { isLive } from "../query/symbolic/ctl.js";
import type { GlobalExamination } from "./examinations.js";
import { livenessAttempts } from "../query/temporal/attempts.js";
import { addTactics } from "../query/temporal/ask.js";

/** A coloured place counts with all its colours, and a coloured transition with any of its bindings. */
function groups({ structure }: Portfolio, kind: "places" | "transitions"): (readonly number[])[] {
  return drawnNodes(structure.net, kind).map(({ members }) => members);
}

function askDeadlock(portfolio: Portfolio, asker: Asker): void {
  portfolio.ask({ op: "deadlock" }, asker);
}

function askOneSafe(portfolio: Portfolio, asker: Asker): void {
  askJoined("or", groups(portfolio, "places"), negating(asker), (places, part) =>
    portfolio.ask(holdAtLeast(places, 2), part),
  );
}

function askQuasiLiveness(portfolio: Portfolio, asker: Asker): void {
  askJoined("and", groups(portfolio, "transitions"), asker, (transitions, part) =>
    portfolio.ask({ op: "fireable", transitions }, part),
  );
}

function askStableMarking(portfolio: Portfolio, asker: Asker): void {
  askJoined("and", groups(portfolio, "places"), negating(asker), (places, part) => {
    const tokens = places.reduce((sum, place) => sum + portfolio.structure.net.places[place].tokens, 0);
    const fewer = tokens > 0 ? [holdAtMost(places, tokens - 1)] : [];
    portfolio.ask(joined("or", [holdAtLeast(places, tokens + 1), ...fewer]), part);
  });
}

/** A deadlock or a dead transition refutes it at little cost. */
function askLiveness(portfolio: Portfolio, asker: Asker): void {
  const transitions = groups(portfolio, "transitions");
  if (transitions.length === 0) return asker.onAnswer({ value: true, methods: ["simplification"] });
  const refuting: Asker = {
    isOpen: () => asker.isOpen(),
    onAnswer: (answer) => answer.value || asker.onAnswer(answer),
  };
  askDeadlock(portfolio, negating(refuting));
  askQuasiLiveness(portfolio, refuting);
  addTactics(portfolio, livenessAttempts(portfolio.structure, transitions), asker);
  portfolio.diagrams.use(asker, function* (sets) {
    return { value: yield* isLive(sets, transitions), methods: ["decision-diagrams"] as const };
  });
}

export const GLOBAL_PROPERTIES: Record<GlobalExamination, (portfolio: Portfolio, asker: Asker) => void> = {
  ReachabilityDeadlock: askDeadlock,
  OneSafe: askOneSafe,
  QuasiLiveness: askQuasiLiveness,
  Liveness: askLiveness,
  StableMarking: askStableMarking,
};
