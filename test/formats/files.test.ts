import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { filesInMemory, recordingFiles, replayedFiles, type FileRecord } from "../../src/formats/files.js";
import { check } from "../../src/tasks/check/check.js";
import { DISK } from "../../src/tasks/disk.js";
import { run } from "../../src/tasks/run/run.js";
import { replying } from "../support/bpel.js";

const wsdl = readFileSync("test/support/bpel.wsdl");

test.each([
  ["p.bpel", "bpel.wsdl"],
  ["a/p.bpel", "./a/bpel.wsdl"],
  ["/a/p.bpel", "/a/bpel.wsdl"],
])("%s finds %s in memory, imported or beside it", async (name, path) => {
  const files = filesInMemory({ [path]: wsdl });
  for (const content of [replying().content, replying().content.replace(/<import .*?>/, "")])
    expect(await check({ name, content }, { files })).toMatchObject({ verdict: "holds" });
});

test("files in memory hide the disk", async () => {
  const result: any = await check(replying(), { files: filesInMemory({ "test/support/bpl.wsdl": wsdl }) });
  expect(result.error.message).toBe('Cannot import "bpel.wsdl": there is no such file. Did you mean "bpl.wsdl"?');
});

test("Orc includes from memory", async () => {
  const files = filesInMemory({ "lib/a.inc": "def f() = 7" });
  expect(await run({ name: "p.orc", content: 'include "lib/a.inc"\nf()' }, { files })).toMatchObject({ lines: ["7"] });
});

test("a record that went through JSON stands in for the disk", async () => {
  const record: FileRecord = { contents: [], folders: [] };
  await check(replying(), { files: recordingFiles(DISK, record) });
  const files = replayedFiles(JSON.parse(JSON.stringify(record)));
  expect(await check(replying(), { files })).toMatchObject({ verdict: "holds" });
});
