import { FALSE, NIL, Terms, TRUE, type Term } from "../logic/term.js";
import type { Action } from "../process/action.js";
import { compileExpression, evaluateAll } from "../process/evaluate.js";
import { freeVariables, type Expression } from "../process/expression.js";
import type { Composition } from "./composition.js";
import type { DataAtom, DataStep, Meaning } from "./meaning.js";

/** A variable or payload that has had this many values is unknown from then on, so that counting loops end. */
const MOST_VALUES = 2000;
const NEVER: readonly DataStep[] = [];
const PASSING: readonly DataStep[] = [{ written: [] }];
const GUESSING: readonly DataStep[] = [{ written: [], guessed: true }];

type Rule = (values: Int32Array, received: readonly Term[]) => readonly DataStep[];

/**
 * Works out what follows from constants. Inputs and the answers of services are unknown, and a condition on them
 * may go either way. In languages other than `.proc` every condition is a free choice.
 */
export class KnownValues implements Meaning {
  readonly terms = new Terms();
  readonly initial: Term[];
  private readonly unknown = this.terms.symbol("?");
  private readonly rules: Rule[];

  constructor(private readonly composition: Composition) {
    const { net, language } = composition;
    this.initial = net.variables.map(() => NIL);
    this.rules = net.inscriptions.map(({ action, writes }, transition) => {
      if (language === "proc") return this.ruleOf(action as Action, transition);
      const steps = [{ written: writes.map(() => NIL) }];
      return () => steps;
    });
  }

  steps(transition: number, values: Int32Array, received: readonly Term[]): readonly DataStep[] {
    return this.rules[transition](values, received);
  }

  atom(condition: Expression): DataAtom {
    const variableOf = (name: string): number => this.composition.net.variables.findIndex((each) => each.name === name);
    const evaluate = this.compiled(condition, variableOf);
    return {
      reads: freeVariables(condition).map(({ name }) => variableOf(name)),
      valueIn: (values) => {
        const value = evaluate(values);
        return this.terms.isConcrete(value) ? value === TRUE : undefined;
      },
    };
  }

  show(value: Term): string | undefined {
    return this.terms.isConcrete(value) ? this.terms.show(value) : undefined;
  }

  /** Each read of an unknown value gives a symbol of its own, lest two of them seem equal. */
  private compiled(expression: Expression, variableOf: (name: string) => number): (values: Int32Array) => Term {
    const { terms, unknown } = this;
    const read: number[] = [];
    const evaluators = [compileExpression(expression, (name) => read.push(variableOf(name)) - 1)];
    const symbols = read.map((variable) => terms.symbol(`?${variable}`));
    return (values) => {
      const operands = read.map((variable, index) =>
        values[variable] === unknown ? symbols[index] : values[variable],
      );
      const [value] = evaluateAll(evaluators, operands, terms);
      return terms.isConcrete(value) ? value : unknown;
    };
  }

  private ruleOf(action: Action, transition: number): Rule {
    const { terms, unknown } = this;
    const { net, parties, duties } = this.composition;
    const { reads, writes } = net.inscriptions[transition];
    const compile = (expression: Expression): ((values: Int32Array) => Term) =>
      this.compiled(expression, (name) => parties[duties[transition].party].variables.get(name)!);
    const seen = new Set<Term>();
    const widened = (value: Term): Term => {
      if (seen.size < MOST_VALUES) seen.add(value);
      return seen.has(value) ? value : unknown;
    };
    switch (action.kind) {
      case "assign": {
        const evaluate = compile(action.value);
        return (values) => {
          const value = widened(evaluate(values));
          return [
            { written: writes.length === 1 ? [value] : writes.map((_, at) => terms.argsOf(value)[at] ?? unknown) },
          ];
        };
      }
      case "send": {
        const args = action.args.map(compile);
        return args.length === 0 ? () => PASSING : (values) => [{ written: [], sent: args.map((arg) => arg(values)) }];
      }
      case "receive":
        return writes.length === 0 ? () => PASSING : (_, received) => [{ written: received.slice(0, writes.length) }];
      case "branch":
      case "guard": {
        const evaluate = compile(action.condition);
        return (values) => {
          const value = evaluate(values);
          if (value !== unknown && (value !== FALSE && value !== NIL) !== action.outcome) return NEVER;
          return action.kind === "guard"
            ? [{ written: [TRUE], guessed: value === unknown }]
            : value === unknown
              ? GUESSING
              : PASSING;
        };
      }
      case "next":
        return (values) => {
          if (values[reads[0]] === unknown) return [{ written: [unknown, unknown], guessed: true }];
          const items = terms.argsOf(values[reads[0]]);
          return items.map((item, at) => ({ written: [terms.structure("set", items.toSpliced(at, 1)), item] }));
        };
      case "exhausted":
        return (values) =>
          values[reads[0]] === unknown ? GUESSING : terms.argsOf(values[reads[0]]).length === 0 ? PASSING : NEVER;
      default: {
        const steps = [{ written: writes.map(() => unknown) }];
        return () => steps;
      }
    }
  }
}
