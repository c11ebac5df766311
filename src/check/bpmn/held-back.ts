import { indicesWhere } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { FlowNode } from "../../formats/bpmn/elements.js";
import { doubtAt, type Doubt } from "../../formats/bpmn/net/doubts.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import { atLeast, type Predicate } from "../../logic/formula.js";
import { satisfies } from "../../net/predicate.js";
import { compile, replay } from "../../net/structure.js";
import { NetSpace } from "../../query/net-space.js";
import { predicateGoal, quickStates, reach, reachBySweeping } from "../../query/reach.js";
import { withForgetfulQueues } from "./endless-queues.js";
import { isSafeByThreads } from "./threads.js";

/** An activity, and the markings in which it runs while another instance could start. */
interface Overlap {
  readonly node: FlowNode;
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
    return [{ node, when: { op: "and", operands: [...marked, ...empty] } }];
  });
}

/**
 * The net runs one instance of an activity at a time, and holds a second token or message back.
 * This adds a doubt unless a search shows that it never has to.
 */
export async function withOverlapDoubt<T extends Translation>(
  translation: T,
  budget: Budget,
  matters: (node: FlowNode) => boolean = () => true,
): Promise<T> {
  const { net, spots, doubts } = translation;
  let overlaps = overlapsOf(translation, matters);
  if (overlaps.length > 0 && isSafeByThreads(translation))
    overlaps = overlaps.filter(({ node }) => node.isEventSubProcess);
  if (overlaps.length === 0) return translation;
  const queues = indicesWhere(spots, ({ kind }) => kind === "message" || kind === "count");
  const space = new NetSpace(withForgetfulQueues(compile(net, budget), queues), budget);
  const waits: Predicate = { op: "or", operands: overlaps.map(({ when }) => when) };
  let path = await reach(space, predicateGoal(space, waits), quickStates(space));
  if (path === "undecided") path = await reachBySweeping(space, waits);
  if (path === "unreachable") return translation;
  const marking = path === "undecided" ? undefined : replay(space.structure, space.initial, path);
  const { node } = overlaps.find(({ when }) => !marking || satisfies(space.structure, marking, when))!;
  const what = "may be started again while it runs, and instances side by side are not followed";
  const doubt: Doubt = { ...doubtAt(node, what, Infinity), waits };
  return { ...translation, doubts: [...doubts, doubt] };
}
