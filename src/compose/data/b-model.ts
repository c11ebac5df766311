import { cached } from "../../core/arrays.js";
import { inFile } from "../../core/in-file.js";
import { NIL, Terms, TRUE, type Term } from "../../logic/term.js";
import { compile } from "../../net/structure.js";
import type { Action } from "../../process/action.js";
import { freeVariables, showExpression, type Expression } from "../../process/expression.js";
import { fromSmt } from "../../process/smt-display.js";
import { assignedValues } from "../../process/tree.js";
import type { SmtModel } from "../../solver/smt-model.js";
import { Rational } from "../../solver/smt-rational.js";
import * as smt from "../../solver/smt-term.js";
import type { SmtTerm, Sort, Unknown } from "../../solver/smt-term.js";
import type { DataAtom, DataStep, Meaning } from "../meaning.js";
import { repeatable } from "../space.js";
import { fixedLoops } from "./fixed-loops.js";
import { inputName, isReused, madeName, shownName, type Role } from "./names.js";
import type { Precision } from "./precision.js";
import { outputName, type Symbolic, type Typing } from "./typing.js";

/** A step with all that it takes for granted, whether the model keeps that or not. */
export interface SymbolicStep extends DataStep {
  /** The outcomes of its condition and of the property's conditions. */
  readonly facts: readonly SmtTerm[];
  /** Equations that give the unknowns that it makes their meaning. */
  readonly definitions: readonly SmtTerm[];
  readonly made: readonly Unknown[];
}

/** Characters. A longer term gets a name, since shared parts can double its text at each step. */
const LONGEST_TERM = 4000;
const SHARED = ["what is known", "rounds"].map((name) => ({ name, origin: { id: name }, unordered: true }));

/**
 * The over-approximation. A variable holds a term over the inputs and the services; one shared place holds the facts
 * that the run has met, as far as they are predicates of the precision, and another counts the first rounds of loops.
 * The conditions of the property are decided as soon as their values change, so each is true or false in every state.
 */
export class BModel implements Meaning {
  readonly terms = new Terms();
  readonly shared = SHARED;
  readonly initial: Term[];
  /** If it is set, `show` gives its values. */
  example: SmtModel | undefined;

  private readonly formulas = new Map<Term, SmtTerm>();
  private readonly names = new Map<Term, ReadonlySet<string>>();
  private readonly translations = new Map<Expression, Map<string, Symbolic>>();
  private readonly repeating: Uint8Array;
  private readonly deciding: boolean[];
  private readonly isSharing: boolean[];
  /** The steps whose conditions are predicates from the start. */
  private readonly fixed: ReadonlySet<number>;
  /** The variable of the facts; that of the rounds follows. */
  private readonly knowledge: number;

  /** @param given The outcomes of the conditions that need no variable to have a value. */
  constructor(
    private readonly typing: Typing,
    private readonly precision: Precision,
    private readonly conditions: readonly Expression[],
    readonly given: readonly SmtTerm[] = [],
  ) {
    const { net } = typing.composition;
    const watched = new Set(conditions.flatMap((condition) => this.readsOf(condition)));
    this.knowledge = net.variables.length;
    const structure = compile(net.skeleton);
    const heads = fixedLoops(typing.composition).map((test) => structure.rules[test].inputs[0].place);
    this.fixed = new Set(heads.flatMap((place) => structure.consumers[place]));
    this.repeating = repeatable(structure);
    this.deciding = net.inscriptions.map(({ writes }) => writes.some((variable) => watched.has(variable)));
    this.isSharing = net.inscriptions.map(({ action, writes }, transition) => {
      const { kind } = action as Action;
      const makes =
        kind === "send" ? typing.composition.duties[transition].carries : kind !== "receive" && writes.length > 0;
      return (
        this.deciding[transition] ||
        precision.sites.has(transition) ||
        this.fixed.has(transition) ||
        (this.repeating[transition] === 1 && !!makes)
      );
    });
    this.initial = [...net.variables.map(() => NIL), this.listOf(given), this.terms.structure("rounds", [])];
  }

  sharing(transition: number): boolean {
    return this.isSharing[transition];
  }

