import type { Fault } from "../../explain/fault.js";
import { waitOf } from "../../explain/locate.js";
import type { FlowNode } from "../../formats/bpmn/elements.js";
import { isControl } from "../../formats/bpmn/net/draft.js";
import type { Translation } from "../../formats/bpmn/net/translate.js";
import type { Marking } from "../../net/net.js";
import { replay } from "../../net/structure.js";
import { waitingJoins } from "../waiting-joins.js";
import type { BpmnSpace } from "./inquiry.js";

/** The node at which the token lies that a disabled step has got so far. */
export function waitingNode({ spots, steps }: Translation, step: number, marking: Marking): FlowNode | undefined {
  const place = steps[step].from.find((input) => marking[input] > 0 && isControl(spots[input]));
  return place === undefined ? undefined : (spots[place].flow?.target ?? spots[place].node ?? steps[step].node);
}

/** The faults with one deadlock for each node at which a token waits, and none for a scope that waits for that token. */
export function byWaitingNode(space: BpmnSpace, faults: readonly Fault[]): Fault[] {
  const { translation, structure, initial } = space;
  const { spots, scopes } = translation;
  const deadlocks = new Map<string | undefined, Fault>();
  const paths = new Set<readonly number[]>();
  for (const fault of faults) {
    if (fault.kind !== "deadlock" || paths.has(fault.path)) continue;
    paths.add(fault.path);
    const tokens = replay(structure, initial, fault.path)!.map((count, at) =>
      spots[at] && isControl(spots[at]) ? count : 0,
    );
    const busy = new Set(
      scopes.flatMap((scope, at) => (scope && tokens[at] > 0 ? [(scope.owner ?? scope.container).origin] : [])),
    );
    const innermost = tokens.map((count, at) =>
      spots[at]?.suffix === "running" && busy.has(spots[at].origin) ? 0 : count,
    );
    const lacksSomething = (join: number): boolean =>
      waitingNode(translation, join, innermost) !== undefined && waitOf(structure, join, innermost).missing.length > 0;
    const lacking = waitingJoins(space, tokens, fault.path).filter(lacksSomething);
    const joins = lacking.length > 0 ? lacking : waitingJoins(space, innermost, fault.path);
    for (const join of joins.length > 0 ? joins : [undefined]) {
      const key = join === undefined ? join : waitingNode(translation, join, innermost)?.origin.id;
      if (fault.path.length < (deadlocks.get(key)?.path.length ?? Infinity)) deadlocks.set(key, { ...fault, join });
    }
  }
  return [...deadlocks.values(), ...faults.filter(({ kind }) => kind !== "deadlock")];
}
