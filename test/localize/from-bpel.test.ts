import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localize } from "../../src/tasks/localize/localize.js";
import { scratchFolder } from "../support/cli.js";

const SLOW = { timeout: 60_000 };

/** Localises the example with the changes made in whichever file has their text. */
function changed(...changes: [string, string][]) {
  const files = ["quote.bpel", "quote.wsdl", "quote.contracts"].map((name) => [
    name,
    changes.reduce((text, [from, to]) => text.replace(from, () => to), readFileSync(`nets/${name}`, "utf8")),
  ]);
  return localize(join(scratchFolder(Object.fromEntries(files)), "quote.bpel"));
}

test("finds the faulty condition, and proves the process without it", SLOW, async () => {
  const result: any = await changed();
  expect(result.counterexample.inputs.quantity).toBe(100);
  expect(result.candidates[0]).toMatchObject({ line: 17, repair: "if `order.quantity` > 100" });
  expect(await changed([">= 100", "> 100"])).toMatchObject({ verdict: "holds" });
});

test("finds a faulty copy", SLOW, async () => {
  const result: any = await changed([">= 100", "> 100"], ["$net.value + 5", "$order.price + 5"]);
  expect(result.candidates[0]).toMatchObject({ line: 25, repair: "`total.value` = `net.value` + 5" });
});

test("reads elements below a part", SLOW, async () => {
  const result = await changed([">= 100", "> 100"], ["$net.value + 5", "$net.value/q:sum + 5"]);
  expect(result).toMatchObject({ verdict: "holds" });
});

test("says in which file the input is bad", SLOW, async () => {
  expect(await changed(["requires quantity", "requires quantiti"])).toMatchObject({
    error: {
      line: 4,
      file: expect.stringMatching(/quote\.contracts$/),
      message: expect.stringContaining('"quantity"?'),
    },
  });
  const { error }: any = await changed(["$net.value + 5", "round($net.value)"]);
  expect(error).toEqual({
    line: 25,
    column: expect.any(Number),
    message: 'localize does not support the expression "round($net.value)".',
  });
  expect(await localize("nets/trip.bpel")).toMatchObject({
    error: { message: expect.stringContaining('"trip.contracts"') },
  });
  expect(await localize("nets/trip.bpel", { contracts: "nets/quote.contracts" })).toMatchObject({
    error: { message: "localize does not support fault handlers." },
  });
});
