import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Budget } from "../../../src/core/budget.js";
import { diagramOf } from "../../../src/formats/bpmn/diagram.js";
import { readBpmn } from "../../../src/formats/bpmn/read.js";
import { check } from "../../../src/tasks/check/check.js";
import { bpmnOf } from "../../support/bpmn-sketch.js";
import { scratchFolder } from "../../support/cli.js";
import { checkSketch } from "../../support/bpmn.js";

async function drawn(text: string) {
  return diagramOf(text, (await readBpmn(text, new Budget())).bpmn);
}

test.each([
  ["s:start>x:xor>a>j:and>e:end x>b>j", { action: "change-gateway", node: "j", gateway: "exclusive" }],
  ["s:start>f:and>a>m:xor>e:end f>b>m", { action: "change-gateway", node: "m", gateway: "parallel" }],
  ["s:start>f:and>a>c>e:end f>b>c", { action: "add-join", node: "c", gateway: "parallel" }],
  [
    "s:start>x:xor>a x>b | t:start>r:xor>c:catch/message r>d:catch/message a~c b~d",
    { node: "r", gateway: "eventBased" },
  ],
])("the best repair of %s", async (text, edit) => {
  expect((await checkSketch(text)).findings[0].repairs[0]).toMatchObject({ sound: true, edits: [edit] });
});

test("the default effort stops at its states, and the full one repairs every fault", async () => {
  const pool = (n: number) => `s${n}:start>x${n}:xor>a${n}>j${n}:and>e${n}:end x${n}>j${n}`;
  const text = [0, 1, 2, 3, 4].map(pool).join(" | ");
  const repaired = async (repairs?: "full") =>
    (await checkSketch(text, { repairs })).findings.filter((finding: any) => finding.repairs).length;
  expect(await repaired("full")).toBe(5);
  expect(await repaired()).toBeGreaterThan(0);
  expect(await repaired()).toBeLessThan(5);
});

test("--fix changes the gateway and nothing else", async () => {
  const fix = join(scratchFolder(), "trip.bpmn");
  expect(await check("nets/trip.bpmn", { fix })).toMatchObject({ verdict: "violated", fix: { sound: true } });
  const expected = readFileSync("nets/trip.bpmn", "utf8").replace(
    'parallelGateway id="join"',
    'inclusiveGateway id="join"',
  );
  expect(readFileSync(fix, "utf8")).toBe(expected);
});

test("--fix mends one fault after the other, draws a new gateway, and keeps the names of a Latin-1 file", async () => {
  const { xml } = await drawn(bpmnOf("s:start>x:xor>a>j:and>f:and>c>d>e:end x>*b>j f>g>d"));
  const fix = join(scratchFolder(), "two.bpmn");
  writeFileSync(
    fix,
    `<?xml version="1.0" encoding="ISO-8859-1"?>\n${xml.replace('name="A"', 'name="Prüfen"')}`,
    "latin1",
  );
  const result: any = await check(fix, { fix });
  expect(result.fix.repairs).toHaveLength(2);
  expect(await check(fix)).toMatchObject({ verdict: "holds" });
  const { planes, isLaidOut } = await drawn(readFileSync(fix, "utf8"));
  expect(isLaidOut).toBe(false);
  expect(planes[0].shapes.map(({ id, name }) => name ?? id)).toEqual(expect.arrayContaining(["d_join", "Prüfen"]));
});

test("--fix writes nothing without a repair, and only BPMN", async () => {
  const fix = join(scratchFolder(), "none.bpmn");
  expect((await checkSketch("s:start>a>b>a", { fix })).notes[0]).toMatch(/^No checked repair/);
  expect(existsSync(fix)).toBe(false);
  expect(await check("nets/order.pnml", { fix })).toMatchObject({
    error: { message: "--fix is for BPMN models only." },
  });
  expect(await check("nets/trip.bpmn", { fix: join(scratchFolder(), "notes.txt") })).toHaveProperty("error");
});
