import type { Formula } from "../../logic/formula.js";
import { asReachability } from "../../logic/reachability.js";
import { askJoined, negating, once, type Asker } from "../portfolio/askers.js";
import type { Portfolio } from "../portfolio/portfolio.js";
import { Simplifier } from "../portfolio/simplify.js";
import { addTactics, askTemporal, type Logic } from "./ask.js";
import { temporalAttempts } from "./attempts.js";
import { assuming, Claims, lemmasOf, type Lemma } from "./lemmas.js";
import type { TemporalOptions } from "./question.js";
import { SmallGraph } from "./small-graph.js";

/** Lemmas are tried only for a formula that outlasts these milliseconds, and each gets this share. */
const LEMMA_DELAY_MS = 25;
const LEMMA_SHARE = 0.3;
/** A search in a small graph is sure to end soon. */
const SURE_SHARE = 10;

/**
 * Puts formulas to a portfolio: each is simplified and split, and a part about reachability is treated as such.
 * When a lemma shows that a part of a formula is constant, the work starts again on what is left.
 */
export class Formulas {
  private readonly simplifier: Simplifier;
  private readonly claims: Claims;
  private readonly smallGraph: SmallGraph;

  constructor(
    private readonly portfolio: Portfolio,
    private readonly logic: Logic,
    private readonly options: TemporalOptions = {},
  ) {
    const { structure, scheduler } = portfolio;
    this.simplifier = new Simplifier(structure, scheduler.budget);
    this.smallGraph = new SmallGraph(portfolio);
    this.claims = new Claims(portfolio, (claim, asker, key) => {
      addTactics(portfolio, temporalAttempts(structure, claim, "ctl", options), asker, key, LEMMA_SHARE);
    });
  }

  /** @param formula In LTL it has its path quantifier. */
  ask(formula: Formula, asker: Asker, key?: number): void {
    if (asReachability(formula) !== undefined) return this.askSimplified(formula, asker, key);
    this.later(0, asker, () => this.askSimplified(this.simplifier.formula(formula), asker, key));
  }

  private later(delay: number, asker: Asker, work: () => void): void {
    this.portfolio.scheduler.add({
      delay,
      isWanted: () => asker.isOpen(),
      async *start() {
        yield;
        work();
      },
    });
  }

  private askSimplified(formula: Formula, asker: Asker, key?: number): void {
    if (formula.op === "constant") return asker.onAnswer({ value: formula.value, methods: ["simplification"] });
    const askPart = (part: Formula, partAsker: Asker): void => this.askSimplified(part, partAsker, key);
    if ("operands" in formula) return askJoined(formula.op, formula.operands, asker, askPart);
    if (formula.op === "A" && formula.operand.op === "and") {
      const parts = formula.operand.operands.map((operand): Formula => ({ op: "A", operand }));
      return askJoined("and", parts, asker, askPart);
    }
    const question = asReachability(formula);
    if (question === undefined) this.askWithLemmas(formula, once(asker), key);
    else this.portfolio.ask(question.predicate, question.isWanted ? asker : negating(asker), key);
  }

  private askWithLemmas(formula: Formula, asker: Asker, key?: number): void {
    let isReplaced = false;
    const current: Asker = { isOpen: () => !isReplaced && asker.isOpen(), onAnswer: asker.onAnswer };
    askTemporal(this.portfolio, formula, this.logic, current, key, this.options);
    this.smallGraph.use(current, (explored) => {
      const [search] = temporalAttempts(this.portfolio.structure, formula, this.logic, {
        ...this.options,
        reduce: false,
        explored,
      });
      addTactics(this.portfolio, [search], current, key, SURE_SHARE);
    });
    const waiting = (lemma: Lemma): Asker => ({
      isOpen: current.isOpen,
      onAnswer: ({ value, methods }) => {
        if (!value || !current.isOpen()) return;
        isReplaced = true;
        const onAnswer: Asker["onAnswer"] = (answer) =>
          asker.onAnswer({ ...answer, methods: [...new Set([...methods, ...answer.methods])] });
        this.askSimplified(this.simplifier.plain(assuming(lemma, formula)), { isOpen: asker.isOpen, onAnswer }, key);
      },
    });
    this.later(LEMMA_DELAY_MS, current, () => {
      for (const lemma of lemmasOf(this.portfolio.structure, formula)) {
        if (current.isOpen()) this.claims.ask(lemma, waiting(lemma), key);
      }
    });
  }
}
