import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, whynet } from "../support/cli.js";

const MOVE = "TRANSITION move CONSUME a: 1; PRODUCE b: 2;";
const NETS = {
  "counted.lola": `PLACE a, b; MARKING a: 2; ${MOVE}`,
  "empty.lola": `PLACE a, b; MARKING ; ${MOVE}`,
  "large.lola": `PLACE a, b; MARKING a: 100000000; ${MOVE}`,
  "pump.lola": "PLACE a, b; MARKING a: 1; TRANSITION pump CONSUME a: 1; PRODUCE a: 1, b: 1;",
};

function states(name: string, ...options: string[]) {
  return whynet("states", join(scratchFolder(NETS), name), ...options);
}

test("prints the figures as strings, and as text", () => {
  const { status, results } = states("counted.lola", "--json");
  expect(status).toBe(0);
  expect(results).toMatchObject([
    { states: "3", edges: "2", maxTokenInPlace: "4", maxTokenPerMarking: "4", deadMarkings: "1" },
  ]);
  expect(states("counted.lola").stdout).toContain("counted.lola: 3 states, 2 edges");
});

test("names a place that grows without limit", () => {
  expect(states("pump.lola", "--json").results).toMatchObject([{ states: "+inf", unboundedPlaces: ["b"] }]);
  expect(states("pump.lola").stdout).toContain('without limit on "b"');
});

test("starts a net without tokens from its source only when asked", () => {
  expect(states("empty.lola").stdout).toMatch(/1 state, 0 edges[^]*--from-source starts with one on "a"/);
  expect(states("empty.lola", "--json", "--from-source").results).toMatchObject([{ states: "2" }]);
});

test("gives no figures when the memory runs out", () => {
  const { status, results } = states("large.lola", "--json", "--memory", "2");
  expect(status).toBe(3);
  expect(results).toMatchObject([{ verdict: "unknown", stoppedBy: "memory" }]);
  expect(results[0]).not.toHaveProperty("states");
});

test("goes on after bad input", () => {
  const { status, results } = states("missing.lola", join(scratchFolder(NETS), "counted.lola"), "--json");
  expect(status).toBe(2);
  expect(results).toMatchObject([{ error: {} }, { states: "3" }]);
});
