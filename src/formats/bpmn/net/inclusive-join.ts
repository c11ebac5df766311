import { lists } from "../../../core/arrays.js";
import type { FlowNode } from "../elements.js";
import type { Block } from "./branches.js";
import { isControl, type Scope } from "./draft.js";
import { interrupts } from "./events.js";
import type { Outcome, Wiring } from "./wiring.js";

export interface InclusiveJoin {
  readonly node: FlowNode;
  readonly scope: Scope;
  readonly inputs: readonly number[];
  readonly outcomes: readonly Outcome[];
}

/**
 * Gives each join a step for each set of its flows that can hold tokens. By BPMN 2.0, table 13.3, it waits while a
 * token of its scope could reach one of its empty flows and none of its filled ones, without passing the join.
 * A boundary event that does not interrupt can fill a flow, but with a new token: the activity's own is still to come.
 * All other steps must be in place, since they tell where a token can go.
 */
export function wireInclusiveJoins(
  wiring: Wiring,
  joins: readonly InclusiveJoin[],
  blocks: ReadonlyMap<FlowNode, Block>,
): void {
  if (joins.length === 0) return;
  const feeders = lists<{ readonly node?: FlowNode; readonly from: readonly number[] }>(wiring.spots.length);
  const isCaught = (place: number): boolean => wiring.spots[place].suffix === "caught";
  for (const step of wiring.steps) {
    // A signal's throw also moves the tokens that listen for it, but its own token does not go their way.
    const isBroadcast = step.to.some(isCaught);
    const feeder = isBroadcast ? { node: step.node, from: step.from.slice(0, 1) } : step;
    for (const place of step.to) {
      if (!isBroadcast || !(isCaught(place) || step.from.indexOf(place) > 0)) feeders[place].push(feeder);
    }
  }
  for (const lead of wiring.leads) for (const place of lead.to) feeders[place].push(lead);
  for (const { node, inputs, outcomes } of joins) {
    const feeder = { node, from: inputs };
    for (const place of new Set(outcomes.flatMap(({ to }) => to))) feeders[place].push(feeder);
  }
  const hasSidelines = wiring.definitions.nodes.some(isSideline);
  for (const { node, scope, inputs, outcomes } of joins) {
    // A token before the split of a block can reach all of the join's flows, so it never holds the join up.
    const split = blocks.get(node)?.split;
    const reachesBy = (mayBranchOff: boolean): Map<number, number[]> => {
      const reaches = new Map<number, number[]>();
      for (const input of inputs) {
        wiring.budget?.check();
        const upstream = new Set([input]);
        for (const place of upstream) {
          if (reaches.get(place)?.push(input) === undefined) reaches.set(place, [input]);
          for (const feeder of feeders[place]) {
            if (feeder.node === node || (split && feeder.node === split)) continue;
            for (const before of feeder.from) {
              if (!mayBranchOff && isSideline(feeder.node) && !isCaught(before)) continue;
              if (wiring.scopes[before] === scope && isControl(wiring.spots[before])) upstream.add(before);
            }
          }
        }
      }
      return reaches;
    };
    const supplies = reachesBy(true);
    const arrives = hasSidelines ? reachesBy(false) : supplies;
    const partial = [...supplies].filter(([at]) => arrives.get(at)?.length !== inputs.length);
    for (const from of wiring.subsets(node, inputs)) {
      const filled = new Set(from);
      const isFilled = (input: number): boolean => filled.has(input);
      const unless = partial
        .filter(([at, supplied]) => !supplied.every(isFilled) && !arrives.get(at)?.some(isFilled))
        .map(([at]) => at);
      for (const outcome of outcomes) wiring.step(node, "run", { ...outcome, from, unless });
    }
  }
}

function isSideline(node: FlowNode | undefined): boolean {
  return node?.kind === "boundary" && !interrupts(node);
}
