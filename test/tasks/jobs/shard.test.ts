import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { collected } from "../../../src/core/arrays.js";
import { checkAll, diagnose, diagnoseAll, statesAll } from "../../../src/index.js";
import { scratchFolder, whynet } from "../../support/cli.js";

const net = readFileSync("nets/order-repaired.pnml", "utf8");
const NAMES = ["B.pnml", "a.pnml", "c/d.pnml", "c/é.pnml", "e.pnml", "f.pnml", "g.pnml"];
const FILES = Object.fromEntries(NAMES.map((name) => [name, net]));
const SHARDS = ["1/3", "2/3", "3/3"];

test("shards split the models evenly, wherever they lie and however they are listed", async () => {
  const split = async (paths: string[]) => {
    const shards = await Promise.all(SHARDS.map((shard) => collected(statesAll(paths, { shard }))));
    return shards.map((results) => results.map(({ model }) => basename(model)).sort());
  };
  const shards = await split([scratchFolder(FILES)]);
  expect(shards).toEqual([
    ["B.pnml", "g.pnml", "é.pnml"],
    ["a.pnml", "e.pnml"],
    ["d.pnml", "f.pnml"],
  ]);
  const elsewhere = scratchFolder(FILES);
  expect(await split(NAMES.toReversed().map((name) => join(elsewhere, name)))).toEqual(shards);
});

test("the cases of a log are dealt out too", async () => {
  const log = ["nets/order-fulfilment.proc", "nets/order-fulfilment.csv"] as const;
  const cases = (await diagnose(...log)).map((result) => result.case);
  const shards = await Promise.all(SHARDS.map((shard) => diagnose(...log, { shard })));
  expect(shards.map(({ length }) => length)).toEqual([4, 3, 3]);
  expect(shards.flatMap((results) => results.map((result) => result.case)).sort()).toEqual(cases.sort());
});

test("logs of one case spread evenly, and a bad process or log is reported once", async () => {
  const files = ["a", "b", "c", "d", "e", "f"].flatMap((name) => [
    [`${name}.proc`, name === "b" ? "process {" : "process P(a) { b = S(a) }"],
    [`${name}.csv`, name === "c" ? "" : "case,activity\n1,S\n"],
  ]);
  const folder = scratchFolder(Object.fromEntries(files));
  const shards = await Promise.all(SHARDS.map((shard) => collected(diagnoseAll(folder, [], { shard }))));
  expect(shards.map((results) => results.map(({ model }) => basename(model)[0]).join(""))).toEqual(["ad", "be", "cf"]);
});

test("the pages of different shards have different names", async () => {
  const folder = scratchFolder({ "a/n.pnml": net, "b/n.pnml": net });
  const report = join(folder, "report");
  for (const shard of ["1/2", "2/2"]) await collected(checkAll(folder, { shard, report }));
  expect(readdirSync(report)).toEqual(expect.arrayContaining(["n.pnml.html", "n.pnml-2.html"]));
});

test("an empty shard is no error", () => {
  expect(whynet("check", "nets/order.pnml", "--shard", "2/2", "--json")).toMatchObject({
    status: 0,
    stdout: "",
    stderr: "",
  });
  expect(whynet("diagnose", "nets/sample-test.proc", "--shard", "2/2")).toMatchObject({
    status: 0,
    stdout: "The shard 2/2 has no input.\n",
  });
});

test.each([
  ["0/3", "numbered from 1/3 to 3/3"],
  ["4/3", "numbered from 1/3 to 3/3"],
  ["1/0", "at least one"],
  ["2", "the form i/n"],
  ["1.5/3", "the form i/n"],
])("the shard %s is refused", async (shard, message) => {
  expect(await collected(checkAll("nets/order.pnml", { shard }))).toMatchObject([
    { error: { message: expect.stringContaining(message) } },
  ]);
});
