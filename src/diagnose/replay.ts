import { indicesWhere } from "../core/arrays.js";
import { OutOfBudget, type Budget } from "../core/budget.js";
import type { Dependencies } from "../core/transition-system.js";
import { FALSE, NIL, TRUE, type Term, type Terms } from "../logic/term.js";
import { BLOCKED, PASSES, type Binding, type Semantics } from "../net/coloured/coloured-net.js";
import { isEnabled } from "../net/structure.js";
import { E } from "../process/action.js";
import { termOf } from "../process/evaluate.js";
import { Exploration, type SearchPlan } from "../search/exploration.js";
import { StubbornSets } from "../search/stubborn-sets.js";
import type { MatchedCase, MatchedEvent, Matcher } from "./matching.js";
import { isCondition, type Operation, type Step, type Subject } from "./subject.js";

/** The states that fitting a case may take, beside so many for each event. */
const MOST_STATES = 2_000_000;
const STATES_AN_EVENT = 100;

/** How a run whose events all pass must go on: to its end, or to an unlogged guard that must fail, or may. */
export type Ending = "complete" | "false-guard-fails" | "any-guard-fails";

/** Per subject, the stubborn sets of its replays. They read the replay that is the system's semantics. */
const reductions = new WeakMap<Subject, StubbornSets>();

/**
 * The semantics in which a net follows a case up to its first failure. `E` counts the events passed, and is their
 * complement (`~count`) once the run has failed. A service must take the next event. Inputs, decisions and guards
 * take it or fire unlogged, and are then inferred. An output that is not logged is a symbol.
 */
export class Replay implements Semantics {
  readonly initial: Int32Array;
  /** The values of symbols that later events have given away. */
  readonly learnt = new Map<Term, Term>();
  /** The answers of conditions whose inputs the log states. */
  readonly answers = new Map<Term, boolean>();
  /** The most events that a search has passed. */
  furthest = 0;

  private readonly events: readonly MatchedEvent[];
  private logged: Set<Operation> | undefined;

  constructor(
    readonly subject: Subject,
    readonly matcher: Matcher,
    readonly trace: MatchedCase,
    readonly terms: Terms,
    private readonly budget: Budget,
    private readonly ending: Ending = "complete",
  ) {
    this.events = trace.events;
    this.initial = new Int32Array(subject.system.values.length);
    for (const { event, operation, answer } of this.events) {
      if (answer === undefined || event.in === undefined) continue;
      const inputs = event.in.map((value) => termOf(value, terms));
      this.note(terms.application(operation.name, inputs), answer);
    }
    for (const { name, inputs, outputs } of subject.knowledge.facts ?? []) {
      const operation = subject.operations.get(name);
      if (operation && isCondition(operation))
        this.note(terms.application(name, inputs(terms)), outputs(terms)[0] === TRUE);
    }
  }

  /** A replay of other events, with what this one has learnt. */
  of(events: readonly MatchedEvent[], ending?: Ending): Replay {
    const other = new Replay(this.subject, this.matcher, { ...this.trace, events }, this.terms, this.budget, ending);
    for (const [symbol, value] of this.learnt) other.learnt.set(symbol, value);
    return other;
  }

  /** Whether the system's current state ends a run that fits. */
  isGoal(): boolean {
    const position = this.subject.system.values[E];
    if (position < 0) return true;
    return position === this.events.length && this.ending === "complete" && this.subject.isComplete();
  }

  /** A search that stops at the first fitting run, or with `keep: "graph"` lists the ends of all in `goals`. */
  async search(keep: "paths" | "graph"): Promise<{ search: Exploration; goals: number[] }> {
    const { system } = this.subject;
    const goals: number[] = [];
    const search = this.explore({
      keep,
      visit: (state) => {
        if (system.values[E] > this.furthest) this.furthest = system.values[E];
        if (!this.isGoal()) return "expand";
        goals.push(state);
        return keep === "paths" ? "stop" : "skip";
      },
    });
    const outcome = await search.run(MOST_STATES + STATES_AN_EVENT * this.events.length);
    if (outcome !== "paused") return { search, goals };
    throw new OutOfBudget("bound", "The process has too many ways to go on unlogged to tell whether the case fits.");
  }

  /** A search that fires only what the next event needs, unless the plan selects otherwise. */
  explore(plan: Omit<SearchPlan, "budget">): Exploration {
    const { system } = this.subject;
    this.subject.interpret(this);
    return new Exploration(system, { budget: this.budget, select: this.select, ...plan });
  }

  readonly select = (enabled: Int32Array, count: number): number => {
    if (count === 1) return 1;
    const next = this.events[this.subject.system.values[E]];
    return this.reduction.containing(enabled, count, next ? this.takersOf(next) : this.neededToEnd());
  };

  get reduction(): StubbornSets {
    const { subject } = this;
    let reduction = reductions.get(subject);
    if (reduction === undefined) reductions.set(subject, (reduction = new StubbornSets(dependenciesOf(subject), [])));
    return reduction;
  }

  /** Whether the transition is a service that must wait for a later event. */
  waits(transition: number): boolean {
    const { kind, operation } = this.subject.steps[transition];
    if (kind !== "call" || operation!.kind === "input") return false;
    return this.events[this.subject.system.values[E]]?.operation !== operation;
  }

