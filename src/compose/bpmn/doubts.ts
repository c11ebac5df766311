import { unique } from "../../core/arrays.js";
import { distrusts, type Doubt } from "../../formats/bpmn/net/doubts.js";
import type { Composition } from "../composition.js";
import type { Analysis, ComposeFinding, PropertyResult } from "../result.js";

/** Keeps what a run of the model itself shows. All else is only true of the net, and so is left open. */
export function despiteDoubts(analysis: Analysis, composition: Composition): Analysis {
  const { doubts: general = [], starters } = composition;
  const starterIn = ({ kind, queues }: ComposeFinding): Doubt[] =>
    kind === "deadlock" || kind === "goal"
      ? queues.flatMap(({ messages }) => messages.flatMap((name) => starters?.get(name) ?? []))
      : [];
  const doubts = [...general, ...analysis.findings.filter(({ kind }) => kind === "deadlock").flatMap(starterIn)];
  if (doubts.length === 0) return analysis;
  const doubtAbout = (finding: ComposeFinding): Doubt | undefined =>
    starterIn(finding).at(0) ??
    general.find((doubt) => {
      const { kind, witness, loop, marking } = finding;
      // A further instance may set right what looks stuck, late or unread.
      if (doubt.waits) return kind !== "lack-of-synchronization";
      const { origin, incoming } = doubt.node;
      const waiting = incoming.filter((flow) => Object.hasOwn(marking, flow.origin.id));
      const visits = witness.filter((id) => id === origin.id).length + waiting.length;
      return distrusts(doubt, visits, loop !== undefined && witness.includes(origin.id, loop));
    });
  const isReal = (run: ComposeFinding | undefined): boolean => run !== undefined && !doubtAbout(run);
  const open = { stoppedBy: "abstraction", message: doubts[0].message } as const;
  const qualified = (result: PropertyResult): PropertyResult => {
    const { verdict, witness, location } = result;
    if (witness ? isReal(witness) : verdict === "unknown") return result;
    return { verdict: "unknown", ...open, ...(witness && { message: doubtAbout(witness)!.message }), location };
  };
  const { communication, compatibility, stoppedBy, ...rest } = analysis;
  const findings = analysis.findings.filter(isReal);
  const isViolated = findings.some(({ unconfirmed }) => !unconfirmed);
  return {
    ...rest,
    verdict: isViolated ? "violated" : "unknown",
    ...(!isViolated && { stoppedBy: stoppedBy ?? open.stoppedBy }),
    ...(communication && {
      communication: {
        ...communication,
        adequate: isReal(communication.missed) ? communication.adequate : null,
        bounded: findings.some(({ kind }) => kind === "unbounded-queue") ? communication.bounded : null,
      },
    }),
    ...(compatibility && {
      compatibility: { safe: isViolated && compatibility.safe === false ? false : null, exhaustive: null },
    }),
    findings,
    complete: false,
    properties: Object.fromEntries(Object.entries(analysis.properties).map(([name, one]) => [name, qualified(one)])),
    measures: Object.fromEntries(Object.keys(analysis.measures).map((name) => [name, open])),
    notes: unique([...doubts.map(({ message }) => message), ...analysis.notes]),
  };
}
