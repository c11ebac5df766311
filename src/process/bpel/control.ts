import { lists } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import type { Net } from "../../net/net.js";
import type { BpelNet, Effect, Plan, Replicated } from "./action.js";
import { DATA_FAULTS, standardFault, type FaultKind } from "./faults.js";
import { constantRounds } from "./for-each.js";
import { translateBpel } from "./translation.js";
import { allActivities, type BpelProcess, type Catch } from "./tree.js";

/** Rounds of a parallel `forEach` and event handlers at one time. Two show all that copies can do to each other. */
export const COPIES = 2;

const DATA_FAULT_NAMES = new Set(DATA_FAULTS.map((name) => standardFault(name).name));

/** One instance with its data left open, without the nodes that no token can reach. */
export interface ControlNet extends Omit<BpelNet, "instances"> {
  readonly end: number;
}

/** @param unforeseen Let steps also fail on bad data, and partners with faults that they do not declare. */
export function controlNet(process: BpelProcess, budget: Budget, unforeseen = false): ControlNet {
  const plan: Plan = { instances: 1, concrete: false, copies, faults: unforeseen ? unforeseenFaults : declaredFaults };
  const net = translateBpel(process, plan, budget);
  return budget.interruptibly(() => reachablePart(net));
}

/** Handlers that take no message but their own cannot disturb each other. */
function copies(construct: Replicated): number {
  if ("kind" in construct) return Math.min(COPIES, constantRounds(construct) ?? COPIES);
  const { declarations } = construct.scope;
  const exchange = "inbound" in construct ? construct.inbound.exchange : undefined;
  const isShared = exchange !== undefined && !declarations.includes(exchange);
  const meets = allActivities([construct.scope]).some(({ kind }) => kind === "accept" || kind === "select");
  return isShared || meets ? COPIES : 1;
}

function declaredFaults(effect: Effect): FaultKind[] {
  return effect.kind === "answer" ? effect.call.faults.map(({ kind }) => kind) : [];
}

/** Also one fault for each handler that could take one of this step, and one that only a `catchAll` takes. */
function unforeseenFaults(effect: Effect, enclosing: () => readonly Catch[]): FaultKind[] {
  const caught = enclosing().flatMap(({ faultName, variable }): FaultKind[] => {
    if (effect.kind === "answer") return [{ name: faultName ?? "undeclared", data: variable?.type }];
    return faultName !== undefined && DATA_FAULT_NAMES.has(faultName) && !variable ? [{ name: faultName }] : [];
  });
  return [...declaredFaults(effect), ...caught, { name: "unforeseen" }];
}

function reachablePart({ skeleton, inscriptions, variables, entries, instances }: BpelNet): ControlNet {
  const { places, transitions, arcs } = skeleton;
  const missing = new Int32Array(transitions.length);
  const [consumers, outputs] = [lists(places.length), lists(transitions.length)];
  for (const { kind, place, transition } of arcs) {
    if (kind === "input") missing[transition] += Math.sign(consumers[place].push(transition));
    if (kind === "output") outputs[transition].push(place);
  }
  const [{ source, end }] = instances;
  const marked = new Set([source]);
  for (const place of marked) {
    for (const transition of consumers[place])
      if (--missing[transition] === 0) for (const next of outputs[transition]) marked.add(next);
  }
  const keptPlaces = [...places.keys()].filter((place) => marked.has(place) || place === end);
  const keptTransitions = [...transitions.keys()].filter((transition) => missing[transition] === 0);
  const [placeAt, transitionAt] = [keptPlaces, keptTransitions].map(
    (kept) => new Map(kept.map((old, index) => [old, index])),
  );
  const net: Net = {
    name: skeleton.name,
    places: keptPlaces.map((place) => places[place]),
    transitions: keptTransitions.map((transition) => transitions[transition]),
    arcs: arcs
      .filter(({ place, transition }) => placeAt.has(place) && transitionAt.has(transition))
      .map((arc) => ({ ...arc, place: placeAt.get(arc.place)!, transition: transitionAt.get(arc.transition)! })),
    finalMarkings: [Float64Array.from(keptPlaces, (place) => Number(place === end))],
  };
  const starts = new Map<Origin, number[]>();
  for (const [origin, from] of entries)
    starts.set(
      origin,
      from.flatMap((place) => placeAt.get(place) ?? []),
    );
  const kept = keptTransitions.map((transition) => inscriptions[transition]);
  return { skeleton: net, inscriptions: kept, variables, entries: starts, end: placeAt.get(end)! };
}
