import { expect, it } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import type { Formula } from "../../../src/logic/formula.js";
import { compile } from "../../../src/net/structure.js";
import type { Answer } from "../../../src/query/portfolio/attempt.js";
import { Portfolio } from "../../../src/query/portfolio/portfolio.js";
import { Scheduler } from "../../../src/query/portfolio/scheduler.js";
import { Simplifier } from "../../../src/query/portfolio/simplify.js";
import { addTactics } from "../../../src/query/temporal/ask.js";
import { temporalAttempts } from "../../../src/query/temporal/attempts.js";
import { assuming, Claims, lemmasOf } from "../../../src/query/temporal/lemmas.js";
import { boundedCases } from "../../support/conditions.js";
import { plainCtl } from "../../support/plain-ctl.js";
import { randomFormulas } from "../../support/plain-temporal.js";

it("proves a lemma exactly if its part is constant, and assuming it keeps the formula's value", async () => {
  const proved = new Set<string>();
  for (const { net, states, question } of boundedCases(300, (net) => randomFormulas(net, "ctl", 6))) {
    const structure = compile(net);
    const portfolio = new Portfolio(structure, new Scheduler(new Budget()));
    const claims = new Claims(portfolio, (claim, asker) =>
      addTactics(portfolio, temporalAttempts(structure, claim, "ctl"), asker),
    );
    const formula: Formula = new Simplifier(structure, new Budget()).plain(question);
    for (const lemma of lemmasOf(structure, formula)) {
      let answer: Answer | undefined;
      claims.ask(lemma, { isOpen: () => answer === undefined, onAnswer: (given) => (answer = given) });
      await portfolio.scheduler.run();
      expect(answer!.value).toBe(plainCtl(net, states, lemma.part).every((value) => value === lemma.value));
      if (!answer!.value) continue;
      proved.add(Object.keys(lemma.claim)[0]);
      expect(plainCtl(net, states, assuming(lemma, formula))[0]).toBe(plainCtl(net, states, question)[0]);
    }
  }
  expect([...proved].sort()).toEqual(["holds", "unreachable"]);
}, 60_000);
