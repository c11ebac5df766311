import { FALSE, NIL, TRUE, type Term, type Terms } from "../logic/term.js";
import { BLOCKED, PASSES, type Binding, type Semantics } from "../net/coloured/coloured-net.js";
import { E } from "../process/action.js";
import { evaluateAll } from "../process/evaluate.js";
import type { Observation, Observations } from "./observations.js";
import type { Step, Subject } from "./subject.js";

const GOES_ON: readonly Binding[] = [[TRUE]];
const FAILS: readonly Binding[] = [[NIL]];
const MAY_FAIL: readonly Binding[] = [[NIL], [TRUE]];

/** Answers a condition that nothing was observed for. It must give the same answer to the same term. */
export type Chooser = (atom: Term, preferred: boolean) => boolean;

/** What a step's outcome rests on. */
export interface Ground {
  readonly observation?: Observation;
  /** A condition whose answer was chosen. */
  readonly chosen?: Term;
}

/**
 * The semantics of one possible process behaviour. A service yields each observed answer to its inputs that is not
 * removed; with none, it yields the symbolic value `SERVICE(inputs)`. A failure sets `E` to nil.
 */
export class Behaviour implements Semantics {
  readonly initial: Int32Array;
  private readonly hasLoops: boolean;

  constructor(
    private readonly subject: Subject,
    private readonly terms: Terms,
    private readonly observations: Observations,
    /** The indices of the observations that count as faulty. */
    private readonly removed: ReadonlySet<number>,
    private readonly choose: Chooser,
  ) {
    this.initial = new Int32Array(subject.system.values.length);
    this.initial[E] = TRUE;
    this.hasLoops = subject.flow.hasLoops;
  }

  bindings(transition: number, values: Int32Array): readonly Binding[] {
    const step = this.subject.steps[transition];
    switch (step.kind) {
      case "route":
        return PASSES;
      case "assign":
        return [evaluateAll(step.args, values, this.terms)];
      case "call":
        return this.callBindings(step, evaluateAll(step.args, values, this.terms));
      default:
        return this.conditionBindings(transition, step, step.condition!(values, this.terms));
    }
  }

  groundOf(transition: number, binding: number, values: Int32Array): Ground {
    const step = this.subject.steps[transition];
    if (step.operation === undefined) return {};
    const call = this.callOf(step, values);
    if (step.kind === "call") return { observation: this.kept(call)[binding] };
    const answers = this.observations.of(call);
    if (answers === undefined) return call === TRUE || call === FALSE ? {} : { chosen: call };
    const answer = step.outcome === (step.kind === "branch") ? TRUE : FALSE;
    return { observation: answers.find(({ outputs }) => outputs[0] === answer) ?? answers[0] };
  }

  /**
   * The unknown of whether a call has correct answers beyond those observed. A loop may need one to end, as when a
   * poll was only seen to say "pending". Undefined if the call cannot have more.
   */
  furtherAnswers(transition: number, values: Int32Array): Term | undefined {
    const step = this.subject.steps[transition];
    if (step.kind !== "call" || !this.mayVary(step)) return undefined;
    const call = this.callOf(step, values);
    return this.kept(call).length === 0 ? undefined : this.terms.application("(has further answers)", [call]);
  }

  private callOf(step: Step, values: Int32Array): Term {
    const { terms } = this;
    return (
      step.condition?.(values, terms) ?? terms.application(step.operation!.name, evaluateAll(step.args, values, terms))
    );
  }

  private kept(call: Term): readonly Observation[] {
    const answers = this.observations.of(call);
    if (answers === undefined) return [];
    if (answers.length === 1) return this.removed.has(answers[0].index) ? [] : answers;
    return answers.filter(({ index }) => !this.removed.has(index));
  }

  private mayVary({ operation, outputs }: Step): boolean {
    return this.hasLoops && operation!.kind === "service" && !operation!.traits.deterministic && outputs.length > 0;
  }

  private callBindings(step: Step, inputs: readonly Term[]): Binding[] {
    const call = this.terms.application(step.operation!.name, inputs);
    const bindings: Binding[] = [];
    for (const { outputs, raised } of this.kept(call)) bindings.push(this.binding(step, call, inputs, outputs, raised));
    const isOpen =
      bindings.length === 0 ||
      (this.mayVary(step) && this.choose(this.terms.application("(has further answers)", [call]), false));
    if (isOpen) bindings.push(this.binding(step, call, inputs, [], false));
    return bindings;
  }

  private binding(step: Step, call: Term, inputs: readonly Term[], known: readonly Term[], raised: boolean): Binding {
    const count = step.outputs.length;
    const binding: Term[] = [];
    for (let index = 0; index < count; index++) {
      if (index < known.length) binding.push(known[index]);
      else binding.push(count === 1 ? call : this.terms.application(`${step.operation!.name}.${index + 1}`, inputs));
    }
    binding.push(raised ? NIL : TRUE);
    return binding;
  }

  private conditionBindings(transition: number, { kind, outcome }: Step, atom: Term): readonly Binding[] {
    const otherwise = kind === "guard" ? FAILS : BLOCKED;
    if (atom === TRUE || atom === FALSE) return (atom === TRUE) === outcome ? GOES_ON : otherwise;
    const answers = this.observations.of(atom);
    if (answers === undefined) {
      const preferred = kind === "guard" || this.subject.flow.shortest[transition] ? outcome : !outcome;
      return this.choose(atom, preferred) === outcome ? GOES_ON : otherwise;
    }
    const wanted = outcome ? TRUE : FALSE;
    if (answers.length === 1) return answers[0].raised ? FAILS : answers[0].outputs[0] === wanted ? GOES_ON : otherwise;
    return kind === "guard" || answers.some(({ raised }) => raised) ? MAY_FAIL : GOES_ON;
  }
}
