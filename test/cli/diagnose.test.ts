import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, whynet } from "../support/cli.js";

const ORDERS = ["nets/order-fulfilment.proc", "nets/order-fulfilment.csv"];
const process = "process P(a) { b = S(a)\n guard G(b) }";

test("a folder pairs each process with its log, and bad input stops nothing else", () => {
  const log = "case,activity,status\n1,S,ok\n";
  const folder = scratchFolder({
    "a.proc": "process {",
    "a.csv": log,
    "b.proc": process,
    "b.csv": log,
    "c.proc": process,
  });
  const { status, results, stderr } = whynet("diagnose", folder, "--json");
  expect(results).toMatchObject([
    { error: { line: 1, column: 9 } },
    { trace: join(folder, "b.csv"), verdict: "holds" },
  ]);
  expect(stderr).toContain("c.proc");
  expect(status).toBe(2);
});

test("a log gives one object a case, or its summary", () => {
  const { status, results } = whynet("diagnose", ...ORDERS, "--json");
  expect([status, results.length]).toEqual([1, 10]);
  expect(whynet("diagnose", ...ORDERS, "--json", "--summary").results).toMatchObject([{ cases: 10, failed: 4 }]);
  expect(whynet("diagnose", ...ORDERS, "--case", "A-1001").status).toBe(0);
});

test("priors come from a file, and values cannot steer the terminal", () => {
  const folder = scratchFolder({
    "p.proc": "process P(a) { b = S(a)\n c = T(b)\n guard G(c) }",
    "p.csv": "case,activity,b,status\n1,S,\u001b[2J,ok\n1,T,,ok\n1,G,,error\n",
    "rates.txt": "Service;Rate\r\nS;0,1\r\nT;0,5\r\n",
  });
  const { stdout } = whynet("diagnose", folder, "--priors", join(folder, "rates.txt"));
  expect(stdout).toMatch(/90% +T\(/);
  expect(stdout).not.toContain("\u001b");
});

test("a .proc is checked and converted as its flow of control", () => {
  expect(whynet("check", "nets/order-fulfilment.proc", "--json").results).toMatchObject([
    { property: "soundness", verdict: "holds" },
  ]);
  expect(whynet("convert", "nets/sample-test.proc", "--to", "pnml").stdout).toContain("s = SAMPLE(spec)");
});
