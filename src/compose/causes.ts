import { OutOfBudget, withinBudget } from "../core/budget.js";
import { pastOf } from "../core/run.js";
import type { Question } from "./properties/questions.js";
import { findRun } from "./properties/search.js";
import type { Setting } from "./space.js";
import type { Story } from "./story.js";
import type { Ending, Fault, Survey } from "./survey.js";

/** Steps of one search, and seconds of all, that an explanation may take. */
const EFFORT = 200_000;
const SECONDS = 2;

/** Answers questions on the runs that avoid the flagged transitions. It may throw `OutOfBudget`. */
export interface Judge {
  /** Whether one of them shows the finding (`true`), or does not (`false`). */
  hasRun(shows: boolean, forbidden: Uint8Array): Promise<boolean>;
}

/** Reads the survey's graph, which has each way to end with the same steps in some order. */
export function judgeOfFault(
  { search, endings, space, isComplete }: Survey,
  { kind, culprits }: Fault,
): Judge | undefined {
  if (!isComplete || kind === "unbounded-queue" || kind === "lack-of-synchronization") return undefined;
  const { graph } = search;
  const failing = endings.some((ending) => ending.kind === kind) ? -1 : culprits[0];
  const isShownBy = (ending: Ending): boolean => ending.kind === kind && ending.culprits.includes(culprits[0]);
  const budget = space.setting.budget.slice(SECONDS);
  return {
    hasRun: async (shows, forbidden) => {
      budget.check();
      const goals = new Set(endings.filter((ending) => isShownBy(ending) === shows).map(({ state }) => state));
      const seen = new Uint8Array(graph.size);
      for (const open = [0]; open.length > 0;) {
        const state = open.pop()!;
        if (goals.has(state)) return true;
        for (let edge = 0; edge < graph.degree(state); edge++) {
          const [transition, next] = [
            space.system.transitionOf(graph.label(state, edge)),
            graph.successor(state, edge),
          ];
          if (forbidden[transition]) continue;
          if (transition === failing && shows) return true;
          if (transition !== failing && !seen[next]) seen[next] = Math.sign(open.push(next));
        }
      }
      return false;
    },
  };
}

/** For a run on which the question's formula has this value. */
export function judgeOfQuestion(given: Setting, question: Question, value: boolean): Judge {
  const setting = { ...given, budget: given.budget.slice(SECONDS), tally: { states: 0 } };
  return {
    hasRun: async (shows, forbidden) =>
      (await findRun(setting, question, value === shows, "either", { forbidden, effort: EFFORT })) !== undefined,
  };
}

/**
 * The decisions that force the finding, with none to spare. If none do, those before the `anchors` without which it
 * cannot come about; and without a judge, all before the anchors.
 */
export async function findCauses(
  story: Story,
  anchors: readonly number[],
  judge?: Judge,
): Promise<{ causes: number[]; forced: boolean }> {
  const { events } = story.run;
  const firstOf = new Map(events.map(({ action }, event) => [action, event] as const).reverse());
  const decisions = [...firstOf.values()]
    .filter((event) => events[event].alternatives.length > 0)
    .sort((a, b) => a - b);
  const past = pastOf(story.run, anchors);
  const unjudged = { causes: decisions.filter((event) => past[event]), forced: false };
  if (judge === undefined) return unjudged;
  const flagging = (transitions: readonly number[]): Uint8Array => {
    const flags = new Uint8Array(story.composition.duties.length);
    for (const transition of transitions) flags[transition] = 1;
    return flags;
  };
  const forces = async (kept: readonly number[]): Promise<boolean> =>
    !(await judge.hasRun(false, flagging(kept.flatMap((event) => events[event].alternatives))));
  const judged = await withinBudget(async () => {
    let causes = decisions.filter((event) => events[event].alternatives.every((rival) => !firstOf.has(rival)));
    if (await forces(causes)) {
      // Which message arrives follows from its sender's decision, which says more.
      const isReceive = (event: number): number =>
        Number(story.composition.duties[events[event].action].receives !== undefined);
      for (const event of causes.toSorted((a, b) => isReceive(b) - isReceive(a) || b - a)) {
        const fewer = causes.filter((other) => other !== event);
        if (await forces(fewer)) causes = fewer;
      }
      return { causes, forced: true };
    }
    causes = [];
    for (const event of unjudged.causes)
      if (!(await judge.hasRun(true, flagging([events[event].action])))) causes.push(event);
    return { causes, forced: false };
  });
  return judged instanceof OutOfBudget ? unjudged : judged;
}
