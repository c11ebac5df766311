import type { Budget } from "../core/budget.js";
import type { Expression } from "../process/expression.js";
import { addsTo, onlyCollect, statementsIn, variablesIn, writtenIn } from "../process/types/typed.js";
import type { Statement, TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm, Sort } from "../solver/smt-term.js";
import { Execution } from "./execution.js";
import { guessInvariants } from "./invariants.js";
import { elementOf } from "./sets.js";

/** A claim about a loop that may be false. It is assumed only where `isTrusted` is. */
export interface Guess {
  readonly isTrusted: SmtTerm;
  /** True of the runs that break it, at the start or in a round. */
  readonly fails: SmtTerm[];
}

/** Longer terms get a name. */
const LONGEST_TERM = 300;

/**
 * Covers every run, for sets of any size. The body of a `foreach` is run once, for an arbitrary item, with each value
 * in it a function of that item; what holds at its end then holds for all items. That describes a loop that filters,
 * maps or collects exactly. What one round passes to the next is known only through invariants.
 */
export class Induction extends Execution {
  readonly guesses: Guess[] = [];
  /** The item of each `foreach` around here. */
  private items: readonly SmtTerm[] = [];
  private count = 0;

  constructor(
    process: TypedProcess,
    private readonly isGuessing: boolean,
    budget: Budget,
  ) {
    super(process, budget);
  }

  protected apply(name: string, sort: Sort, args: readonly SmtTerm[]): SmtTerm {
    return smt.unknown(name, sort, args);
  }

  protected fresh(site: string, sort: Sort): SmtTerm {
    return smt.unknown(`${site} ${this.count++}`, sort, this.items);
  }

  protected named(site: string, value: SmtTerm, isOneWay = false): SmtTerm {
    if (value.args.length === 0 || (!isOneWay && value.text.length <= LONGEST_TERM)) return value;
    const name = this.fresh(site, value.sort);
    const bound = value.sort.kind === "set" ? [this.sets.variable(elementOf(value))] : [];
    const [left, right] = [name, value].map((side) => (bound.length > 0 ? this.sets.has(side, bound[0]) : side));
    this.definitions.push(smt.forall([...this.items, ...bound], (isOneWay ? smt.implies : smt.equal)(left, right)));
    return name;
  }

  protected forEach(loop: Statement): void {
    const { sets } = this;
    const set = this.named("set", this.evaluate(loop)[0]);
    const [variable] = loop.targets;
    const inside = statementsIn([loop]);
    const written = [...writtenIn([loop])];
    const none = smt.setOf(elementOf(set), []);
    const invariants = this.invariantsOf(loop, none);
    const [entry, path, assumed, outer] = [this.values, this.path, this.settle(), this.items];
    const first = written.map(this.lookUp);

    const item = sets.variable(elementOf(set));
    this.items = [...outer, item];
    this.values = new Map(entry);
    this.assume(sets.has(set, item));
    // A set that is only added to starts the round empty, and so ends it with what the round adds.
    const exposed = inside.some(({ kind }) => kind === "return") ? variablesIn(this.process.ensures) : [];
    const isCollected = written.map((name) => !this.isGuessing && onlyCollect(inside, name) && !exposed.includes(name));
    const before = first.map(({ sort }, index) =>
      isCollected[index] ? smt.setOf(elementOf(first[index]), []) : this.fresh("before", sort),
    );
    written.forEach((name, index) => this.values.set(name, before[index]));
    const seen = this.fresh("seen", set.sort);
    if (this.isGuessing || loop.invariants.length > 0)
      this.assume(smt.and([sets.subset(seen, set), smt.not(sets.has(seen, item))]));
    invariants.assume(seen);
    const trends = this.trendsOf(inside, written);
    for (const { at, guess, order } of trends)
      if (!isCollected[at]) this.assume(smt.implies(guess.isTrusted, order(first[at], before[at])));
    this.values.set(variable, item);
    this.block(loop.blocks[0]);
    const after = written.map(this.lookUp);
    invariants.check(smt.union(seen, smt.setOf(item.sort, [item])));
    for (const { at, guess, order } of trends) guess.fails.push(this.failing(order(before[at], after[at])));
    const completes = smt.and([this.settle(), this.path]);

    [this.values, this.path, this.assumed, this.items] = [new Map(entry), path, assumed, outer];
    const always = (claim: SmtTerm): SmtTerm => smt.forall([item], smt.implies(sets.has(set, item), claim));
    const once = (claim: SmtTerm): SmtTerm => smt.exists([item], smt.and([sets.has(set, item), claim]));
    this.assume(always(completes));
    const last = first.map(({ sort }) => this.fresh("after", sort));
    const needed = this.readAround(inside);
    written.forEach((name, at) => {
      this.values.set(name, last[at]);
      if (!needed.has(name)) return;
      if (last[at].sort.kind !== "set") {
        const isChanged = smt.and([smt.equal(last[at], after[at]), smt.not(smt.equal(before[at], after[at]))]);
        return this.assume(smt.or([smt.equal(last[at], first[at]), once(isChanged)]));
      }
      const gained = (from: SmtTerm, to: SmtTerm, fromRound: SmtTerm, toRound: SmtTerm): SmtTerm =>
        sets.every(smt.difference(to, from), (value) => once(sets.has(smt.difference(toRound, fromRound), value)));
      this.assume(gained(first[at], last[at], before[at], after[at]));
      if (!isCollected[at]) this.assume(gained(last[at], first[at], after[at], before[at]));
    });
    for (const { at, guess, order } of trends)
      this.assume(
        smt.implies(guess.isTrusted, smt.and([order(first[at], last[at]), always(order(after[at], last[at]))])),
      );
    invariants.assume(set);
  }

