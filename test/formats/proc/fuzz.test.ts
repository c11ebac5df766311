import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { diagnose } from "../../../src/index.js";
import { check } from "../../../src/tasks/check/check.js";
import { compose } from "../../../src/tasks/compose/compose.js";
import { localize } from "../../../src/tasks/localize/localize.js";
import { scratchFolder } from "../../support/cli.js";
import { fuzz } from "../../support/fuzz.js";

const sample = (name: string) => readFileSync(`nets/${name}`, "utf8");
const proc = (content: string) => ({ name: "p.proc", content });
const limit = { timeout: 1, threads: 1 };
const words =
  "while foreach invariant choose or pick after work iff null forall exists {} (a,b) .x 0.5 % / union".split(" ");
const unlocated = /no process|is empty/;

test("check answers mutated processes, or points at the fault", async () => {
  const samples = ["order-fulfilment.proc", "vegan-restaurants.proc", "sample-test.proc"].map(sample);
  const read = (text: string) => check(proc(text), { ...limit, formula: text.length % 3 ? undefined : "EF DEADLOCK" });
  expect((await fuzz(samples, read, { runs: 150, words, unlocated })).answers).toBeGreaterThan(0);
});

test("so does diagnose", async () => {
  const log = { name: "log.csv", content: sample("order-fulfilment.csv") };
  const read = async (text: string) => (await diagnose(proc(text), log, limit)).at(-1);
  const { answers } = await fuzz([sample("order-fulfilment.proc")], read, { runs: 100, words, unlocated });
  expect(answers).toBeGreaterThan(0);
});

test("so does localize", async () => {
  const counting = `service half(n: Int): Real deterministic requires n >= 0 ensures result * 2 == n
    process P(n: Int, s: String): (Real, String) requires n > 0 ensures result1 >= 0 and result2 != "" {
      i = 0 sum = 0
      while i < n invariant i >= 0 { sum = sum + half(i % 3) i = i + 1 }
      parallel { t = s + "!" } and { choose { guard sum >= 0 } or { skip } }
      return sum, t
    }`;
  const read = (text: string) => localize(proc(text), limit);
  const { answers } = await fuzz([sample("vegan-restaurants.proc"), counting], read, { runs: 40, words, unlocated });
  expect(answers).toBeGreaterThan(0);
});

test("so does compose, with data, times and Duration Calculus", async () => {
  const samples = ["travel-agency.proc", "crossing-cancel.proc", "permit.proc", "loan-approval.proc"].map(sample);
  const temporal = [...words, ..."G F X U R ^ [[ ]] len throughout sometime sent(m) done(P)".split(" ")];
  const { answers } = await fuzz(samples, (text) => compose(proc(text), limit), {
    runs: 80,
    words: temporal,
    unlocated,
  });
  expect(answers).toBeGreaterThan(0);
});

test("mutated formulas of the Duration Calculus are decided or refused", async () => {
  const process = "process P { mark a work 1..3 days choose { mark b } or { wait 2 hours mark c } }\nassert p: ";
  const samples = [
    "throughout ([a] ^ true ^ [b] implies len <= 3 days ^ [[not c]])",
    "sometime ([a] ^ len > 1 day ^ [c or b]) iff not (len == 2 days and [[done(P)]])",
  ];
  const read = (text: string) => compose(proc(process + text), limit);
  expect((await fuzz(samples, read, { runs: 100, words: ["G", "0", "1 second", "!="] })).answers).toBeGreaterThan(0);
});

test("mutated priors are used or refused", async () => {
  const samples = ['{"PackItems": 0.1,\n "*": 0.02}', "service;rate\nPackItems;0,1\nPrintLabel;5%\n"];
  const read = async (text: string) => {
    const priors = `${scratchFolder({ rates: text })}/rates`;
    return (await diagnose("nets/order-fulfilment.proc", "nets/order-fulfilment.csv", { priors, case: "A-1003" }))[0];
  };
  const { answers } = await fuzz(samples, read, { runs: 60, unlocated: /failure rate|The priors name/ });
  expect(answers).toBeGreaterThan(0);
});

const DEEP = 200_000;
test.each([
  ["brackets", `process P { x = ${"(".repeat(DEEP)}1${")".repeat(DEEP)} }`],
  ["calls", `process P { x = ${"f(".repeat(DEEP)}1${")".repeat(DEEP)} }`],
  ["sets", `process P { x = ${"{".repeat(DEEP)}${"}".repeat(DEEP)} }`],
  ["blocks", `process P { ${"if true {".repeat(DEEP)}${"}".repeat(DEEP)} }`],
  ["else if", `process P { ${"if true {} else ".repeat(DEEP)}{} }`],
  ["negations", `process P { guard ${"not ".repeat(DEEP)}true }`],
  ["operators", `process P { x = ${"1 + ".repeat(DEEP)}1 }`],
  ["fields", `process P(a) { x = a${".b".repeat(DEEP)} }`],
  ["types", `service S(x: ${"Set<".repeat(DEEP)}Int${">".repeat(DEEP)})`],
  ["quantifiers", `assume ${"forall x: Int: ".repeat(DEEP)}true`],
  ["bound names", `assume forall ${"x, ".repeat(DEEP)}y: Int: true`],
  ["instants", `assert p: ${"[".repeat(DEEP)}a${"]".repeat(DEEP)}`],
])("200,000 nested %s are refused at their place", async (_, text) => {
  expect(await compose(proc(text))).toMatchObject({ error: { message: expect.stringContaining("nested"), line: 1 } });
});

test("a formula whose chain of iff would unfold without end is refused", async () => {
  const result = await compose(proc(`process P { mark a }\nassert p: ${"F a iff ".repeat(60)}a`));
  expect(result).toMatchObject({ error: { message: expect.stringContaining('"iff"'), line: 2 } });
});
