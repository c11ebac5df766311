import { displayName, type Origin } from "../../core/origin.js";
import { pastOf } from "../../core/run.js";
import { listed, quoted } from "../../core/wording.js";
import type { Fault } from "../../explain/fault.js";
import { waitOf, type Site } from "../../explain/locate.js";
import { holders, type NetRun } from "../../net/net-run.js";
import type { BpelStep, Mishap } from "../../process/bpel/action.js";
import { faultKey, faultName } from "../../process/bpel/faults.js";
import type { FindingKind } from "../finding.js";
import type { BpelSpace } from "./space.js";

export interface Description {
  readonly kind: FindingKind;
  readonly message: string;
  /** The first is where it shows. */
  readonly origins: readonly Origin[];
  readonly site: Site;
}

/** Such as `"Ship" (line 12)`. */
export function cited(origin: Origin): string {
  return `${quoted(displayName(origin))} (line ${origin.line})`;
}

/** A fault in the source's words; undefined if it only follows from another that is reported. */
export function describe(
  space: BpelSpace,
  fault: Fault,
  run: NetRun,
  named: (origin: Origin) => Origin,
): Description | undefined {
  const last = run.events.length - 1;
  if (fault.kind === "goal") return describeMishap(space, space.step(run.events[last].action)!.mishap!, run, named);
  if (fault.kind === "livelock") {
    const cycle = [...run.events.keys()].slice(fault.loop);
    const tests = cycle.filter((event) => space.step(run.events[event].action)?.effect?.kind === "test");
    const origin = tests.find((event) => space.clusters[run.events[event].action].length === 1) ?? cycle[0];
    const loop = named(run.events[origin].origin);
    const message = `${cited(loop)} repeats for ever, so the process cannot end`;
    return { kind: "livelock", message, origins: [loop], site: { anchors: [origin], origin } };
  }
  const { net, structure } = space;
  const join = fault.kind === "deadlock" ? fault.join : undefined;
  if (join === undefined) {
    return {
      kind: "deadlock",
      message: "The process gets stuck",
      origins: [net.places[space.control.end].origin],
      site: { anchors: [last] },
    };
  }
  const waiter = named(net.transitions[join].origin);
  const { ready, missing, blocking } = waitOf(structure, join, run.marking);
  const [links, scopes] = [missing, blocking].map((places) => places.map((place) => named(net.places[place].origin)));
  const message =
    links.length > 0
      ? `${cited(waiter)} waits for the link ${listed(links.map(cited))}, which can no longer be decided`
      : `${cited(waiter)} waits for the isolated scope ${listed(scopes.map(cited))}, which can no longer end`;
  const anchors = holders(run, [...ready, ...blocking]);
  return { kind: "deadlock", message, origins: [waiter, ...links, ...scopes], site: { anchors, origin: anchors[0] } };
}

function describeMishap(
  space: BpelSpace,
  mishap: Mishap,
  run: NetRun,
  named: (origin: Origin) => Origin,
): Description | undefined {
  const last = run.events.length - 1;
  const past = pastOf(run, [last]);
  const latest = (fits: (step: BpelStep, event: number) => boolean): number =>
    run.events.findLastIndex(({ action }, event) => {
      const step = space.step(action);
      return past[event] === 1 && step !== undefined && fits(step, event);
    });
  if (latest((step, event) => step.mishap !== undefined && event < last) >= 0) return undefined;
  const originOf = (event: number): Origin => named(run.events[event].origin);
  const here = originOf(last);
  const { kind } = mishap;
  if (kind === "conflicting-receive") {
    const [one, other] = mishap.inbounds;
    const who =
      one === other ? `Two rounds of ${cited(one.origin)}` : `${cited(other.origin)} and ${cited(one.origin)}`;
    const message = `${who} can wait for the same message, ${quoted(one.operation)}, at the same time`;
    return { kind, message, origins: [one.origin, other.origin], site: { anchors: [last] } };
  }
  if (kind === "uncaught-fault") {
    const key = faultKey(mishap.fault);
    const origin = latest(
      ({ fails, throws = fails, rethrows }) => throws !== undefined && !rethrows && faultKey(throws) === key,
    );
    const step = space.step(run.events[origin].action)!;
    const message = `${cited(originOf(origin))} can ${step.fails ? "fail with" : "raise"} ${quoted(faultName(mishap.fault))}, and nothing catches it`;
    return { kind, message, origins: [originOf(origin)], site: { anchors: [last], origin } };
  }
  const { operation, request } = mishap.slot;
  const taken = latest(({ effect }) => effect?.kind === "take" && effect.request === request);
  if (kind === "missing-request") {
    const answered = latest(({ effect }) => effect?.kind === "reply" && effect.request === request);
    const earlier = answered < 0 ? [] : [originOf(answered)];
    const why = answered < 0 ? "none has come" : `${cited(earlier[0])} has answered it`;
    const message = `${cited(here)} can find no open request ${quoted(operation)} to reply to: ${why}`;
    return {
      kind,
      message,
      origins: [here, ...earlier],
      site: { anchors: [last], ...(answered >= 0 && { origin: answered }) },
    };
  }
  const site = { anchors: [last], origin: taken };
  if (kind === "conflicting-request") {
    const whose = originOf(taken) === here ? "an earlier one" : `the one of ${cited(originOf(taken))}`;
    const message = `${cited(here)} can take a request ${quoted(operation)} while ${whose} has no reply yet`;
    return { kind, message, origins: [here, originOf(taken)], site };
  }
  const exit = space.step(run.events[last].action)!.throws ? -1 : latest(({ exits }) => exits === true);
  const ending = exit < 0 ? `${cited(here)} can end` : `${cited(originOf(exit))} can end the process`;
  const message = `${ending} with no reply to the request ${quoted(operation)} of ${cited(originOf(taken))}`;
  return {
    kind,
    message,
    origins: [originOf(taken), exit < 0 ? here : originOf(exit)],
    site: { ...site, milestones: exit < 0 ? [] : [exit] },
  };
}
