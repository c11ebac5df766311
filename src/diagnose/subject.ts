import { cached } from "../core/arrays.js";
import type { Budget } from "../core/budget.js";
import { InputError } from "../core/errors.js";
import type { Origin } from "../core/origin.js";
import type { Term, Terms } from "../logic/term.js";
import { BLOCKED, type Semantics } from "../net/coloured/coloured-net.js";
import { ColouredSystem } from "../net/coloured/coloured-system.js";
import { ColouredDependencies } from "../net/coloured/dependencies.js";
import { completionOf, isFinal, type Completion } from "../net/workflow.js";
import { E, type Action, type ProcessNet } from "../process/action.js";
import { compileExpression, type Evaluator } from "../process/evaluate.js";
import { showExpression, type Expression } from "../process/expression.js";
import { assignedValues } from "../process/tree.js";
import { StubbornSets } from "../search/stubborn-sets.js";
import { controlFlowOf, type ControlFlow } from "./control-flow.js";

/** The activity that gives a process its inputs. */
export const START = "START";

export interface Traits {
  readonly trusted?: boolean;
  readonly deterministic?: boolean;
  /** It writes nothing, and fails if it is logged with the output false. */
  readonly checks?: boolean;
}

/** A correct execution that is known beforehand. Decisions and guards have one Boolean output. */
export interface Fact {
  readonly name: string;
  readonly inputs: (terms: Terms) => Term[];
  readonly outputs: (terms: Terms) => Term[];
  readonly line?: number;
}

/** What is known of a process beside its net: Pre and Re in Mayer, Friedrich and Stumptner. */
export interface Knowledge {
  /** A service that is not listed may be at fault, and may answer differently each time. */
  readonly services?: ReadonlyMap<string, Traits>;
  readonly facts?: readonly Fact[];
  /** Other names by which a log may know an operation; null for an activity that diagnosis passes over. */
  readonly aliases?: ReadonlyMap<string, string | null>;
  /** The conditions only permit branches, so the same values may go both ways. */
  readonly choicesMayVary?: boolean;
}

/** What a log calls an activity. It may occur at several steps. */
export interface Operation {
  readonly name: string;
  /** An input comes from outside. A name that is a condition anywhere is a decision or a guard everywhere. */
  kind: "input" | "service" | "decision" | "guard";
  readonly traits: Traits;
  readonly transitions: number[];
}

/** A transition, compiled for diagnosis. */
export interface Step {
  readonly kind: "call" | "branch" | "guard" | "assign" | "route";
  readonly origin: Origin;
  readonly operation?: Operation;
  /** The inputs of a call or a condition, or the values assigned. */
  readonly args: readonly Evaluator[];
  /** Per argument that is a plain variable, that variable. */
  readonly argVariables: readonly (number | undefined)[];
  readonly outputs: readonly number[];
  readonly condition?: Evaluator;
  /** The condition is a call of the operation. */
  readonly isCall: boolean;
  /** The condition's value with which a branch is taken or a guard passes. */
  readonly outcome: boolean;
}

/** A process made ready to diagnose any number of cases, one at a time. Calls and conditions write `E` last. */
export class Subject {
  readonly steps: readonly Step[];
  readonly operations = new Map<string, Operation>();
  /** The variables that the process itself sets somewhere. */
  readonly assigned: ReadonlySet<number>;
  readonly system: ColouredSystem<Action>;
  readonly completion: Completion;
  private readonly variables: Map<string, number>;
  private readonly lazy: {
    dependencies?: ColouredDependencies;
    stubborn?: StubbornSets;
    flow?: ControlFlow;
    eager?: Uint8Array;
    used?: Set<number>;
  } = {};

  constructor(
    net: ProcessNet,
    readonly knowledge: Knowledge = {},
    budget?: Budget,
  ) {
    this.variables = new Map(net.variables.map(({ name }, variable) => [name, variable]));
    this.steps = net.inscriptions.map((_, transition) => {
      if (transition % 256 === 0) budget?.check();
      return this.compile(net, transition);
    });
    this.assigned = new Set(this.steps.flatMap(({ kind, outputs }) => (kind === "assign" ? outputs : [])));
    const inscriptions = net.inscriptions.map(({ action, reads }, transition) => {
      const { operation, outputs } = this.steps[transition];
      return { action, reads, writes: operation === undefined ? outputs : [...outputs, E] };
    });
    this.system = new ColouredSystem({ ...net, inscriptions }, { initial: [], bindings: () => BLOCKED });
    this.completion = completionOf(this.system.control.structure);
  }

