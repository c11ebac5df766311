import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check, compose, diagnose, explain, localize, run, states, toJunit, toSarif } from "../../src/index.js";
import { PipelineFiles } from "../../src/tasks/pipeline-files.js";
import { scratchFolder, whynet } from "../support/cli.js";
import { fuzz } from "../support/fuzz.js";
import { junitCases } from "../support/junit.js";
import { expectOutputOf, sarifRun } from "../support/schemas.js";

const ORDER = readFileSync("nets/order.pnml", "utf8");

const resultsOf = (results: any, options = {}): any[] => sarifRun(toSarif(results, options)).results;
const kindsOf = (results: any) => junitCases(toJunit(results)).map(({ kind }) => kind);
const fingerprintsOf = (results: any) => resultsOf(results).map((each) => each.partialFingerprints);

/** What the user's file holds from a location to the end of its line. */
function textAt({ physicalLocation: { artifactLocation, region } }: any): string {
  const lines = readFileSync(decodeURIComponent(artifactLocation.uri), "utf8").split("\n");
  return lines[region.startLine - 1].slice((region.startColumn ?? 1) - 1).trim();
}

const stepsOf = (result: any): any[] => result.codeFlows[0].threadFlows[0].locations.map((step: any) => step.location);

describe("each command's findings stand at the user's own element", () => {
  test("a net, with its rule, its essential path and its repairs", async () => {
    const { results, tool } = sarifRun(toSarif(await check("nets/order.pnml")));
    const [result] = results;
    expect(results).toMatchObject([{ ruleId: "deadlock", level: "error" }]);
    expect(tool.driver.rules[result.ruleIndex]).toMatchObject({
      id: "deadlock",
      help: { text: expect.stringMatching(/stuck/) },
    });
    expect(textAt(result.locations[0])).toMatch(/^<transition id="ship"/);
    expect(stepsOf(result).map((step) => /id="(\w+)"/.exec(textAt(step))![1])).toEqual(["accept", "payCash", "pack"]);
    expect(stepsOf(result)[1].message.text).toBe('cause: "Take cash" instead of "Send invoice"');
    expect(result.message.text).toContain('\nRepair: Add an arc from "File receipt" to "paid"');
  });

  test.each([
    ["BPMN", () => check("nets/trip.bpmn"), "deadlock", /^<parallelGateway id="join"/],
    ["BPEL", () => check("nets/trip.bpel"), "missing-reply", /^<receive name="Order"/],
    ["a formula", () => check("nets/order.pnml", { formula: "AG paid = 0" }), "property", /^<place id="paid"/],
    ["explain", () => explain("nets/order.pnml", "nets/order.path"), "deadlock", /^<transition id="ship"/],
    ["diagnose", () => diagnose("nets/sample-test.proc", "nets/sample-test.jsonl"), "failed-case", /"t8"/],
    ["localize", () => localize("nets/vegan-restaurants.proc"), "contract", /^if not isGoodRating/],
    ["compose", () => compose("nets/waste-plant"), "property", /^<\w+ name="conference"/],
    ["run", () => run("nets/best-offer.orc", { races: true }), "race", /best_offer/],
  ])("%s", async (_, task, ruleId, text) => {
    const results = await task();
    const [result] = resultsOf(results);
    expect(result).toMatchObject({ ruleId, level: "error" });
    expect(textAt(result.locations[0])).toMatch(text);
    expect(junitCases(toJunit(results)).filter(({ kind }) => kind !== "passed")).toMatchObject([
      { kind: "failure", type: ruleId },
    ]);
  });

  test("a composition's path leads through the files of its parties", async () => {
    const [result] = resultsOf(await compose("nets/waste-plant"));
    const files = stepsOf(result).map((step) => step.physicalLocation.artifactLocation.uri);
    expect(new Set(files)).toEqual(
      new Set(["office", "town", "committee"].map((name) => `nets/waste-plant/${name}.bpel`)),
    );
    expect(textAt(result.relatedLocations[0])).toMatch(/^calledInTime/);
  });
});

test("what holds gives no result and a test that passes, even with a witness", async () => {
  const results = [
    await check("nets/order-repaired.pnml"),
    await check("nets/order.pnml", { formula: "EF paid = 1" }),
    await compose("nets/crossing-cancel.proc"),
  ];
  expect(sarifRun(toSarif(results))).toMatchObject({ results: [], artifacts: { length: 3 } });
  expect(kindsOf(results)).toEqual(["passed", "passed", "passed"]);
  expect([resultsOf([]), kindsOf([])]).toEqual([[], []]);
});

