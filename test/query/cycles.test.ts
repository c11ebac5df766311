import { expect, test } from "vitest";
import { compile } from "../../src/net/structure.js";
import { withoutBranchCycles } from "../../src/query/cycles.js";
import { netOf } from "../support/nets.js";

const net = netOf(
  { i: 1 },
  "fork: i -> a x",
  "go: a -> b",
  "back: b -> a",
  "exit: b -> c",
  "one: x -> y",
  "two: y -> z",
  "pump: b -> a more",
);
const ids = net.transitions.map(({ id }) => id);

test.each([
  ["a cycle of the whole marking", "fork go back go back go exit", "fork go exit"],
  ["a cycle of one branch while another goes on", "fork go one back two go exit", "fork one two go exit"],
  ["no loop that leaves something behind", "fork go pump go exit", "fork go pump go exit"],
])("cuts %s", (_, given, left) => {
  const path = given.split(" ").map((id) => ids.indexOf(id));
  expect(
    withoutBranchCycles(compile(net), path)
      .map((transition) => ids[transition])
      .join(" "),
  ).toBe(left);
});
