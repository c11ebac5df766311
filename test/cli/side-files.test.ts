import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, whynet } from "../support/cli.js";

const latin1 = (text: string) => Buffer.from(text, "latin1");
const DIAGNOSE = ["diagnose", "nets/sample-test.proc", "nets/sample-test.jsonl", "--priors"];

test.each([
  ["s.json", ["run", "nets/trip.bpel", "--scenario"]],
  ["witness.txt", ["explain", "nets/order.pnml"]],
  ["chart.md", ["compose", "nets/two-suppliers.proc", "--may"]],
  ["page.html", ["check", "nets/order.pnml", "--report"]],
])("the results do not replace %s, which the command names too", (name, args) => {
  const folder = scratchFolder({ [name]: "mine" });
  const { status, stderr } = whynet(...args, join(folder, name), "--sarif", `${folder}/./${name}`);
  expect([status, stderr]).toEqual([2, expect.stringContaining("no results are written")]);
  expect(readFileSync(join(folder, name), "utf8")).toBe("mine");
});

test("the results do not replace the contracts beside a process", () => {
  const path = join(scratchFolder({ "quote.contracts": "mine" }), "quote.contracts");
  expect(whynet("localize", "nets/quote.bpel", "--junit", path).status).toBe(2);
  expect(readFileSync(path, "utf8")).toBe("mine");
});

test("convert takes - for standard output, as --sarif does", () => {
  expect(whynet("convert", "nets/order.pnml", "--to", "lola", "--output", "-").stdout).toMatch(/^PLACE/);
});

test.each([
  ["f.task", ["check", "nets/order.pnml", "--formula"]],
  ["p.csv", DIAGNOSE],
])("a %s that cannot be read is blamed, and not the model", (name, args) => {
  const path = join(scratchFolder({ [`${name}/inside`]: "" }), name);
  expect(whynet(...args, path, "--json").results[0].error.file).toBe(path);
});

test.each([
  ["string.proc", 'process P() {\n  guard "Größe" != "Grüße"\n}', ["run"]],
  ["quoted.proc", "process P() {\n  `Prüfung A`()\n}", ["check"]],
  ["name.proc", "process P() {\n  Prüfung()\n}", ["check"]],
  ["string.orc", '-- Größe\n"Größe" = "Grüße"', ["run"]],
  ["ids.lola", "PLACE\ngröße, grüße; MARKING;", ["check"]],
  ["s.json", '{"steps":\n[{"send": "book", "input": "Köln"}]}', ["run", "nets/trip.bpel", "--scenario"]],
  ["p.csv", "Dienst;Häufigkeit\nPrüfung;0,1", DIAGNOSE],
])("%s in Latin-1 is told the cause, with the line", (name, text, args) => {
  const { results } = whynet(...args, join(scratchFolder({ [name]: latin1(text) }), name), "--json");
  expect(results[0].error).toMatchObject({ line: 2, message: expect.stringContaining("Save the file as UTF-8") });
});

test("a comment may be in Latin-1", () => {
  const folder = scratchFolder({ "p.proc": latin1("// Größe\nprocess P() { A() }") });
  expect(whynet("check", folder).status).toBe(0);
});

test("a stray token in priors has its line", () => {
  const path = join(scratchFolder({ "p.json": '{\n"SAMPLE": 0.1,\n"SEC1": high\n}' }), "p.json");
  expect(whynet(...DIAGNOSE, path, "--json").results[0].error).toMatchObject({ file: path, line: 3 });
});

test.each([
  ["s.json", ["run", "nets/trip.bpel", "--scenario"]],
  ["p.csv", DIAGNOSE],
  ["q.json", ["compose", "nets/two-suppliers.proc", "--communication"]],
])("a huge %s is refused before it is parsed", (name, args) => {
  const file = join(scratchFolder({ [name]: "A,0.1\n".repeat(1e6) }), name);
  const { error } = whynet(...args, file, "--json").results[0];
  expect(error).toEqual({ file, message: expect.stringContaining("at most 5,000,000 characters") });
});

test.each([
  ["p.proc", ["check"]],
  ["p.bpel", ["localize"]],
  ["c.mmd", ["compose", "nets/two-suppliers.proc", "--may"]],
])("a %s of millions of lines is refused", (name, args) => {
  const file = join(scratchFolder({ [name]: `${"\n".repeat(3e6)}x` }), name);
  expect(whynet(...args, file, "--json").results[0].error.message).toContain("at most 2,000,000 lines");
});