  get dependencies(): ColouredDependencies {
    return (this.lazy.dependencies ??= new ColouredDependencies(this.system));
  }

  get stubborn(): StubbornSets {
    return (this.lazy.stubborn ??= new StubbornSets(this.dependencies, []));
  }

  get flow(): ControlFlow {
    return (this.lazy.flow ??= controlFlowOf(this.system, this.steps));
  }

  /** The variables whose values can reach a call or a condition. */
  get used(): ReadonlySet<number> {
    if (this.lazy.used !== undefined) return this.lazy.used;
    const used = (this.lazy.used = new Set<number>());
    const sources = new Map<number, (readonly number[])[]>();
    this.steps.forEach(({ operation, outputs }, transition) => {
      const { reads } = this.system.net.inscriptions[transition];
      if (operation !== undefined) for (const variable of reads) used.add(variable);
      else for (const output of outputs) cached(sources, output, () => []).push(reads);
    });
    for (const variable of used) for (const source of sources.get(variable)?.flat() ?? []) used.add(source);
    return used;
  }

  /**
   * Makes the system ready for a new search, and gives up the states of earlier ones.
   * @param isEager Whether the search needs only one order of independent steps.
   */
  interpret(semantics: Semantics, isEager = false): void {
    const { system } = this;
    system.semantics = semantics;
    system.valuation.forget();
    system.eager = isEager && !this.flow.hasLoops ? (this.lazy.eager ??= system.privatePlaces()) : undefined;
  }

  /** Whether the system's current state is a proper end. */
  isComplete(): boolean {
    const { completion } = this;
    const { marking, marked, markedCount } = this.system.control;
    // One token rules out most states, without a look at every place.
    if (completion.by === "marking" && markedCount > 0 && !completion.markings.some((final) => final[marked[0]] > 0))
      return false;
    return isFinal(completion, marking);
  }

  variableName(variable: number): string {
    return this.system.net.variables[variable].name;
  }

  private compile(net: ProcessNet, transition: number): Step {
    const { action, reads, writes } = net.inscriptions[transition];
    const { origin } = net.skeleton.transitions[transition];
    const variableOf = (name: string): number => this.variables.get(name)!;
    const step = (kind: Step["kind"], args: readonly Expression[], operation?: Operation): Step => ({
      kind,
      origin,
      operation,
      args: args.map((arg) => compileExpression(arg, variableOf)),
      argVariables: args.map((arg) => (arg.kind === "variable" ? variableOf(arg.name) : undefined)),
      outputs: kind === "call" || kind === "assign" ? writes : [],
      condition: "condition" in action ? compileExpression(action.condition, variableOf) : undefined,
      isCall: "condition" in action && action.condition.kind === "call",
      outcome: "outcome" in action && action.outcome,
    });
    switch (action.kind) {
      case "start":
        return step("call", [], this.operation(START, "input", transition));
      case "receive":
        return step("call", [], this.operation(action.message, "input", transition));
      case "invoke":
        return step("call", action.args, this.operation(action.service, "service", transition));
      case "assign":
        return step("assign", assignedValues(action));
      case "branch":
      case "guard": {
        const { condition } = action;
        const kind = action.kind === "guard" ? "guard" : "decision";
        if (condition.kind === "call") {
          return step(action.kind, condition.args, this.operation(condition.name, kind, transition));
        }
        const name = condition.kind === "literal" ? (origin.name ?? origin.id) : showExpression(condition);
        const args = reads.map((variable) => ({ kind: "variable", name: net.variables[variable].name }) as const);
        return step(action.kind, args, this.operation(name, kind, transition));
      }
      case "next":
      case "exhausted":
        throw new InputError('Diagnosis does not support "foreach".', { line: origin.line, column: origin.column });
      default:
        return step("route", []);
    }
  }

  private operation(name: string, kind: Operation["kind"], transition: number): Operation {
    const traits = this.knowledge.services?.get(name) ?? {};
    const operation = cached(this.operations, name, () => ({ name, kind, traits, transitions: [] }));
    if (kind === "guard" || operation.kind === "service") operation.kind = kind;
    operation.transitions.push(transition);
    return operation;
  }
}

export function isCondition({ kind }: Operation): boolean {
  return kind === "decision" || kind === "guard";
}

export function canBeAtFault({ kind, traits }: Operation): boolean {
  return kind === "service" && !traits.trusted;
}
