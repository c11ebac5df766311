import type { Fault, FinalTest } from "../explain/fault.js";
import type { Marking } from "../net/net.js";
import { coveredFinal, isFinal, type Completion } from "../net/workflow.js";
import type { NetSpace } from "../query/net-space.js";
import { waitingJoins } from "./waiting-joins.js";

/** Without a completion, no marking is final. */
export function finalTest(completion: Completion | undefined): FinalTest {
  return (marking, marked) => completion !== undefined && isFinal(completion, marking, marked);
}

/** The faults that a dead marking shows, which is not final: one for each join that waits, or else one in all. */
export function faultsOfDeadEnd(
  space: NetSpace,
  completion: Completion | undefined,
  marking: Marking,
  path: readonly number[],
): Fault[] {
  const deadlock = { kind: "deadlock", path, isFinal: finalTest(completion) } as const;
  const joins = waitingJoins(space, marking, path);
  if (joins.length > 0) return joins.map((join) => ({ ...deadlock, join }));
  const final = completion && coveredFinal(completion, marking);
  return [final === undefined ? deadlock : { kind: "improper-completion", path, final }];
}
