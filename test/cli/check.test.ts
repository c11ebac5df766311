import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, whynet } from "../support/cli.js";

const [unsound, sound] = ["order", "order-repaired"].map((name) => readFileSync(`nets/${name}.pnml`, "utf8"));
/** It grows for ever, and the inhibitor arc keeps covering from proving it. */
const endless = `<pnml><net id="n"><place id="p"/><place id="q"/><transition id="t"/><transition id="u"/>
  <arc id="a" source="t" target="p"/><arc id="b" source="p" target="u"><type value="inhibitor"/></arc></net></pnml>`;

test("a folder gives one JSON line an input, in path order, and goes on after a bad one", () => {
  const folder = scratchFolder({
    "a.pnml": unsound.slice(0, 900),
    "b/c.pnml": unsound,
    "d.pnml": sound,
    "notes.txt": "",
  });
  const { status, results, stderr } = whynet("check", folder, "--json");
  expect(results.map(({ model, verdict }) => [model.slice(folder.length + 1), verdict])).toEqual([
    ["a.pnml", undefined],
    ["b/c.pnml", "violated"],
    ["d.pnml", "holds"],
  ]);
  expect(results[0].error.line).toBeGreaterThan(1);
  expect([status, stderr]).toEqual([2, ""]);
});

test("a folder ends with a summary table", () => {
  const { status, stdout } = whynet("check", scratchFolder({ "a.pnml": unsound, "b.pnml": sound }));
  expect(status).toBe(1);
  expect(stdout).toMatch(/Summary of 2 models.*a\.pnml +violated +1 +Deadlock +1.*holds +1\nviolated +1\n/s);
});

test.each([
  ["--timeout", "0.2", "time"],
  ["--memory", "4", "memory"],
])("%s ends in unknown, and a violation elsewhere outranks it", (option, value, stoppedBy) => {
  const model = join(scratchFolder({ "endless.pnml": endless }), "endless.pnml");
  const { status, results } = whynet("check", model, "--formula", "EF (p > 9000000000)", option, value, "--json");
  expect([status, results[0].verdict, results[0].stoppedBy]).toEqual([3, "unknown", stoppedBy]);
  expect(whynet("check", model, "nets/claim.pnml", "--property", "bounded", option, value).status).toBe(3);
  expect(whynet("check", "nets/order.pnml", model, "--formula", "AG NOT DEADLOCK", option, value).status).toBe(1);
});

test.each([
  [["--property", "soundnes"], 'Did you mean "soundness"?'],
  [["--formula", "EF payd > 0"], 'Did you mean "paid"?'],
  [["--keep", "Pick good"], 'Did you mean "Pick goods"?'],
  [["--timeout", "soon"], "above 0"],
  [["--property", "safe", "--formula", "EF paid > 0"], "not both"],
])("%j is bad input", (options, message) => {
  const { status, stderr } = whynet("check", "nets/order.pnml", ...options);
  expect(status).toBe(2);
  expect(stderr).toContain(message);
});

test("a net without tokens starts on its source for soundness, and is told so", () => {
  const model = join(scratchFolder({ "n.pnml": sound.replace(/<initialMarking>.*?<\/initialMarking>/, "") }), "n.pnml");
  const [{ verdict, notes }] = whynet("check", model, "--json").results;
  expect(verdict).toBe("holds");
  expect(notes[0]).toBe('The file has no tokens, so the check starts with one on "order received".');
});

test("names cannot steer the terminal", () => {
  const model = join(scratchFolder({ "n.pnml": unsound.replace("Take cash", "Take&#x9b;2J\ncash\u202e") }), "n.pnml");
  expect(whynet("check", model).stdout).toContain("Take\\u{9b}2J cash\\u{202e}");
});

test("a second question is refused, not dropped, and swapped letters get a suggestion", () => {
  const twice = whynet("check", "nets/order.pnml", "--property", "deadlock", "--property", "bounded");
  expect([twice.status, twice.stderr]).toEqual([2, expect.stringContaining("given twice")]);
  expect(whynet("check", "nets/order.pnml", "--property", "sfae").stderr).toContain('Did you mean "safe"?');
});
