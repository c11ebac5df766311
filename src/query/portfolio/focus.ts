import type { Budget } from "../../core/budget.js";
import { constant, type Condition } from "../../logic/condition.js";
import { toCondition } from "../../net/conditions.js";
import { initialMarking } from "../../net/net.js";
import { satisfies } from "../../net/predicate.js";
import { reduceNet } from "../../net/reductions/reduce.js";
import { compile, type Structure } from "../../net/structure.js";
import { EMPTY } from "../symbolic/forest.js";
import type { MarkingSets, Pausing } from "../symbolic/marking-sets.js";
import type { Answer, Attempt, Method, Tactic } from "./attempt.js";
import { Diagrams } from "./diagrams.js";
import type { Goal, Target } from "./goal.js";
import { guidedSearch } from "./guided-search.js";
import type { Scheduler } from "./scheduler.js";
import { Simplifier } from "./simplify.js";
import { StateEquation } from "./state-equation.js";
import { Walker } from "./walker.js";

const SHARES = { equation: 0.3, walks: 0.3, search: 0.4, diagrams: 0.4 };

/** A goal on a net that was reduced for it alone. */
interface Narrowed {
  readonly structure: Structure;
  readonly target: Target;
  readonly methods: readonly Method[];
  restore(path: readonly number[]): readonly number[];
}

/** Reduces the net for one goal, and then sets every method on it. */
export function focusOn(goal: Goal, structure: Structure, scheduler: Scheduler, needsWitness: boolean): void {
  const job = { key: goal.key, isWanted: () => goal.isOpen() };
  const attack = ({ structure: reduced, target, methods, restore }: Narrowed): void => {
    const onAnswer = (answer: Answer): void =>
      goal.onAnswer({
        value: answer.value,
        methods: [...methods, ...answer.methods],
        path: answer.path && restore(answer.path),
      });
    if (satisfies(reduced, initialMarking(reduced.net), target))
      return onAnswer({ value: true, methods: [], path: [] });
    if (target.op === "constant") return onAnswer({ value: false, methods: [] });
    for (const tactic of tacticsFor(reduced, target, scheduler.lane.index))
      scheduler.add({ ...job, ...tactic, onResult: onAnswer });
    if (reduced.net.places.length === structure.net.places.length) return;
    const diagrams = new Diagrams(reduced, scheduler, { share: SHARES.diagrams, delay: 20, key: goal.key });
    diagrams.use({ isOpen: job.isWanted, onAnswer }, (sets) => byDiagram(sets, target, needsWitness));
  };
  scheduler.add({ ...job, start: (budget) => narrow(structure, goal.target, budget), onResult: attack });
}

export function* byDiagram(sets: MarkingSets, target: Target, needsWitness: boolean): Pausing<Answer | undefined> {
  const value = (yield* target.op === "deadlock" ? sets.dead() : sets.meeting(target)) !== EMPTY;
  return value && needsWitness ? undefined : { value, methods: ["decision-diagrams"] };
}

export function asCondition(structure: Structure, target: Target): Condition {
  return target.op === "deadlock" ? toCondition(structure, target) : target;
}

/** Reducing the net and simplifying the target each give the other more to do. */
async function* narrow(structure: Structure, target: Target, budget: Budget): Attempt<Narrowed> {
  let narrowed: Narrowed = { structure, target, methods: ["structural-reduction"], restore: (path) => path };
  for (;;) {
    const { target: sought, restore } = narrowed;
    const isDeadlock = sought.op === "deadlock";
    const reduced = reduceNet(
      narrowed.structure,
      isDeadlock ? constant(true) : sought,
      isDeadlock ? "deadlock" : "reachability",
      budget,
    );
    narrowed = { ...narrowed, structure: compile(reduced.net), restore: (path) => restore(reduced.restore(path)) };
    if (isDeadlock) return narrowed;
    yield;
    const condition = reduced.formula as Condition;
    const simpler = new Simplifier(narrowed.structure, budget).condition(condition);
    if (size(simpler) === size(condition)) return { ...narrowed, target: condition };
    narrowed = { ...narrowed, target: simpler, methods: ["structural-reduction", "state-equation"] };
    if (simpler.op === "constant") return narrowed;
    yield;
  }
}

function size(condition: Condition): number {
  if ("operands" in condition) return condition.operands.reduce((total, operand) => total + size(operand), 0);
  return condition.op === "atMost" ? 1 : 0;
}

function tacticsFor(structure: Structure, target: Target, seed: number): Tactic[] {
  let walker: Walker | undefined;
  const walks = (): Walker => (walker ??= new Walker(structure, [target], seed));
  return [
    {
      share: SHARES.equation,
      async *start(budget) {
        const result = yield* new StateEquation(structure, budget).solve(asCondition(structure, target), Infinity);
        if (result.kind === "solved") walks().follow(result.firings);
        return result.kind === "excluded" ? { value: false, methods: result.methods } : undefined;
      },
    },
    {
      share: SHARES.walks,
      async *start() {
        while (walks().advance().length === 0) yield;
        return { value: true, methods: ["walk"], path: walks().trail };
      },
    },
    { share: SHARES.search, start: (budget) => guidedSearch(structure.net, target, budget) },
  ];
}