  steps(transition: number, values: Int32Array, received: readonly Term[]): readonly SymbolicStep[] {
    const { composition } = this.typing;
    const { file } = composition.parties[composition.duties[transition].party];
    const step = inFile(file, () => this.effectOf(transition, values, received));
    if (step === undefined) return [];
    const own = [...step.definitions, ...step.facts];
    if (!this.isSharing[transition]) {
      const texts = new Set(own.map(({ text }) => text));
      return own.some((fact) => this.precision.excludes(fact, texts)) ? [] : [step];
    }
    const isStale = (fact: Term): boolean => step.made.some(({ name }) => this.namesIn(fact).has(name));
    const kept = this.terms.argsOf(values[this.knowledge]).filter((fact) => !isStale(fact));
    const tracked = own.filter((fact) => this.fixed.has(transition) || this.precision.tracks(fact));
    const before = kept.map((fact) => this.formulas.get(fact)!);
    if (tracked.some((fact) => outcomeIn(before, fact) === false)) return [];
    let ways = [{ known: [...before, ...tracked], facts: step.facts }];
    const after = values.slice();
    composition.net.inscriptions[transition].writes.forEach((variable, at) => (after[variable] = step.written[at]));
    const { conditions } = this;
    for (const condition of this.deciding[transition] ? conditions : []) {
      const claim = this.claimOf(condition, after);
      ways = ways.flatMap(({ known, facts }) =>
        outcomeIn(known, claim) !== undefined
          ? [{ known, facts }]
          : [claim, smt.not(claim)].map((fact) => ({ known: [...known, fact], facts: [...facts, fact] })),
      );
    }
    const rounds = this.terms.argsOf(values[this.knowledge + 1]);
    const counts = step.made.length > 0 && this.repeating[transition] && !isReused(step.made[0]);
    const counted = counts ? [...rounds, this.terms.constant(transition)].sort((a, b) => a - b) : rounds;
    return ways.flatMap(({ known, facts }) => {
      const texts = new Set(known.map(({ text }) => text));
      if (known.slice(kept.length).some((fact) => this.precision.excludes(fact, texts))) return [];
      return {
        ...step,
        facts,
        written: [...step.written, this.listOf(known), this.terms.structure("rounds", counted)],
      };
    });
  }

  atom(condition: Expression): DataAtom {
    return {
      reads: this.readsOf(condition),
      valueIn: (values) => {
        const known = this.terms.argsOf(values[this.knowledge]).map((fact) => this.formulas.get(fact)!);
        return outcomeIn(known, this.claimOf(condition, values));
      },
    };
  }

  show(value: Term): string | undefined {
    const formula = this.formulas.get(value);
    if (formula === undefined) return this.terms.show(value);
    if ([...smt.unknownsOf(formula).values()].some(isReused)) return undefined;
    if (this.example === undefined) return showExpression(fromSmt(formula, shownName));
    const plain = this.example.plain(formula);
    return Array.isArray(plain) ? `{${plain.join(", ")}}` : plain === "" ? '""' : String(plain);
  }

  /** The unknowns that the variables and the queues hold, by name. */
  heldIn(values: Int32Array): Set<string> {
    const holders = [...values].filter((_, variable) => variable !== this.knowledge);
    return new Set(holders.flatMap((value) => [...this.namesIn(value)]));
  }

  private effectOf(transition: number, values: Int32Array, received: readonly Term[]): SymbolicStep | undefined {
    const { typing } = this;
    const { net, program } = typing.composition;
    const { reads, writes } = net.inscriptions[transition];
    const action = net.inscriptions[transition].action as Action;
    const [made, definitions]: [Unknown[], SmtTerm[]] = [[], []];
    const valueOf = (expression: Expression, sort?: Sort): Symbolic =>
      this.translated(expression, values, transition, sort);
    const make = (shown: string, role: Role, slot: number, sort: Sort, args?: readonly SmtTerm[]): Unknown => {
      const nameIn = (round: number | string): string => madeName(shown, role, `${transition}.${slot}`, round);
      made.push(smt.unknown(this.freeName(transition, values, nameIn), sort, args));
      return made.at(-1)!;
    };
    const stored = (value: Symbolic, slot: number): Term => {
      if (value === null) return NIL;
      if (!this.isTooLarge(value, transition, slot)) return this.termOf(value);
      const name = make(net.variables[writes[slot]]?.name ?? "value", "value", slot, value.sort);
      definitions.push(smt.operation("=", smt.BOOL, [name, value]));
      return this.termOf(name);
    };
    const done = (written: readonly Term[], fact = smt.TRUE, sent?: readonly Term[]): SymbolicStep | undefined =>
      fact === smt.FALSE
        ? undefined
        : { written, sent, facts: fact === smt.TRUE ? [] : [fact], guessed: fact !== smt.TRUE, definitions, made };
    switch (action.kind) {
      case "start":
        return done(writes.map((at) => this.termOf(smt.unknown(inputName(net.variables[at].name), typing.sortOf(at)))));
      case "assign":
        return done(
          assignedValues(action).map((value, slot) => {
            const isEmpty = value.kind === "set" && value.items.length === 0;
            return stored(valueOf(value, isEmpty ? typing.sortOf(writes[slot]) : undefined), slot);
          }),
        );
      case "send":
        return done(
          [],
          smt.TRUE,
          action.args.map((arg, slot) => stored(valueOf(arg), slot)),
        );
      case "receive":
        return done(received.slice(0, writes.length));
      case "invoke": {
        const { service } = action;
        typing.refuseArity(service, action.args.length, net.skeleton.transitions[transition].origin);
        const args = action.args.map((arg, at) => {
          const sort = typing.parameterOf(service, at);
          return valueOf(arg, sort) ?? smt.unknown("null", sort);
        });
        const isFunction = program.services.some(({ name, deterministic }) => deterministic && name === service);
        const outputs = writes.map((_, slot) => {
          const name = outputName(service, slot, writes.length);
          const sort = typing.resultOf(name);
          return stored(isFunction ? smt.unknown(name, sort, args) : make(name, "answer", slot, sort, args), slot);
        });
        return done(outputs);
      }
      case "branch":
      case "guard": {
        const claim = valueOf(action.condition, smt.BOOL) ?? smt.FALSE;
        return done(action.kind === "guard" ? [TRUE] : [], action.outcome ? claim : smt.not(claim));
      }
      case "next":
      case "exhausted": {
        const left = this.formulaOf(values[reads[0]]);
        if (left?.sort.kind !== "set") return action.kind === "next" ? undefined : done([]);
        const { element } = left.sort;
        if (action.kind === "exhausted") return done([], smt.equal(left, smt.setOf(element, [])));
        const item = make(net.variables[writes[1]].name, "input", 1, element);
        // Only the items taken ever get a name, so it stays known that each comes from the whole set.
        const [whole, taken] = smt.isOperation(left, "setminus") ? left.args : [left, smt.setOf(element, [])];
        const more = this.formulaOf(stored(smt.operation("store", left.sort, [taken, item, smt.TRUE]), 0))!;
        return done([this.termOf(smt.difference(whole, more)), this.termOf(item)], smt.member(item, left));
      }
      default:
        return done([]);
    }
  }