  protected whileLoop(loop: Statement): void {
    const invariants = this.invariantsOf(loop);
    const written = [...writtenIn([loop])];
    const first = written.map(this.lookUp);
    const before = first.map(({ sort }) => this.fresh("before", sort));
    written.forEach((name, index) => this.values.set(name, before[index]));
    invariants.assume();
    const trends = this.trendsOf(statementsIn([loop]), written);
    for (const { at, guess, order } of trends) this.assume(smt.implies(guess.isTrusted, order(first[at], before[at])));
    this.branch("while", this.named("test", this.evaluate(loop)[0]), () => {
      this.block(loop.blocks[0]);
      invariants.check();
      for (const { at, guess, order } of trends)
        guess.fails.push(this.failing(order(before[at], this.lookUp(written[at]))));
      this.path = smt.FALSE;
    });
  }

  /** Checks the loop's own invariants and the guessed ones at its start, and gives the means to use them in a round. */
  private invariantsOf(loop: Statement, none?: SmtTerm): Record<"check" | "assume", (seen?: SmtTerm) => void> {
    const needed = this.readAround(statementsIn([loop]));
    const kept = [...writtenIn(loop.blocks[0])].filter((name) => needed.has(name));
    const claims = this.isGuessing
      ? guessInvariants(this.process, loop, new Set([...this.values.keys(), ...kept]))
      : [];
    const guesses = claims.map(() => this.guess());
    const holds = (claim: Expression, seen?: SmtTerm): SmtTerm => this.claim(claim, this.withSeen(seen));
    const check = (seen?: SmtTerm): void => {
      this.demandInvariants(loop, seen);
      claims.forEach((claim, index) => guesses[index].fails.push(this.failing(holds(claim, seen))));
    };
    const assume = (seen?: SmtTerm): void => {
      for (const claim of loop.invariants) this.assume(holds(claim, seen));
      claims.forEach((claim, index) => this.assume(smt.implies(guesses[index].isTrusted, holds(claim, seen))));
    };
    check(none);
    return { check, assume };
  }

  /** The claims that a variable only rises, or only falls. */
  private trendsOf(
    inside: readonly Statement[],
    written: readonly string[],
  ): { at: number; guess: Guess; order: (earlier: SmtTerm, later: SmtTerm) => SmtTerm }[] {
    const needed = this.readAround(inside);
    return written.flatMap((name, at) => {
      const sort = this.process.variables.get(name)!;
      const rises = (low: SmtTerm, high: SmtTerm): SmtTerm =>
        sort.kind === "set"
          ? this.sets.subset(low, high)
          : sort.kind === "Bool"
            ? smt.implies(low, high)
            : smt.compare("<=", low, high);
      const falls = (high: SmtTerm, low: SmtTerm): SmtTerm => rises(low, high);
      const [trend, ...others] = inside
        .filter(({ targets }) => targets.includes(name))
        .map((each) => trendOf(each, name));
      if (trend !== undefined && others.every((other) => other === trend))
        return [{ at, guess: { isTrusted: smt.TRUE, fails: [] }, order: trend === "rises" ? rises : falls }];
      if (!this.isGuessing || sort.kind === "opaque" || sort.kind === "String") return [];
      if (!needed.has(name) && !this.values.has(name)) return [];
      return [rises, falls].map((order) => ({ at, guess: this.guess(), order }));
    });
  }

  private guess(): Guess {
    this.guesses.push({ isTrusted: smt.unknown(`guess ${this.guesses.length}`, smt.BOOL), fails: [] });
    return this.guesses.at(-1)!;
  }

  /** The variables that are read outside these statements. */
  private readAround(inside: readonly Statement[]): Set<string> {
    const own = new Set(inside);
    const others = statementsIn(this.process.body).filter((each) => !own.has(each));
    return new Set(
      variablesIn([...others.flatMap((each) => [...each.values, ...each.invariants]), ...this.process.ensures]),
    );
  }
}

/** Which way the statement moves the variable, if its form tells. */
function trendOf(statement: Statement, name: string): "rises" | "falls" | undefined {
  const [value] = statement.values;
  if (statement.kind !== "assign" || statement.targets.length > 1) return undefined;
  if (addsTo(statement, name)) return "rises";
  if (value.kind === "literal" && typeof value.value === "boolean") return value.value ? "rises" : "falls";
  if (value.kind !== "binary" || value.left.kind !== "variable" || value.left.name !== name) return undefined;
  const step = value.right.kind === "literal" && typeof value.right.value === "number" ? value.right.value : undefined;
  if (step !== undefined && (value.operator === "+" || value.operator === "-"))
    return step >= 0 === (value.operator === "+") ? "rises" : "falls";
  return value.operator === "or"
    ? "rises"
    : ["and", "minus", "intersect"].includes(value.operator)
      ? "falls"
      : undefined;
}
