import * as smt from "../../solver/smt-term.js";
import type { SmtTerm, Unknown } from "../../solver/smt-term.js";
import { replay, type Witness } from "../replay.js";
import { Space, type Setting } from "../space.js";
import type { BModel, SymbolicStep } from "./b-model.js";
import { inRound, roleOf } from "./names.js";

/** A fact of a run, with the transition that met it; -1 for one that is given at the start. */
export interface Met {
  readonly fact: SmtTerm;
  readonly site: number;
}

/** What the data must satisfy for a run of the B-model to happen. */
export interface PathCondition {
  /** Each round of a loop has unknowns of its own here. */
  readonly facts: readonly SmtTerm[];
  /** For a run that ends in a cycle: the values on which the cycle decides come back, so that it can repeat. */
  readonly repeats: readonly SmtTerm[];
  /** The cycle decides on an answer that a service may change. */
  readonly asksAgain: boolean;
  /** In the model's own names, the largest sets of facts that it could know at one time, in the order of the run. */
  readonly views: readonly (readonly Met[])[];
}

export function pathCondition(setting: Setting, model: BModel, { path, loop = Infinity }: Witness): PathCondition {
  const space = new Space(setting);
  const moments = replay(space, path);
  const rounds = new Map<number, number>();
  const current = new Map<string, string>();
  const renamed = (term: SmtTerm, names: ReadonlyMap<string, string>): SmtTerm =>
    smt.substitute(term, ({ name, sort, args }) =>
      names.has(name) ? smt.unknown(names.get(name)!, sort, args) : undefined,
    );
  const facts = [...model.given];
  const views: Met[][] = [];
  let view = facts.map((fact): Met => ({ fact, site: -1 }));
  let atLoop = current;
  const cycle: SymbolicStep[] = [];
  moments.forEach(({ transition, firing }, index) => {
    const step = firing.step as SymbolicStep;
    if (index === loop) atLoop = new Map(current);
    if (index >= loop) cycle.push(step);
    const round = rounds.get(transition) ?? 0;
    if (step.made.length > 0) rounds.set(transition, round + 1);
    for (const { name } of step.made) current.set(name, inRound(name, round));
    const lasting = view.filter(({ fact }) => !step.made.some(({ symbol }) => smt.unknownsOf(fact).has(symbol)));
    if (lasting.length < view.length) views.push(view);
    const own = [...step.definitions, ...step.facts];
    view = [...lasting, ...own.map((fact) => ({ fact, site: transition }))];
    for (const fact of own) facts.push(renamed(fact, current));
  });
  const held = cycle.length === 0 ? new Set() : model.heldIn(space.system.values);
  const repeats = decisive(cycle)
    .filter(({ name }) => held.has(name) && atLoop.get(name) !== current.get(name))
    .map((unknown) => smt.equal(renamed(unknown, atLoop), renamed(unknown, current)));
  const renewed = new Set(cycle.flatMap(({ made }) => made.map(({ name }) => name)));
  const asksAgain = decisive(cycle).some((unknown) => roleOf(unknown) === "answer" && renewed.has(unknown.name));
  return { facts, repeats, asksAgain, views: [...views, view] };
}

/** The unknowns on which the steps' facts depend, also through definitions. */
function decisive(steps: readonly SymbolicStep[]): Unknown[] {
  const found = smt.unknownsOf(smt.and(steps.flatMap(({ facts }) => facts)));
  const definitions = steps.flatMap((step) => step.definitions);
  for (const symbol of found.keys()) {
    for (const { args } of definitions) if (args[0].text === symbol) smt.unknownsOf(args[1], found);
  }
  return [...found.values()];
}
