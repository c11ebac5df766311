import { OutOfBudget } from "../../core/budget.js";
import { listed } from "../../core/wording.js";
import { showExpression } from "../../process/expression.js";
import { fromSmt } from "../../process/smt-display.js";
import type { SmtModel } from "../../solver/smt-model.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm, Unknown } from "../../solver/smt-term.js";
import type { Witness } from "../replay.js";
import { isOfServices, roleOf, shownName } from "./names.js";
import type { Abstraction, Allowed, Refinement } from "./refinement.js";

/** For which implementations of the services there is a run of the kind that was sought. */
export interface Extent {
  readonly among: "all" | "some" | "none";
  readonly runs: readonly Allowed[];
  /** For `some`: no implementation has such a run without having one of these. */
  readonly isExact: boolean;
}

/** Runs that are put together to cover every implementation. */
const MOST_RUNS = 24;
/** The solver's steps for a question with quantifiers over the inputs, which it may never settle. */
const EFFORT = 1_000_000;
const MOST_EXAMPLES = 12;

/**
 * The under-approximation: a run counts if it is known to happen, which is when the assumptions imply that some inputs
 * satisfy its facts. Runs that are not known one by one may be together, so each further one is sought among the
 * implementations that allow none of those before.
 */
export async function extentOf(
  refinement: Refinement,
  find: (abstraction: Abstraction) => Promise<Witness | undefined>,
): Promise<Extent> {
  const runs: Allowed[] = [];
  try {
    while (runs.length < MOST_RUNS) {
      const run = await allowedRun(refinement, find);
      if (run === undefined) return { among: runs.length > 0 ? "some" : "none", runs, isExact: true };
      runs.push(run);
      if (await isKnown(refinement, run.asksAgain ? [run] : runs)) return { among: "all", runs, isExact: true };
      if (run.asksAgain) break;
      refinement.suppose(smt.not(happens(run.facts)));
    }
  } catch (error) {
    if (runs.length === 0 || !(error instanceof OutOfBudget) || error.stoppedBy !== "abstraction") throw error;
  }
  return { among: "some", runs, isExact: false };
}

/** Whether every implementation allows one of the runs. */
export async function isKnown(refinement: Refinement, runs: readonly Allowed[]): Promise<boolean> {
  if (runs.some(({ facts }) => !facts.some(isAboutServices))) return true;
  const none = runs.map(({ facts }) => smt.not(happens(facts)));
  return (await refinement.solver.satisfiable(refinement.situated(smt.TRUE, none), EFFORT)) === "unsat";
}

/** Values for a run. Inputs for which the assumptions vouch are tried first. */
export async function exampleOf(refinement: Refinement, { facts }: Allowed): Promise<SmtModel | undefined> {
  const { solver } = refinement;
  const whole = smt.and(facts);
  const situated = (formula: SmtTerm): SmtTerm => refinement.situated(formula, []);
  const parts = facts.some(isAboutServices) ? smt.subterms(situated(smt.TRUE)) : [];
  const inputs = chosenIn(whole).filter((unknown) => roleOf(unknown) === "input");
  const guesses = parts.flatMap((part) =>
    part.kind === "literal"
      ? inputs.filter(({ sort }) => sort === part.sort).map((input) => smt.equal(input, part))
      : [],
  );
  for (const guess of guesses.slice(0, MOST_EXAMPLES)) {
    const about = smt.and(facts.filter(isAboutServices));
    if ((await solver.satisfiable(situated(smt.and([guess, smt.not(about)])), EFFORT)) !== "unsat") continue;
    const model = await solver.solve(situated(smt.and([guess, whole])), EFFORT);
    if (typeof model === "object") return model;
  }
  const model = await solver.solve(situated(whole), EFFORT);
  return typeof model === "object" ? model : undefined;
}

