import { expect } from "vitest";
import type { Finding } from "../../src/check/finding.js";
import { explainAll } from "../../src/check/findings.js";
import { decideProperty, type Property } from "../../src/check/properties.js";
import { Budget } from "../../src/core/budget.js";
import type { ExplainOptions } from "../../src/explain/explain-fault.js";
import type { Net } from "../../src/net/net.js";
import { NetSpace } from "../../src/query/net-space.js";
import { plainFire, type PlainState } from "./plain-search.js";

export async function checkNet(
  net: Net,
  property: Property = "soundness",
  options: ExplainOptions & { reduce?: boolean } = {},
) {
  const space = new NetSpace(net, new Budget({ timeout: 20 }), options.reduce);
  const decision = await decideProperty(space, property);
  const explained = await explainAll(space, decision, options);
  return { ...decision, findings: explained.map(({ finding }) => finding), states: space.states };
}

/** Fires the witness by the plain rule, and expects it to end in the stated marking. */
export function expectReplay(net: Net, finding: Finding): number[] {
  let marking = net.places.map(({ tokens }) => tokens);
  for (const id of finding.witness!) {
    marking = plainFire(
      net,
      marking,
      net.transitions.findIndex((transition) => transition.id === id),
    )!;
    expect(marking).toBeDefined();
  }
  expect(finding.marking).toEqual(
    Object.fromEntries(net.places.map(({ id }, place) => [id, marking[place]]).filter(([, tokens]) => tokens)),
  );
  return marking;
}

/** Whether a state that passes can be reached from every state. */
export function alwaysReaches(states: PlainState[], passes: (state: PlainState) => boolean): boolean {
  const reaches = states.map(passes);
  for (let grown = true; grown;) {
    grown = false;
    for (let index = states.length - 1; index >= 0; index--) {
      if (!reaches[index] && states[index].edges.some(({ target }) => reaches[target])) grown = reaches[index] = true;
    }
  }
  return reaches.every(Boolean);
}

export function rolesOf(finding: Finding): string[] {
  return finding.explanation!.steps.map(({ transition, role }) => `${transition} ${role}`);
}
