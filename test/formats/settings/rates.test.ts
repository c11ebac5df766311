import { expect, test } from "vitest";
import { readRates } from "../../../src/formats/settings/rates.js";

const read = (text: string) => Object.fromEntries(readRates(text.split("\n"), true));

test.each([
  "Pay,0.1\nShip,5%",
  "Failure rates\n\nservice;rate;\nPay;0,1;\n;;\nShip;5 %;",
  "# Exported: 2024\nrate,service\n0.1,Pay\n0.05,Ship",
  'service,rate,owner\n"Pay",0.1,Finance\nShip,０.０５,Depot',
])("reads %j", (text) => {
  expect(read(text)).toEqual({ Pay: 0.1, Ship: 0.05 });
});

test.each(["n/a", "", "NaN", "#DIV/0!", "about 0.1"])("a first row with the rate %j is no heading", (rate) => {
  expect(() => read(`service,rate\nPay,${rate}\nShip,0.05`)).toThrow(expect.objectContaining({ site: { line: 2 } }));
});

test("refuses two rates for one service", () => {
  expect(() => read("Pay=0.1\nPay=0.2")).toThrow("two failure rates");
});
