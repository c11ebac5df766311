import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { scratchFolder, whynet } from "./support/cli.js";
import { expectOutputOf } from "./support/schemas.js";

const COMMANDS = readdirSync("schemas").map((file) => file.replace(".json", ""));

test.each([
  "check nets missing.pnml --full",
  "check nets --timeout 0.000001",
  "check nets/philosophers.pnml nets/mutex.lola --property live",
  "check nets/order.pnml --formula AF(FALSE)",
  "check nets/trip.bpmn --fix <folder>/fixed.bpmn --report <folder>/page.html",
  "explain nets/order.pnml nets/order.path --full",
  "explain nets/order.pnml nets/mutex.lola",
  "states nets missing.pnml",
  "states nets/order.pnml --timeout 0.000001",
  "mcc <folder> StateSpace",
  "mcc <folder> ReachabilityDeadlock",
  "mcc <folder> CTLFireability",
  "convert nets/trip.bpmn --to lola",
  "convert nets/order.pnml --output <folder>/order.dot",
  "convert nets/order.pnml --to lola --timeout 0.000001",
  "diagnose nets",
  "diagnose nets --summary",
  "diagnose nets --timeout 0.000001",
  "diagnose nets/sample-test.proc nets/trip.jsonl nets/order.pnml",
  "diagnose nets/order.pnml",
  "localize nets/vegan-restaurants.proc nets/quote.bpel nets/order.pnml",
  "localize nets/vegan-restaurants.proc --timeout 0.000001",
  "compose nets/crossing-cancel.proc --communication synchronous --full",
  "compose nets/two-suppliers.proc --communication pairwise --bound 1",
  "compose nets/permit.proc",
  "compose nets/waste-plant",
  "compose nets/permit.proc --timeout 0.000001",
  "compose nets/order.pnml",
  "run nets/best-offer.orc nets/order.pnml --races --why 31",
  "run nets/trip.bpel --scenario nets/trip.scenario.json --all",
  "run nets/best-offer.orc --timeout 0.000001",
])("whynet %s prints what its schema declares, and no more", (line) => {
  const folder = scratchFolder({ "model.pnml": readFileSync("nets/order.pnml") });
  const args = line.split(" ").map((word) => (word.startsWith("<folder>") ? join(folder, word.slice(8)) : word));
  const { results } = whynet(...args, "--json");
  expect(results.length).toBeGreaterThan(0);
  for (const result of results) expectOutputOf(args[0], result);
});

test("every command that takes --json has a schema", () => {
  const listed = [
    ...whynet("--help")
      .stdout.split("Commands:")[1]
      .matchAll(/^ {2}([a-z]+) /gm),
  ].map(([, name]) => name);
  const withJson = listed.filter((name) => name !== "help" && /^ {2}--json/m.test(whynet(name, "--help").stdout));
  expect(COMMANDS).toEqual(withJson.sort());
  for (const name of COMMANDS) expect(JSON.parse(whynet("schema", name).stdout).title).toContain(name);
});

test("a consumer's schema accepts a later field, but not a wrong or a missing one", () => {
  const validate = new Ajv({ allowUnionTypes: true }).compile(JSON.parse(readFileSync("schemas/check.json", "utf8")));
  const [result] = whynet("check", "nets/order.pnml", "--json").results;
  const later = { ...result, findings: [{ ...result.findings[0], later: 1 }] };
  expect(validate(later)).toBe(true);
  expect(() => expectOutputOf("check", later)).toThrow();
  expect(validate({ ...result, verdict: "maybe" })).toBe(false);
  expect(validate({ ...result, findings: undefined })).toBe(false);
});
