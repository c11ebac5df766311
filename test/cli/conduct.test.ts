import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { startWhynet } from "../support/background.js";
import { switches } from "../support/campaigns.js";
import { scratchFolder, whynet } from "../support/cli.js";

const unsound = readFileSync("nets/order.pnml", "utf8");
const ENDLESS_ORC = 'def count(n) = Println("line " + n) >> count(n + 1)\ncount(0)';

function manyModels(count: number): string {
  return scratchFolder(Object.fromEntries(Array.from({ length: count }, (_, index) => [`${index}.pnml`, unsound])));
}

test.each([
  [
    ["check", "--timeout", "soon", "m.pnml"],
    "Option '--timeout <seconds>' argument 'soon' is invalid. It must be a number above 0.",
  ],
  [["states", "m.pnml", "--thread", "2"], "Unknown option '--thread'. Did you mean --threads?"],
  [["localize", "m.pnml", "--shard", "3/2"], "numbered from 1/2 to 2/2"],
  [["run", "m.pnml", "--sarif", "-"], "need a file"],
  [["check", "m.pnml", "--queu=redis://:secret@127.0.0.1"], "redis://***@127.0.0.1"],
])("with --json, %j is bad input on standard output", (args, message) => {
  const { status, results, stdout, stderr } = whynet(...args, "--json");
  expect([status, results]).toEqual([2, [{ model: "m.pnml", error: { message: expect.stringContaining(message) } }]]);
  expect(stdout + stderr).not.toContain("secret");
});

test("Ctrl-C ends the work of all threads, and leaves only whole files", async () => {
  const cwd = scratchFolder({ "a.pnml": unsound, "b.lola": switches(40), "c.lola": switches(40) });
  const args = ["check", ".", "--property", "safe", "--no-reduce", "--report", "out", "--sarif", "out/all.sarif"];
  const { child, says, ended } = startWhynet(args, { cwd });
  await says("stdout", "a.pnml");
  await sleep(600);
  child.kill("SIGINT");
  // A shell shows this as the exit code 130.
  expect(await ended).toMatchObject({ signal: "SIGINT", stderr: "" });
  expect(readdirSync(join(cwd, "out"))).toEqual(["a.pnml.html"]);
});

test("a closed pipe keeps the verdict's exit code, and the files are still written", async () => {
  const folder = manyModels(40);
  const junit = join(folder, "results.xml");
  for (const more of [[], ["--junit", junit]]) {
    const { child, ended } = startWhynet(["check", folder, ...more]);
    child.stdout.destroy();
    expect(await ended).toMatchObject({ status: 1, stderr: "" });
  }
  expect(readFileSync(junit, "utf8")).toContain("9.pnml");
  const { child, ended } = startWhynet(["check", "missing.pnml", "nets/order.pnml"]);
  child.stderr.destroy();
  expect(await ended).toMatchObject({ status: 2, stdout: expect.stringContaining("violated") });
});

test("an endless program ends with its reader", async () => {
  const { child, says, ended } = startWhynet(["run", join(scratchFolder({ "p.orc": ENDLESS_ORC }), "p.orc")]);
  await says("stdout", "line 5");
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});

test("the work waits for a slow reader", async () => {
  const folder = scratchFolder(
    Object.fromEntries(
      ["a", "b", "c"].map((name) => [`${name}.pnml`, unsound.replace("Take cash", "x".repeat(500_000))]),
    ),
  );
  const { child, ended } = startWhynet([
    "check",
    folder,
    "missing.pnml",
    "--threads",
    "1",
    "--json",
    "--junit",
    join(folder, "all.xml"),
  ]);
  child.stdout.pause();
  await sleep(1500);
  expect(existsSync(join(folder, "all.xml"))).toBe(false);
  child.stdout.resume();
  expect((await ended).results).toHaveLength(4);
});

test("states ends a folder with a summary, as check does", () => {
  expect(whynet("states", manyModels(2)).stdout).toMatch(/Summary of 2 models.*\ncounted +2\nunknown +0\n/s);
});

test("a folder is converted into a folder, and no model is replaced", () => {
  const folder = scratchFolder({ "a.pnml": unsound, "a.lola": switches(1), "sub/b.pnml": unsound });
  expect(whynet("convert", folder, "--to", "lola").stderr).toContain("a folder as --output");
  expect(whynet("convert", folder, "--to", "lola", "--output", folder).status).toBe(0);
  expect(readFileSync(join(folder, "a.lola"), "utf8")).toBe(switches(1));
  expect(readdirSync(folder, { recursive: true })).toEqual(
    expect.arrayContaining(["a.pnml.lola", join("sub", "b.lola")]),
  );
});

test("without a queue, nothing of one is loaded", () => {
  const env = { ...process.env, NODE_DEBUG: "module" };
  const loaded = (...args: string[]) =>
    spawnSync(process.execPath, ["bin/whynet", ...args], { env, encoding: "utf8", maxBuffer: 2 ** 30 }).stderr;
  expect(loaded("check", "nets/order.pnml", "nets/claim.pnml")).not.toMatch(/bullmq|ioredis/);
  expect(loaded("check", "nets/order.pnml", "--queue", "no URL")).toMatch(/bullmq/);
});