  /** A new name in each of a loop's first rounds; after those, one that nothing holds any more. */
  private freeName(transition: number, values: Int32Array, nameIn: (round: number | string) => string): string {
    if (!this.repeating[transition]) return nameIn(0);
    const own = this.terms.constant(transition);
    const round = this.terms.argsOf(values[this.knowledge + 1]).filter((counted) => counted === own).length;
    if (round < this.precision.depth) return nameIn(round);
    const held = this.heldIn(values);
    for (let spare = 0; ; spare++) if (!held.has(nameIn(`r${spare}`))) return nameIn(`r${spare}`);
  }

  private isTooLarge(value: SmtTerm, transition: number, slot: number): boolean {
    if (value.text.length > LONGEST_TERM && value.kind !== "literal") return true;
    if (!this.repeating[transition]) return false;
    if (value.kind === "literal") return !this.precision.keeps(`${transition}.${slot}`, value);
    const exceeds = (term: SmtTerm, levels: number): boolean =>
      levels < 0 || term.args.some((arg) => exceeds(arg, levels - 1));
    return exceeds(value, 1 + this.precision.depth);
  }

  private claimOf(condition: Expression, values: Int32Array): SmtTerm {
    return this.translated(condition, values, undefined, smt.BOOL) ?? smt.FALSE;
  }

  private readsOf(expression: Expression, transition?: number): number[] {
    return freeVariables(expression).flatMap(({ name }) => this.typing.variableOf(name, transition) ?? []);
  }

  private translated(expression: Expression, values: Int32Array, transition?: number, sort?: Sort): Symbolic {
    const key = String(this.readsOf(expression, transition).map((variable) => values[variable]));
    const known = cached(this.translations, expression, () => new Map<string, Symbolic>());
    return cached(known, key, () =>
      this.typing.translate(expression, (at) => this.formulaOf(values[at]), transition, sort),
    );
  }

  private termOf(formula: SmtTerm): Term {
    if (formula.kind === "literal") {
      const plain = formula.value instanceof Rational ? formula.value.toJSON() : formula.value;
      if (typeof plain !== "string" || formula.sort.kind === "String") return this.terms.constant(plain);
    }
    const term = this.terms.symbol(formula.text);
    this.formulas.set(term, formula);
    return term;
  }

  private formulaOf(term: Term): Symbolic {
    const value = this.terms.valueOf(term);
    if (value === undefined) return this.formulas.get(term)!;
    return value === null ? null : typeof value === "number" ? smt.numeral(value) : smt.literal(value);
  }

  private listOf(facts: readonly SmtTerm[]): Term {
    const terms = new Set(facts.map((fact) => this.termOf(fact)));
    return this.terms.structure(
      "known",
      [...terms].sort((a, b) => a - b),
    );
  }

  private namesIn(term: Term): ReadonlySet<string> {
    return cached(this.names, term, () => {
      const formula = this.formulas.get(term);
      if (formula) return new Set([...smt.unknownsOf(formula).values()].map(({ name }) => name));
      return new Set(this.terms.argsOf(term).flatMap((part) => [...this.namesIn(part)]));
    });
  }
}

function outcomeIn(known: readonly SmtTerm[], claim: SmtTerm): boolean | undefined {
  if (claim.kind === "literal") return claim === smt.TRUE;
  const opposite = smt.not(claim).text;
  const fact = known.find(({ text }) => text === claim.text || text === opposite);
  return fact && fact.text === claim.text;
}
