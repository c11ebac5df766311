import { InputError } from "../core/errors.js";
import type { Location } from "../core/origin.js";
import type { Expression } from "../process/expression.js";
import { asWritten, servicesIn, showStatement } from "../process/types/typed.js";
import type { Signature, Statement, TypedProcess } from "../process/types/typed.js";
import * as smt from "../solver/smt-term.js";
import type { SmtTerm } from "../solver/smt-term.js";
import { Coverage } from "./coverage.js";
import { Induction } from "./induction.js";
import { bindings, Meaning } from "./meaning.js";

import { Sets } from "./sets.js";
import { Unrolling } from "./unrolling.js";

import { BOUNDS, effortFor, unlessLimited, type Verifier } from "./verify.js";

const EFFORT = 100_000;
/** Contracts that go to the solver together. */
const BATCH = 40;

/**
 * Throws an `InputError` for a contract that cannot be met, since it would prove anything. Gives a note for each
 * service that cannot meet its contract on some of the arguments that it accepts.
 */
export async function checkContracts(process: TypedProcess, { solver, budget }: Verifier): Promise<string[]> {
  const isImpossible = async (terms: readonly SmtTerm[]): Promise<boolean> =>
    terms.length > 0 && (await solver.satisfiable(smt.and(terms), EFFORT)) === "unsat";
  const sets = new Sets();
  const meaning = new Meaning(process, sets, budget, (name, sort, args) => smt.unknown(name, sort, args));
  const notes: string[] = [];
  const stated = (claims: readonly Expression[], lookUp: (name: string) => SmtTerm, facts: SmtTerm[]): SmtTerm[] =>
    claims.map((claim) => meaning.term(claim, { lookUp, learn: (fact) => facts.push(fact) }, smt.BOOL));
  const suspects: { terms: SmtTerm[]; error: InputError }[] = [];
  const suspect = (terms: SmtTerm[], message: string, { line, column }: Location): number =>
    suspects.push({ terms, error: new InputError(asWritten(message), { line, column }) });

  const given: SmtTerm[] = [];
  for (const assumption of process.assumptions) {
    given.push(...stated([assumption], (name) => smt.unknown(name, smt.BOOL), given));
    suspect(
      [...given],
      "This assumption cannot be met, given the contracts and the assumptions before it, and so would prove anything.",
      assumption,
    );
  }
  const partial: [Signature, SmtTerm][] = [];
  for (const owner of [...process.services.values(), process]) {
    const { name, parameters, requires, ensures } = owner;
    const args = parameters.map(({ sort }) => sets.variable(sort));
    const results = owner.results.map((sort) => sets.variable(sort));
    const lookUp = bindings(owner, args, results, (local) => smt.unknown(local, process.variables.get(local)!));
    const facts = [...given];
    const before = stated(requires, lookUp, facts);
    const unmet = (part: string): string => `The ${part} of "${name}" cannot be met`;
    if (requires.length > 0) {
      const effect = owner === process ? "and so would prove anything" : "so no call of it can be right";
      suspect([...facts, ...before], `${unmet("precondition")}, ${effect}.`, requires[0]);
    }
    if (ensures.length === 0) continue;
    const after = stated(ensures, lookUp, facts);
    const effect = owner === process ? "so no process can be right" : "and so would prove anything";
    suspect([...facts, ...before, ...after], `${unmet("postcondition")}, ${effect}.`, ensures[0]);
    // Where a claim names unknown functions, an implementation is free to make them fit.
    const isPlain = smt.unknownsOf(smt.forall([...args, ...results], smt.and(after))).size === 0;
    if (owner !== process && isPlain && results.every(({ sort }) => sort.kind !== "set"))
      partial.push([owner, smt.and([...before, smt.forall(results, smt.not(smt.and(after)))])]);
  }
  // One question clears many, unless they clash.
  for (const batch of batchesOf(suspects)) {
    if ((await solver.satisfiable(smt.and(batch.flatMap(({ terms }) => terms)), EFFORT)) === "sat") continue;
    for (const { terms, error } of batch) if (await isImpossible(terms)) throw error;
  }
  for (const batch of batchesOf(partial)) {
    if (batch.length > 1 && (await isImpossible([smt.or(batch.map(([, gap]) => gap))]))) continue;
    for (const [{ name, line }, gap] of batch) {
      if ((await solver.satisfiable(gap, EFFORT)) !== "sat") continue;
      notes.push(
        `"${name}" (line ${line}) cannot meet its postcondition for some arguments that it accepts. Such a call is taken not to return; "requires" would have it checked.`,
      );
    }
  }
  return notes;
}

/** Throws an `InputError` if the contract holds only because no run ends, or none gets past some call. */
export async function checkEndings(process: TypedProcess, verifier: Verifier): Promise<void> {
  if (!(await verifier.canEnd(process))) {
    const cause = "the contracts of its calls cannot be met together, or a loop never ends";
    throw new InputError(`No run of "${process.name}" can end, which would prove anything: ${cause}.`, {
      line: process.line,
    });
  }
  const stuck = await unlessLimited(() => deadEnd(process, verifier));
  if (stuck === undefined) return;
  const cause = "cannot be met in any run that comes here, and so would prove anything of what follows";
  throw new InputError(`The postcondition of the call in "${showStatement(stuck)}" ${cause}.`, {
    line: stuck.origin.line,
  });
}

/** A statement that some run reaches, and whose calls can meet their contracts in none. */
async function deadEnd(process: TypedProcess, verifier: Verifier): Promise<Statement | undefined> {
  const { solver, budget } = verifier;
  const small = new Unrolling(process, BOUNDS[0], budget).watchCalls().run();
  const hasPromise = ({ values }: Statement): boolean =>
    servicesIn(values).some((name) => process.services.get(name)!.ensures.length > 0);
  const passages = small.passages!.filter(({ statement }) => hasPromise(statement));
  if (passages.length === 0) return undefined;
  const reached = await verifier.within(small, async () => {
    const coverage = new Coverage(
      small,
      passages.map(({ statement, leaves }) => [statement, leaves]),
    );
    await coverage.complete(solver, effortFor(process, EFFORT));
    const uncovered = new Set(coverage.uncovered.slice(0, coverage.isCutShort ? BATCH : undefined));
    const open = passages.filter(({ statement }) => uncovered.has(statement));
    const found = new Set<Statement>();
    for (const { statement, enters } of open)
      if ((await solver.satisfiable(enters, EFFORT)) === "sat") found.add(statement);
    return found;
  });
  if (reached.size === 0) return undefined;
  const all = new Induction(process, false, budget).watchCalls().run();
  return verifier.within(all, async () => {
    for (const suspect of reached) {
      const ways = all.passages!.filter(({ statement }) => statement === suspect).map(({ leaves }) => leaves);
      if (ways.length > 0 && (await solver.satisfiable(smt.or(ways), EFFORT)) === "unsat") return suspect;
    }
    return undefined;
  });
}

function batchesOf<T>(items: readonly T[]): T[][] {
  return Array.from({ length: Math.ceil(items.length / BATCH) }, (_, at) => items.slice(at * BATCH, (at + 1) * BATCH));
}
