import { cached, unique } from "../core/arrays.js";
import { showExpression } from "../process/expression.js";
import { asWritten, showStatement } from "../process/types/typed.js";
import type { PlainValue } from "../solver/smt-model.js";
import type { SmtTerm } from "../solver/smt-term.js";
import { Individual } from "../solver/smt-value.js";
import type { Goal, Obligation } from "./execution.js";
import { nullOf } from "./meaning.js";
import type { Replay } from "./replay.js";
import type { ContractClause, Counterexample } from "./result.js";
import type { Step } from "./unrolling.js";

/** Shows the values of a run. Those of a declared type are numbered in the order in which they are shown. */
export class Narrator {
  private readonly numbers = new Map<string, Map<number, number>>();

  constructor(private readonly run: Replay) {}

  counterexample(failure: Obligation): Counterexample {
    const { run } = this;
    const { process, inputs, questions, questionsBefore, obligations } = run.unrolling;
    const given = Object.fromEntries(process.parameters.map(({ name }, index) => [name, this.plain(inputs[index])]));
    const steps = run.stepsTo(failure).map((step) => ({
      line: step.statement.origin.line!,
      statement: showStatement(step.statement),
      outcome: this.outcome(step),
      values: Object.fromEntries(setBy(step).map((name, index) => [asWritten(name), this.plain(step.values[index])])),
    }));
    const facts = questions
      .slice(0, questionsBefore[obligations.indexOf(failure)])
      .flatMap(({ name, args, answer, isAsked }) => {
        if (name === undefined || name.startsWith("unset ") || !run.holds(isAsked)) return [];
        const list = args.map((arg) => this.text(arg)).join(", ");
        return [`${name[0] === "." ? list + name : `${name}(${list})`} = ${this.text(answer)}`];
      });
    const breaks = clauseOf(failure.goal);
    return { message: `This run breaks ${describeClause(breaks)}`, breaks, inputs: given, facts: unique(facts), steps };
  }

  outcome(step: Step): string {
    const names = setBy(step);
    const values = step.values.map((value) => this.text(value));
    if (names.length > 0) return names.map((name, index) => `${asWritten(name)} = ${values[index]}`).join(", ");
    return step.statement.kind === "foreach" ? `over ${values[0]}` : values.join(", ");
  }

  text(term: SmtTerm): string {
    if (term.sort.kind === "set")
      return `{${unique(this.run.itemsOf(term).map((item) => this.text(item))).join(", ")}}`;
    return term.sort.kind === "String" ? JSON.stringify(this.plain(term)) : String(this.plain(term));
  }

  private plain(term: SmtTerm): PlainValue | null {
    const { run } = this;
    if (term.sort.kind === "set")
      return [...new Map(run.itemsOf(term).map((item) => [this.text(item), this.plain(item)!])).values()];
    const value = run.value(term);
    if (!(value instanceof Individual)) return typeof value === "object" ? value.toJSON() : (value as PlainValue);
    if (run.unrolling.process.usesNull && String(run.value(nullOf(term.sort))) === String(value)) return null;
    const numbers = cached(this.numbers, value.type, () => new Map<number, number>());
    return value.type[0].toLowerCase() + value.type.slice(1) + cached(numbers, value.index, () => numbers.size + 1);
  }
}

/** The variables that the step sets. */
export function setBy({ statement, isRound }: Step): readonly string[] {
  return statement.kind === "foreach" && !isRound ? [] : statement.targets;
}

export function clauseOf({ kind, clause, statement, call }: Goal): ContractClause {
  return { kind, line: statement?.origin.line, clause: asWritten(showExpression(clause)), service: call?.name };
}

export function describeClause({ kind, line, clause, service }: ContractClause): string {
  const owner = service === undefined ? "" : ` of "${service}"`;
  return `the ${kind}${owner}${kind === "postcondition" ? "" : ` on line ${line}`}: ${clause}`;
}