test("a violation without a witness is reported too", async () => {
  const result = await check("nets/mutex.lola", { formula: "EF FALSE" });
  expect(resultsOf(result)).toMatchObject([
    { ruleId: "property", message: { text: expect.stringMatching(/^"EF FALSE" is violated/) } },
  ]);
  expect(kindsOf(result)).toEqual(["failure"]);
});

test("an undecided input never passes, in any command", async () => {
  const options = { signal: AbortSignal.abort() };
  const results = [
    await check("nets/order.pnml", options),
    ...(await diagnose("nets/sample-test.proc", "nets/sample-test.jsonl", options)),
    await localize("nets/vegan-restaurants.proc", options),
    await compose("nets/permit.proc", options),
    await run("nets/best-offer.orc", { ...options, races: true }),
  ];
  const expected = { ruleId: "undecided", level: "warning", message: { text: expect.stringContaining("cancelled") } };
  expect(resultsOf(results)).toMatchObject(results.map(() => expected));
  for (const result of results) expect(kindsOf(result)).toContain("skipped");
});

test("a bad input is an error at its line, or at the model if an option is at fault", async () => {
  const results = [
    await check({ name: "a.lola", content: "PLACE p;\n\nMARKING q;" }),
    await check("nets/order.pnml", { formula: "AG    paix = 0" }),
  ];
  expect(resultsOf(results).map(({ ruleId, locations }) => [ruleId, locations[0].physicalLocation])).toMatchObject([
    ["bad-input", { artifactLocation: { uri: "a.lola" }, region: { startLine: 3, startColumn: 9 } }],
    ["bad-input", { artifactLocation: { uri: "nets/order.pnml" }, region: { startLine: 1 } }],
  ]);
  expect(kindsOf(results)).toEqual(["error", "error"]);
});

test("races that were not asked about are warnings", async () => {
  const result = await run("nets/best-offer.orc");
  expect(new Set(resultsOf(result).map(({ level }) => level))).toEqual(new Set(["warning"]));
  expect(kindsOf(result)).toEqual(["passed"]);
});

test.each([
  ["./my models/ü #1?%.pnml", {}, { uri: "my%20models/%C3%BC%20%231%3F%25.pnml", uriBaseId: "SRCROOT" }],
  ["a:b\ud800.pnml", {}, { uri: "a%3Ab%EF%BF%BD.pnml", uriBaseId: "SRCROOT" }],
  [join(process.cwd(), "a/b.pnml"), {}, { uri: "a/b.pnml", uriBaseId: "SRCROOT" }],
  ["/repository/a/b.pnml", { root: "/repository/" }, { uri: "a/b.pnml", uriBaseId: "SRCROOT" }],
  ["/elsewhere/a b.pnml", { root: "/repository" }, { uri: "file:///elsewhere/a%20b.pnml" }],
  ["D:\\models\\a.pnml", { root: "C:\\repository" }, { uri: "file:///D:/models/a.pnml" }],
])("the file %j has a valid URI", async (name, options, expected) => {
  const [result] = resultsOf(await check({ name, content: ORDER }), options);
  expect(result.locations[0].physicalLocation.artifactLocation).toEqual(expected);
});

test("a fingerprint stays when lines move, and differs between findings", async () => {
  const proc = readFileSync("nets/two-suppliers.proc", "utf8");
  const [before, after] = await Promise.all(
    ["", "\n\n"].map(async (gap) =>
      fingerprintsOf([
        await check({ name: "a.pnml", content: ORDER.replace("<net", `${gap}<net`) }),
        await check({ name: "b.pnml", content: ORDER }),
        await compose({ name: "c.proc", content: gap + proc }, { communication: "synchronous" }),
      ]),
    ),
  );
  expect(after).toEqual(before);
  expect(new Set(before.map((each) => each["whynet/v1"])).size).toBe(4);
});

