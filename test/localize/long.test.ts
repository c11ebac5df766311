import { expect, test } from "vitest";
import { generatedComposition } from "../../bench/generated-compositions.js";
import { localize } from "../../src/tasks/localize/localize.js";

const localized = (content: string, options = {}) => localize({ name: "p.proc", content }, options) as Promise<any>;

/** Each call needs one more than the last, which it has unless it reads the value before. */
function chain(length: number, slip = -1): string {
  const steps = [...Array(length).keys()];
  return `${steps.map((at) => `service S${at}(v: Int): Int requires v >= ${at} ensures result > v`).join(" ")}
    process P(x0: Int) requires x0 >= 0 { ${steps.map((at) => `\nx${at + 1} = S${at}(x${at === slip ? at - 1 : at})`).join("")} }`;
}

test("a long chain is proved piece by piece", async () => {
  expect(await localized(chain(250))).toMatchObject({ verdict: "holds" });
});

test.each([1, 59, 60, 249])("a slip in call %i of a long chain is not proved away", async (slip) => {
  const { counterexample } = await localized(chain(250, slip), { method: "static-slice" });
  expect(counterexample.breaks).toMatchObject({ service: `S${slip}` });
});

test("a forgotten call in a long process is put back", async () => {
  const text = generatedComposition(80, 3, "implications");
  const calls = [...text.matchAll(/^ {2}((doc\d+) = step\d+\(\2\))\n/gm)];
  const [line, call] = calls[calls.length >> 1];
  const { candidates } = await localized(text.replace(line, ""));
  expect(candidates[0].repair).toContain(call);
});