/** An assumption, as it would be written, under which one of the runs happens, or under which none does. */
export async function assumptionFor(
  refinement: Refinement,
  runs: readonly Allowed[],
  wanted: boolean,
): Promise<string> {
  const any = smt.or(runs.map(({ facts }) => smt.and(facts)));
  const claims = new Set<string>();
  const fickle = new Set<string>();
  for (const { facts } of wanted ? runs.slice(0, 1) : runs) {
    let kept = [...new Map(facts.map((fact) => [fact.text, fact])).values()];
    for (const spare of kept.slice()) {
      const rest = kept.filter((fact) => fact !== spare);
      const escapes = smt.and([...rest, smt.not(any)]);
      if ((await refinement.solver.satisfiable(refinement.situated(escapes, []), EFFORT)) === "unsat") kept = rest;
    }
    const body = smt.and(linkedToServices(kept));
    const answers = [...smt.unknownsOf(body).values()].filter((each) => roleOf(each) === "answer").map(shownName);
    for (const [index, service] of answers.entries()) if (answers.indexOf(service) < index) fickle.add(service);
    const claim = wanted ? smt.exists(chosenIn(body), body) : smt.forall(chosenIn(body), denial(body));
    claims.add(showExpression(fromSmt(claim, namer(body)), !wanted && runs.length > 1 ? 5 : 0));
  }
  const caveat = fickle.size > 0 ? ` // across separate calls; declare ${listed([...fickle])} deterministic` : "";
  return [...claims].join(" and ") + caveat;
}

function happens(facts: readonly SmtTerm[]): SmtTerm {
  const whole = smt.and(linkedToServices(facts));
  return smt.exists(chosenIn(whole), whole);
}

function chosenIn(formula: SmtTerm): Unknown[] {
  return [...smt.unknownsOf(formula).values()].filter((unknown) => !isOfServices(unknown));
}

function isAboutServices(fact: SmtTerm): boolean {
  return [...smt.unknownsOf(fact).values()].some(isOfServices);
}

/** Of facts that can hold together, the others hold for some inputs whatever the services do. */
function linkedToServices(facts: readonly SmtTerm[]): SmtTerm[] {
  const linked = new Set(facts.filter(isAboutServices));
  for (const fact of linked) {
    const chosen = chosenIn(fact);
    for (const other of facts) if (chosen.some(({ symbol }) => smt.unknownsOf(other).has(symbol))) linked.add(other);
  }
  return facts.filter((fact) => linked.has(fact));
}

/** `a and b implies not c` reads better than `not (a and b and c)`. */
function denial(body: SmtTerm): SmtTerm {
  const parts = smt.conjuncts(body);
  const last = parts.findLast(isAboutServices);
  if (last === undefined || parts.length < 2) return smt.not(body);
  return smt.operation("=>", smt.BOOL, [smt.and(parts.filter((part) => part !== last)), smt.not(last)]);
}

/** An input goes by its own name, without its process's, unless two would then share one. */
function namer(formula: SmtTerm): (unknown: Unknown) => string {
  const names = new Map<string, string>();
  for (const unknown of chosenIn(formula)) {
    const short = shownName(unknown).split(".").at(-1)!;
    const taken = new Set(names.values());
    let name = short;
    for (let number = 2; taken.has(name); number++) name = `${short}${number}`;
    names.set(unknown.symbol, name);
  }
  return (unknown) => names.get(unknown.symbol) ?? shownName(unknown);
}

async function allowedRun(
  refinement: Refinement,
  find: (abstraction: Abstraction) => Promise<Witness | undefined>,
): Promise<Allowed | undefined> {
  for (let isRefined = true; isRefined;) {
    isRefined = false;
    for (const abstraction of refinement.abstractions()) {
      const witness = await find(abstraction);
      if (witness === undefined) continue;
      const run = await refinement.confirm(abstraction, witness);
      if (run) return run;
      isRefined = true;
      break;
    }
  }
  return undefined;
}
