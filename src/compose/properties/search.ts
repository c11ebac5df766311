import { cached, indicesWhere } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { Successors } from "../../core/transition-system.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import type { Buchi, BuchiEdge } from "../../logic/buchi.js";
import { NO, valueOnRun, YES } from "../../logic/ltl-evaluation.js";
import type { Fairness, Lasso } from "../../search/temporal/fair-cycle.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import { LtlSearch } from "../../search/temporal/ltl-search.js";
import { Reader } from "../../search/temporal/product.js";
import type { Witness } from "../replay.js";
import { Space, type Setting } from "../space.js";
import { schedule } from "../time/schedule.js";
import { TooManyAlarms } from "./monitor.js";
import type { Quarry, Question } from "./questions.js";
import { stepOf, Watched, type Doubt } from "./watched.js";

export interface RunLimits {
  /** Flags transitions that the run must not take. */
  readonly forbidden?: Uint8Array;
  /** Steps of the search, after which it throws `OutOfBudget`. */
  readonly effort?: number;
}

/**
 * A run on which the question's formula has the value `wanted`, if there is one. A step that stays possible is not
 * put off for ever. Throws `OutOfBudget`, also if there may be such a run only with queues that grow without end.
 */
export async function findRun(
  setting: Setting,
  question: Question,
  wanted: boolean,
  doubt: Doubt = "either",
  limits: RunLimits = {},
): Promise<Witness | undefined> {
  const quarry = question.quarry(wanted);
  const attempt = (jumps: boolean): Promise<Witness | undefined> => {
    const space = new Space(setting, question.durations);
    return search(space, new Watched(space, quarry, doubt, jumps), quarry, limits);
  };
  try {
    return await attempt(setting.reduces !== false);
  } catch (error) {
    if (error instanceof TooManyAlarms) return attempt(false);
    throw error;
  }
}

async function search(
  space: Space,
  watched: Watched,
  quarry: Quarry,
  { forbidden, effort }: RunLimits,
): Promise<Witness | undefined> {
  const { setting } = space;
  const { budget } = setting;
  watched.forbidden = forbidden;
  // A reduction reorders and drops steps, which may turn a fair run into an unfair one.
  const select = quarry.allowsReduction && !space.hasCycles ? space.selectors({}, watched.visible)() : undefined;
  const graph = new LazyGraph(
    watched,
    budget,
    select && { select: (enabled, count) => (count < 2 ? count : select(enabled, count)), fromDepth: 0 },
  );
  const reader = new DiscardingReader(watched, toBuchi(quarry.formula, budget));
  const fairness = space.hasCycles ? fairnessOf(space, watched) : [];
  try {
    for (const _ of graph.prepare()) budget.check();
    const steps = new LtlSearch(reader, graph, { fairness }).find(effort);
    let step = steps.next();
    for (; !step.done; step = steps.next()) if (budget.check()) await budget.breathe(graph.size);
    if (typeof step.value === "object") return confirmed(space, watched, quarry, step.value);
    if (step.value === "undecided") throw new OutOfBudget("bound");
    if (!watched.hasOverflowed) return undefined;
    throw new OutOfBudget("bound", "Only runs with short queues were searched; --bound makes the queues finite.");
  } finally {
    setting.tally.states += graph.size;
  }
}

/** Has no move in a discarded state, so no accepted run passes one. */
class DiscardingReader extends Reader {
  constructor(
    private readonly watched: Watched,
    automaton: Buchi,
  ) {
    super(watched, automaton);
  }

  override letter(): number {
    return this.watched.isDiscarded() ? 0 : super.letter() + 1;
  }

  override moves(letter: number, mode: number, budget: Budget): readonly BuchiEdge[] {
    return letter === 0 ? [] : super.moves(letter - 1, mode, budget);
  }
}

/** Weak fairness to the steps that take a token from one place. */
function fairnessOf({ structure, system }: Space, watched: Watched): Fairness[] {
  const byPlace = new Map<number, number[]>();
  const labelsWith = structure.rules.map(({ inputs }, transition) => {
    const labels = cached(byPlace, inputs[0]?.place ?? -1, () => []);
    labels.push(transition);
    return labels;
  });
  watched.onLabel = (label) => {
    const labels = labelsWith[system.transitionOf(label)];
    if (!labels.includes(label)) labels.push(label);
  };
  return [...byPlace.values()].map((labels) => ({ kind: "weak", labels }));
}

/** Replays the run with no reduction, evaluates the formula on it, and keeps no more of it than shows that. */
function confirmed(space: Space, watched: Watched, { formula }: Quarry, lasso: Lasso): Witness {
  const { system } = space;
  const out = new Successors();
  const enabled = new Int32Array(watched.groups);
  const letters: number[][] = [];
  const enter = (index: number): void => {
    const words = out.words.slice(out.starts[index], out.starts[index + 1]);
    watched.enter(words, 0, words.length);
    letters.push(Array.from({ length: watched.atoms }, (_, atom) => (watched.holds(atom) ? YES : NO)));
    out.count = 0;
  };
  system.coloured.eager = undefined;
  watched.start(out);
  enter(0);
  const beats = lasso.path.map((label, index) => {
    watched.fire(enabled, watched.enabled(enabled), out);
    const taken = out.labels.subarray(0, out.count).indexOf(label);
    if (taken < 0) throw new Error(`The witness does not replay at step ${index + 1}.`);
    const beat = system.beat(stepOf(label, space) ?? -1);
    enter(taken);
    return beat;
  });
  const repeats = lasso.loop !== undefined && lasso.loop < lasso.path.length;
  if (valueOnRun(formula, repeats ? letters.slice(0, -1) : letters, lasso.loop) === NO)
    throw new Error("A run that was found for a property does not have it.");

  let [tooFew, enough] = [0, letters.length + 1];
  while (tooFew + 1 < enough) {
    const middle = (tooFew + enough) >> 1;
    if (valueOnRun(formula, letters.slice(0, middle)) === YES) enough = middle;
    else tooFew = middle;
  }
  const isWhole = enough > letters.length && lasso.loop !== undefined;
  const own = indicesWhere(lasso.path, (label, index) => label >= 0 && index < enough - 1);
  const loop = isWhole ? own.findIndex((index) => index >= lasso.loop!) : -1;
  const times = system.clocks.countsTime ? schedule(system.clocks, beats) : undefined;
  const gaps = times && own.map((index, to) => ({ from: -1, to, least: times[index], most: times[index] }));
  const shownAt = isWhole ? undefined : times?.[Math.min(enough, letters.length) - 2];
  return { path: own.map((index) => lasso.path[index]), gaps, isWhole, shownAt, ...(loop >= 0 && { loop }) };
}
