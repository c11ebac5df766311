import { cached } from "../core/arrays.js";
import { InputError } from "../core/errors.js";
import type { NumberSet } from "../logic/hitting-sets.js";
import { FALSE, TRUE, type Term, type Terms } from "../logic/term.js";
import type { Execution } from "./history.js";
import { canBeAtFault, isCondition, type Operation, type Subject } from "./subject.js";

/** One answer of an operation to one call. All executions that gave it are right or wrong together. */
export interface Observation {
  readonly index: number;
  readonly operation: Operation;
  readonly call: Term;
  readonly outputs: readonly Term[];
  readonly raised: boolean;
  readonly executions: Execution[];
  /** The line of the process that states it, if it is known beforehand. */
  readonly stated?: number;
  /** A diagnosis may contain it. */
  readonly suspect: boolean;
}

/** What a case and the knowledge beforehand show of each operation's behaviour. */
export class Observations {
  readonly all: Observation[] = [];
  /** The pairs, or single suspects, that contradict a service's being deterministic. */
  readonly contradictions: { readonly suspects: NumberSet; readonly pair: readonly [Observation, Observation] }[] = [];
  private readonly byCall = new Map<Term, Observation[]>();
  private readonly byAnswer = new Map<Term, Observation>();
  private readonly byExecution = new Map<Execution, Observation>();

  /** Throws an `InputError` if something trusted and deterministic has two answers. */
  constructor(
    private readonly subject: Subject,
    private readonly terms: Terms,
    executions: readonly Execution[],
  ) {
    for (const { name, inputs, outputs, line = 0 } of subject.knowledge.facts ?? []) {
      const operation = subject.operations.get(name);
      if (operation) this.add(operation, terms.application(name, inputs(terms)), outputs(terms), false, line);
    }
    for (const execution of executions) {
      const { operation, call, outputs, raised } = execution;
      if (call === TRUE || call === FALSE) continue;
      const observation = this.add(operation, call, outputs, raised);
      observation.executions.push(execution);
      this.byExecution.set(execution, observation);
    }
    for (const answers of this.byCall.values()) if (answers.length > 1) this.compare(answers);
  }

  /** The answers seen for a call. */
  of(call: Term): readonly Observation[] | undefined {
    return this.byCall.get(call);
  }

  behind(execution: Execution): Observation | undefined {
    return this.byExecution.get(execution);
  }

  private add(
    operation: Operation,
    call: Term,
    outputs: readonly Term[],
    raised: boolean,
    stated?: number,
  ): Observation {
    const key = this.terms.structure(raised ? "error" : "answer", [call, ...outputs]);
    let observation = this.byAnswer.get(key);
    if (observation !== undefined) return observation;
    const suspect = stated === undefined && canBeAtFault(operation);
    observation = { index: this.all.length, operation, call, outputs, raised, executions: [], stated, suspect };
    this.all.push(observation);
    this.byAnswer.set(key, observation);
    cached(this.byCall, call, () => []).push(observation);
    return observation;
  }

  private compare(answers: readonly Observation[]): void {
    const { operation } = answers[0];
    if (isCondition(operation) ? this.subject.knowledge.choicesMayVary : !operation.traits.deterministic) return;
    answers.forEach((second, index) => {
      for (const first of answers.slice(0, index)) {
        if (!this.differ(first, second)) continue;
        const suspects = [first, second].filter(({ suspect }) => suspect).map((observation) => observation.index);
        if (suspects.length === 0) throw this.twoAnswers(first, second);
        this.contradictions.push({ suspects, pair: [first, second] });
      }
    });
  }

  private differ(first: Observation, second: Observation): boolean {
    const isKnown = (term?: Term): boolean => term !== undefined && this.terms.isConcrete(term);
    if (first.raised !== second.raised) return true;
    return first.outputs.some((one, at) => isKnown(one) && isKnown(second.outputs[at]) && one !== second.outputs[at]);
  }

  private twoAnswers(first: Observation, second: Observation): InputError {
    const { operation, call } = first;
    const tell = ({ outputs, raised, stated, executions: [execution] }: Observation): string => {
      const answer = raised ? "an error" : outputs.map((output) => this.terms.show(output)).join(", ");
      if (stated !== undefined) return `${answer} by line ${stated} of the process`;
      const { event, step } = execution;
      if (event !== undefined) return `${answer} at ${event.id} (line ${event.line})`;
      return `${answer} by the path taken at ${step.origin.line ? `line ${step.origin.line}` : step.origin.id} of the process`;
    };
    const event = second.executions[0]?.event ?? first.executions[0]?.event;
    const what = operation.kind === "service" ? "trusted, deterministic service" : `trusted ${operation.kind}`;
    const message = `The ${what} ${this.terms.show(call)} has two answers: ${tell(first)} and ${tell(second)}.`;
    return new InputError(message, event === undefined ? {} : { line: event.line, element: event.id });
  }
}
