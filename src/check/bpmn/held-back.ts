import { cached, indicesWhere } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { FlowNode } from "../../formats/bpmn/elements.js";
import { doubtAt, type Doubt } from "../../formats/bpmn/net/doubts.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { atLeast, type Predicate } from "../../logic/formula.js";
import type { Net } from "../../net/net.js";
import { holdsNow, placesRead } from "../../net/predicate.js";
import { compile, type Structure } from "../../net/structure.js";
import { NetSpace } from "../../query/net-space.js";
import { quickStates } from "../../query/reach.js";
import { withForgetfulQueues } from "./endless-queues.js";
import { isSafeByThreads } from "./threads.js";

/** Some seconds. Without an answer nothing can be proved, so it gets more than a side search usually does. */
const MOST_WORK = 200_000_000;

/** An activity, and the markings in which it runs while another instance could start. */
interface Overlap {
  readonly node: FlowNode;
  readonly running: number;
  readonly when: Predicate;
}

/** @param matters Tells the activities whose instances may behave otherwise side by side than in turn. */
function overlapsOf({ steps, spots }: Translation, matters: (node: FlowNode) => boolean): Overlap[] {
  return steps.flatMap(({ from, to, unless }): Overlap[] => {
    const running = unless?.find((place) => spots[place].suffix === "running" && to.includes(place));
    const node = running === undefined ? undefined : spots[running].node;
    if (!node || !matters(node)) return [];
    const marked = [running!, ...from].map((place) => atLeast(place, 1));
    const empty = unless!
      .filter((place) => place !== running)
      .map((place): Predicate => ({ op: "not", operand: atLeast(place, 1) }));
    return [{ node, running: running!, when: { op: "and", operands: [...marked, ...empty] } }];
  });
}

/**
 * The net runs one instance of an activity at a time, and holds a second token or message back.
 * This adds a doubt unless a search shows that it never has to.
 */
export async function withOverlapDoubt<T extends Translation>(
  translation: T,
  budget: Budget,
  { matters = () => true, reduce = true }: { matters?: (node: FlowNode) => boolean; reduce?: boolean } = {},
): Promise<T> {
  let overlaps = overlapsOf(translation, matters);
  if (reduce && overlaps.length > 0 && isSafeByThreads(translation))
    overlaps = overlaps.filter(({ node }) => node.isEventSubProcess);
  if (overlaps.length === 0) return translation;
  const node = await overlapping(translation, overlaps, budget, reduce);
  if (!node) return translation;
  const waits: Predicate = { op: "or", operands: overlaps.map(({ when }) => when) };
  const what = "may be started again while it runs, and instances side by side are not followed";
  const doubt: Doubt = { ...doubtAt(node, what, Infinity), waits };
  return { ...translation, doubts: [...translation.doubts, doubt] };
}

/** An activity that overlaps with itself; or the first that might, if the search does not come to an end. */
async function overlapping(
  { net, spots }: Translation,
  overlaps: readonly Overlap[],
  budget: Budget,
  reduce: boolean,
): Promise<FlowNode | undefined> {
  const queues = indicesWhere(spots, ({ kind }) => kind === "message" || kind === "count");
  const finite = compile(withForgetfulQueues(compile(net, budget), queues), budget);
  const byRunning = new Map<number, Overlap[]>();
  for (const overlap of overlaps) cached(byRunning, overlap.running, () => []).push(overlap);
  const watched = [...byRunning.values()].map((some) => some.flatMap(({ when }) => placesRead(finite, when)));
  const space = new NetSpace(inOrder(finite, watched), budget, reduce);
  let found: Overlap | undefined;
  const visit = (): "stop" | "expand" => {
    for (const place of space.system.markedPlaces)
      found ??= byRunning.get(place)?.find(({ when }) => holdsNow(space.system, when));
    return found ? "stop" : "expand";
  };
  const limit = quickStates(space);
  const search = space.search({ reduction: space.keepingEnds(), visit, keep: "graph", extraWork: MOST_WORK });
  return (await search.run(limit)) === "exhausted" ? undefined : (found ?? overlaps[0]).node;
}

/**
 * All steps that change a group of places reset one more, which stays empty. They then count as conflicting, so a
 * reduced search keeps every order of them, and with it every marking of the group.
 */
function inOrder({ net, rules }: Structure, groups: readonly (readonly number[])[]): Net {
  const [places, arcs] = [[...net.places], [...net.arcs]];
  const guards = new Map<number, number[]>();
  for (const group of groups) {
    const id = `(order ${places.length})`;
    const guard = places.push({ id, origin: { id }, tokens: 0 }) - 1;
    for (const place of new Set(group)) cached(guards, place, () => []).push(guard);
  }
  rules.forEach(({ changes }, transition) => {
    for (const place of new Set(changes.flatMap((change) => guards.get(change.place) ?? [])))
      arcs.push({ kind: "reset", place, transition, weight: 1 });
  });
  return { ...net, places, arcs };
}
