import { cached } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { Successors } from "../../core/transition-system.js";
import { toBuchi } from "../../logic/buchi-translation.js";
import type { Buchi, BuchiEdge } from "../../logic/buchi.js";
import { NO, valueOnRun, YES } from "../../logic/ltl-evaluation.js";
import type { Fairness, Lasso } from "../../search/temporal/fair-cycle.js";
import { LazyGraph } from "../../search/temporal/lazy-graph.js";
import { LtlSearch } from "../../search/temporal/ltl-search.js";
import { Reader } from "../../search/temporal/product.js";
import type { Gap, Witness } from "../replay.js";
import { Space, type Setting } from "../space.js";
import type { Quarry, Question } from "./questions.js";
import { TICK, Watched, type Doubt } from "./watched.js";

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
  { forbidden, effort }: RunLimits = {},
): Promise<Witness | undefined> {
  const { budget } = setting;
  const space = new Space(setting, question.durations);
  const quarry = question.quarry(wanted);
  const watched = new Watched(space, quarry, doubt);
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

/** Replays the run with no reduction and evaluates the formula on it. Ticks become the gaps between its steps. */
function confirmed(space: Space, watched: Watched, { formula }: Quarry, lasso: Lasso): Witness {
  const out = new Successors();
  const enabled = new Int32Array(watched.groups);
  const letters: number[][] = [];
  const enter = (index: number): void => {
    const words = out.words.slice(out.starts[index], out.starts[index + 1]);
    watched.enter(words, 0, words.length);
    letters.push(Array.from({ length: watched.atoms }, (_, atom) => (watched.holds(atom) ? YES : NO)));
    out.count = 0;
  };
  const path: number[] = [];
  const gaps: Gap[] = [];
  let loop: number | undefined;
  let ticks = 0;
  watched.start(out);
  enter(0);
  lasso.path.forEach((label, index) => {
    if (index === lasso.loop) loop = path.length;
    watched.fire(enabled, watched.enabled(enabled), out);
    const taken = out.labels.subarray(0, out.count).indexOf(label);
    if (taken < 0) throw new Error(`The witness does not replay at step ${index + 1}.`);
    if (label === TICK) ticks++;
    else if (label >= 0) {
      const least = space.system.clocks.seconds(ticks);
      const most = space.system.isTicking ? least : Infinity;
      gaps.push({ from: path.length - 1, to: path.push(label) - 1, least, most });
      ticks = 0;
    }
    enter(taken);
  });
  const repeats = lasso.loop !== undefined && lasso.loop < lasso.path.length;
  if (valueOnRun(formula, repeats ? letters.slice(0, -1) : letters, lasso.loop) === NO)
    throw new Error("A run that was found for a property does not have it.");
  return { path, gaps, isWhole: lasso.loop !== undefined, ...(loop !== undefined && loop < path.length && { loop }) };
}
