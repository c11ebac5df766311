import { afterAll, beforeAll } from "vitest";
import { Forcing } from "../../src/explain/forcing.js";
import { MarkingSystem } from "../../src/net/marking-system.js";
import { NetSpace } from "../../src/query/net-space.js";

/** Within the current suite, small nets take the ways that otherwise only large ones do. */
export function asIfLarge(): void {
  const usual = [MarkingSystem.mostListed, NetSpace.workForAllPeaks, Forcing.fewDecisions, NetSpace.leastLarge];
  const set = (values: number[]) =>
    void ([MarkingSystem.mostListed, NetSpace.workForAllPeaks, Forcing.fewDecisions, NetSpace.leastLarge] = values);
  beforeAll(() => set([1, 0, 0, 0]));
  afterAll(() => set(usual));
}