  bindings(transition: number, values: Int32Array): readonly Binding[] {
    const step = this.subject.steps[transition];
    if (step.kind === "route") return PASSES;
    if (step.kind === "assign") {
      // Values that nothing uses would tell apart all the ways in which unlogged decisions may have gone.
      const { used } = this.subject;
      return [step.args.map((arg, index) => (used.has(step.outputs[index]) ? arg(values, this.terms) : NIL))];
    }
    const position = values[E];
    if (position < 0) return BLOCKED;
    const next: MatchedEvent | undefined = this.events[position];
    const takes = next?.operation === step.operation && this.misfit(next, step, values) === undefined;
    if (step.kind !== "call") return this.conditionBindings(step, values, takes ? next : undefined);
    if (takes) return [[...this.outputs(next, step), next.raised ? ~(position + 1) : position + 1]];
    if (step.operation!.kind !== "input") return BLOCKED;
    this.logged ??= new Set(this.events.map(({ operation }) => operation));
    if (this.logged.has(step.operation!)) return BLOCKED;
    return [[...step.outputs.map((variable) => this.unloggedInput(variable)), position]];
  }

  /** The index of an input for which the event and the process have different values; -1 if the counts differ. */
  misfit({ event }: MatchedEvent, step: Step, values: Int32Array): number | undefined {
    if (!this.matcher.fitsCounts(event, step)) return -1;
    for (let index = 0; index < step.args.length; index++) {
      const logged = this.matcher.input(event, step, index);
      if (logged === undefined) continue;
      const value = step.args[index](values, this.terms);
      if (value !== NIL && this.terms.isConcrete(value) && value !== termOf(logged, this.terms)) return index;
    }
    return undefined;
  }

  outputs({ event, answer }: MatchedEvent, step: Step): Term[] {
    return step.outputs.map((variable, index) => {
      const value = answer ?? this.matcher.output(event, step, index);
      if (value !== undefined) return termOf(value, this.terms);
      return this.unknown(`${this.subject.variableName(variable)} of ${event.id}`);
    });
  }

  private conditionBindings(step: Step, values: Int32Array, next?: MatchedEvent): readonly Binding[] {
    const position = values[E];
    const atom = step.condition!(values, this.terms);
    const computed = atom === TRUE || atom === FALSE ? atom === TRUE : undefined;
    const known = computed ?? this.answers.get(atom);
    const bindings: Binding[] = [];
    if (next !== undefined) {
      const fails = step.kind === "guard" && (next.raised || computed === !step.outcome);
      const answer = next.answer ?? (fails ? !step.outcome : step.outcome);
      if (step.kind === "branch" && next.raised) bindings.push([~(position + 1)]);
      else if (answer === (computed ?? answer) && (answer === step.outcome || step.kind === "guard")) {
        bindings.push([answer === step.outcome ? position + 1 : ~(position + 1)]);
      }
    }
    if (known !== !step.outcome) bindings.push([position]);
    if (step.kind === "guard" && position === this.events.length && this.ending !== "complete") {
      if (known === !step.outcome || (known === undefined && this.ending === "any-guard-fails"))
        bindings.push([~position]);
    }
    return bindings;
  }

  /** An input comes from the case's attributes, or from the first event that has it before anything may write it. */
  private unloggedInput(variable: number): Term {
    const { matcher, subject } = this;
    let value = matcher.attribute(this.trace.attributes, variable);
    const searched = subject.assigned.has(variable) ? 0 : this.events.length;
    for (let index = 0; value === undefined && index < searched; index++) {
      const { event, operation } = this.events[index];
      if (operation.transitions.some((transition) => subject.steps[transition].outputs.includes(variable))) break;
      value = matcher.attribute(event.attributes, variable, operation);
    }
    return value === undefined ? this.unknown(subject.variableName(variable)) : termOf(value, this.terms);
  }

  private unknown(name: string): Term {
    const symbol = this.terms.symbol(`‹${name}›`);
    return this.learnt.get(symbol) ?? symbol;
  }

  private note(atom: Term, answer: boolean): void {
    if (!this.answers.has(atom)) this.answers.set(atom, answer);
  }

  /** The steps that may yet take the event. One that is due with other inputs will not, unless these can change. */
  private takersOf(event: MatchedEvent): readonly number[] {
    const { transitions } = event.operation;
    if (transitions.length <= 2 || this.subject.flow.hasLoops) return transitions;
    const { control, net, values } = this.subject.system;
    return transitions.filter(
      (transition) =>
        net.racing?.has(transition) !== false ||
        !isEnabled(control.structure.rules[transition], control.marking) ||
        this.misfit(event, this.subject.steps[transition], values) === undefined,
    );
  }

  /** Transitions of which one must fire before the run can end as wanted. */
  private neededToEnd(): readonly number[] {
    const { completion, system, steps } = this.subject;
    if (this.ending !== "complete") return indicesWhere(steps, ({ kind }) => kind === "guard");
    const { marking, marked, markedCount, structure } = system.control;
    const places = [...marked.subarray(0, markedCount)];
    const emptiers = (place: number): readonly number[] => this.subject.dependencies.lowering(place);
    const leaving = (spare: number[]): readonly number[] => {
      const isStuck = spare.some((place) => emptiers(place).every((transition) => this.waits(transition)));
      return isStuck ? [] : emptiers(spare[0]);
    };
    if (completion.by === "ends") {
      const spare = places.filter((place) => !completion.ends.has(place));
      return spare.length > 0 ? leaving(spare) : [...steps.keys()];
    }
    return completion.markings.flatMap((final) => {
      const spare = places.filter((place) => marking[place] > final[place]);
      return spare.length > 0
        ? leaving(spare)
        : structure.producers[final.findIndex((tokens, place) => marking[place] < tokens)];
    });
  }
}

/** A service that waits for a later event cannot fire before the next one is taken, whatever else happens. */
function dependenciesOf({ dependencies, system }: Subject): Dependencies {
  const { sets, conflicts, enablers } = dependencies;
  const blockers = (transition: number, into: number[]): number => {
    if (!(system.semantics as Replay).waits(transition)) return dependencies.blockers(transition, into);
    into[0] = 0;
    return 1;
  };
  return { sets, conflicts, enablers, blockers };
}
