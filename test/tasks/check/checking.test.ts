import { expect, test } from "vitest";
import { check, explain } from "../../../src/index.js";

test("--ask without a formula is refused, since another question would be answered", async () => {
  expect(await check("nets/order.pnml", { ask: "AG" })).toMatchObject({
    error: { message: "--ask is for a formula; give one with --formula." },
  });
});

test("a check that is cut short while it reads still says what was asked", async () => {
  const result = await check("nets/order.pnml", { formula: "EF paid = 1", memory: 0.000001 });
  expect(result).toMatchObject({ verdict: "unknown", property: "formula", formula: "EF paid = 1" });
});

test("a witness that cannot be read is blamed, not the model", async () => {
  expect(await explain("nets/order.pnml", "nets")).toMatchObject({ model: "nets/order.pnml", error: { file: "nets" } });
});

test.each([
  ["nets/order.pnml", "Shpi", 'There is no transition or place "Shpi" to keep. Did you mean "ship"?'],
  ["nets/trip.bpmn", "Book hotle", 'There is no element "Book hotle" to keep. Did you mean "Book hotel"?'],
])("%s has no %s to keep", async (model, name, message) => {
  expect(await check(model, { keep: [name] })).toMatchObject({ error: { message, element: name } });
});
