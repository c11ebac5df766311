import { expect, test } from "vitest";
import { compose } from "../../src/tasks/compose/compose.js";
import { times } from "../support/times.js";

const composed = (content: string, options = {}) => compose({ name: "p.proc", content }, options) as Promise<any>;

test("without loops, a queue may hold any number of messages", async () => {
  const [sends, receives] = [times(1100, (at) => `send m${at} to B`), times(1100, (at) => `receive m${at} from A`)];
  const text = `process A { ${sends.join(" ")} send go to B } process B { receive go from A ${receives.join(" ")} }`;
  expect(await composed(text, { communication: "pairwise" })).toMatchObject({ findings: [{ kind: "deadlock" }] });
  expect(await composed(text.replace("receive go from A", "").replace("send go to B", ""))).toMatchObject({
    verdict: "holds",
  });
});

test("a bound above the usual limit is searched to its end", async () => {
  const text = "process P { while true { send m to Q } } process Q { receive other from P }";
  expect(await composed(text, { communication: "pairwise", bound: 1100 })).toMatchObject({
    findings: [{ kind: "deadlock" }],
  });
});

test("among many branches, a race and a choice are still tried both ways", async () => {
  const idle = times(60, (at) => `{ v${at} = ${at} choose { skip } or { skip } }`).join(" and ");
  const text = (last: string) =>
    `process P { parallel ${idle} and { x = 1 } and { x = 2 } and { choose { y = 1 } or { y = 2 } } ${last} }`;
  for (const last of ["guard x == 1", "guard x == 2", "guard y == 1", "guard y == 2"])
    expect(await composed(text(last)), last).toMatchObject({ verdict: "violated", findings: [{ kind: "deadlock" }] });
  expect(await composed(text("guard x + v59 > 59"))).toMatchObject({ verdict: "holds" });
});

test("a choice is told by the first statement of its branch", async () => {
  const { findings } = await composed(
    "process P { choose { send a to Q } or { skip } } process Q { receive a from P }",
  );
  expect(findings[0].explanation.steps).toContainEqual(
    expect.objectContaining({ name: "P: choose { skip }", instead: ["P: choose { send a to Q }"] }),
  );
});