test("the user's text stays text", async () => {
  const checked: any = await check({ name: 'a<&"\u001b.pnml', content: ORDER.replaceAll('"ship"', '"__proto__"') });
  const message = "{0} \\[x](1) ]]> </failure> \u0000\u001b[31m\uffff\ud800";
  const result = { ...checked, findings: [{ ...checked.findings[0], message }] };
  const [{ message: inSarif, locations }] = resultsOf(result);
  expect(inSarif.text).toContain(String.raw`{{0}} \\\[x\](1) \]\]> </failure> \u{{0}}\u{{1b}}\[31m`);
  expect(locations[0].physicalLocation.region.startLine).toBe(26);
  const [inJunit] = junitCases(toJunit(result));
  expect(inJunit.name).toBe('a<&"\\u{1b}.pnml: soundness');
  for (const text of [inJunit.message, inJunit.text])
    expect(text).toContain(`${String.raw`{0} \[x](1) ]]> </failure> \u{0}\u{1b}[31m`}\ufffd\ufffd`);
});

test("a long path and many results stay within GitHub's limits, and the log says what is left out", async () => {
  const checked: any = await check("nets/order.pnml");
  const [finding] = checked.findings;
  const steps = Array.from({ length: 20_000 }, () => finding.explanation.steps[0]);
  const dead = Array.from({ length: 25_002 }, () => ({ kind: "dead-transition", message: "Dead", elements: ["ship"] }));
  const result = { ...checked, findings: [{ ...finding, explanation: { steps, forced: true } }, ...dead] };
  const { results, invocations } = JSON.parse(toSarif(result)).runs[0];
  expect([results.length, stepsOf(results[0]).length]).toEqual([25_000, 1000]);
  expect(stepsOf(results[0])[500].message.text).toBe("… 19,001 steps more");
  expect(invocations[0].toolExecutionNotifications[0].message.text).toMatch(/^3 further results/);
  expect(junitCases(toJunit(result))[0].text).toMatch(/lines more$/);
});

test("what is no verdict is refused, not passed over", async () => {
  for (const wrong of [check("nets/order.pnml"), await states("nets/order.pnml")])
    expect(() => toSarif(wrong as any)).toThrow("This is no result");
});

test("the files never replace a model or each other, and one that fails does not lose the other", async () => {
  const folder = scratchFolder({ "model.xml": ORDER, "earlier.xml": "<testsuites/>" });
  const [model, earlier] = [join(folder, "model.xml"), join(folder, "earlier.xml")];
  for (const options of [{ junit: model }, { sarif: "new.bpmn" }, { sarif: "-", junit: "-" }])
    expect(new PipelineFiles(options).refusal).toBeDefined();
  const files = new PipelineFiles({ sarif: join(model, "out.sarif"), junit: earlier });
  files.add(await check(model));
  expect(await files.finish()).toMatchObject([{ error: { message: expect.stringMatching(/^Cannot write/) } }]);
  expect(junitCases(readFileSync(earlier, "utf8"))).toMatchObject([{ kind: "failure" }]);
});

test.each([
  "check nets/order.pnml missing.pnml",
  "explain nets/order.pnml nets/order.path",
  "diagnose nets/order-fulfilment.proc nets/order-fulfilment.csv --summary",
  "localize nets/vegan-restaurants.proc",
  "compose nets/permit.proc",
  "run nets/best-offer.orc --races",
])("whynet %s writes one format to a file, and only the other to standard output", (line) => {
  const file = join(scratchFolder(), "new/results.xml");
  const { stdout, status } = whynet(...line.split(" "), "--sarif", "-", "--junit", file);
  const failing = junitCases(readFileSync(file, "utf8")).filter(({ kind }) => kind !== "passed");
  expect(status).toBe(line.includes("missing") ? 2 : 1);
  expect(failing.length).toBeGreaterThan(0);
  expect(new Set(sarifRun(stdout).results.map(({ ruleId }: any) => ruleId))).toEqual(
    new Set(failing.map(({ type }) => type)),
  );
});

test("whatever a damaged model gives is valid as JSON, SARIF and JUnit", async () => {
  const { answers, errors } = await fuzz(
    [ORDER, readFileSync("nets/trip.bpmn", "utf8")],
    async (content) => {
      const result = await check({ name: "model.xml", content }, { timeout: 2, repairs: "quick" });
      expectOutputOf("check", result);
      expect(resultsOf(result).length > 0).toBe(kindsOf(result)[0] !== "passed");
      return result;
    },
    { runs: 100, unlocated: /is empty|format of this file/ },
  );
  expect(Math.min(answers, errors)).toBeGreaterThan(0);
});
