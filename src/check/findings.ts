import { displayName } from "../core/origin.js";
import { quoted } from "../core/wording.js";
import { explainFault, type ExplainOptions } from "../explain/explain-fault.js";
import type { Fault } from "../explain/fault.js";
import { locate } from "../explain/locate.js";
import { quotedTransitions } from "../net/names.js";
import { runOf } from "../net/net-run.js";
import type { Marking, Net } from "../net/net.js";
import { isUnfolded } from "../net/symmetric/folding.js";
import type { NetSpace } from "../query/net-space.js";
import { confirm } from "./confirm.js";
import type { Decision } from "./decision.js";
import { describeFault } from "./describe-fault.js";
import type { Finding } from "./finding.js";

/** A finding beside what it says in the net's own numbering. A dead transition has no fault. */
export interface Explained {
  readonly finding: Finding;
  readonly fault?: Fault;
}

export interface FindingOptions extends ExplainOptions {
  /** Words a fault in the terms of the language that the net was made from. */
  readonly describe?: typeof describeFault;
}

/** Once the time has ended, faults are still replayed and worded for this long. */
const SECONDS_OF_GRACE = 0.1;

/** Replays, explains and words each fault that there is time for. The simplest come first, and dead transitions last. */
export async function explainAll(
  space: NetSpace,
  decision: Decision,
  options: FindingOptions = {},
): Promise<Explained[]> {
  const explained: Explained[] = [];
  for (const fault of decision.faults) {
    if (explained.length > 0 && space.budget.secondsLeft < -SECONDS_OF_GRACE) break;
    explained.push({ fault, finding: await findingOf(space, fault, options) });
  }
  explained.sort((left, right) => compareSimplicity(left.finding, right.finding));
  const addDead = (name: string, id: string): void =>
    void explained.push({ finding: { kind: "dead-transition", message: `${name} can never happen`, elements: [id] } });
  for (const transition of decision.deadTransitions ?? []) {
    addDead(quotedTransitions(space.structure, [transition]), space.net.transitions[transition].origin.id);
  }
  for (const { origin } of decision.deadNodes ?? []) addDead(quoted(displayName(origin)), origin.id);
  return explained;
}

async function findingOf(space: NetSpace, fault: Fault, options: FindingOptions): Promise<Finding> {
  const run = runOf(space.structure, fault.path);
  confirm(space, fault, run.marking);
  const site = locate(space, fault, run);
  return {
    kind: fault.kind === "behaviour" ? fault.finding : fault.kind,
    ...(options.describe ?? describeFault)(space.structure, fault, run, site),
    witness: run.events.map(({ origin }) => origin.id),
    ...(isUnfolded(space.net) && { bindings: fault.path.map((transition) => space.net.transitions[transition].id) }),
    ...("loop" in fault && { loop: fault.loop }),
    marking: tokensById(space.net, run.marking),
    explanation: await explainFault(space, fault, run, site, options),
  };
}

export function tokensById(net: Net, marking: Marking): Record<string, number> {
  const tokens = new Map<string, number>();
  net.places.forEach(
    ({ origin: { id } }, place) => marking[place] > 0 && tokens.set(id, (tokens.get(id) ?? 0) + marking[place]),
  );
  return Object.fromEntries(tokens);
}

export function compareSimplicity(left: Finding, right: Finding): number {
  const [a, b] = [left, right].map(({ explanation, witness }) => {
    const { steps, forced } = explanation!;
    return [Number(!forced), steps.filter(({ role }) => role === "cause").length, witness!.length, steps.length];
  });
  return a.map((value, index) => value - b[index]).find((difference) => difference !== 0) ?? 0;
}
