import { expect, test } from "vitest";
import { run } from "../../src/tasks/run/run.js";
import { SCENARIO, shaped, times } from "../support/bpel-shapes.js";
import { catching, log, replying, set } from "../support/bpel.js";

const modern = (text: string) =>
  set(text).replace("<from", '$& expressionLanguage="urn:oasis:names:tc:wsbpel:2.0:sublang:xpath2.0"');
const WIDE = `<assign><copy><from><literal><a>${"<b/>".repeat(300)}</a></literal></from><to variable="order" part="body"/></copy></assign>`;
const DOUBLING = "def d(x, 0) = x  def d(x, n) = (x, x) >y> d(y, n - 1)  # ";
const orc = (content: string) => ({ name: "p.orc", content });

test.each([
  ["a loop in XPath 2.0", replying(modern("count(for $a in 1 to 100000, $b in 1 to 100000 return 1)"))],
  ["a regular expression", replying(modern(`replace('${"a".repeat(60)}!', '(a+)+$', 'x')`))],
  ["nested predicates", replying(WIDE, set("count($order.body//*[//*[//*[//*[//*]]]])"))],
  ["an Orc value that shares its parts", orc(`${DOUBLING} def f(x) = (Write(x) ; 1) >> f(x)  # f(d(1, 60))`)],
  ["huge Orc numbers", orc("val x = 3 ** 2000000  def f(i) = Write(x + i) >> f(i + 1)  # f(0)")],
])("%s ends with the time", async (_, program) => {
  const scenario = program.name.endsWith(".orc") ? undefined : SCENARIO;
  const result: any = await run(program, { scenario, timeout: 0.6 });
  expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "time" });
  expect(result.events.length).toBeLessThan(5001);
});

test.each([
  ["a sequence in XPath 2.0", replying(modern("count(reverse(1 to 1000000000))"))],
  ["endless recursion", orc("def f(x) = 1 + f(x)  # f(1)")],
  ["the characters of a long string", orc('def d(s, 0) = s  def d(s, n) = d(s + s, n - 1)  # characters(d("a", 24))')],
])("%s ends with the memory", { timeout: 60_000 }, async (_, program) => {
  const scenario = program.name.endsWith(".orc") ? undefined : SCENARIO;
  expect(await run(program, { scenario, memory: 20 })).toMatchObject({ verdict: "unknown", stoppedBy: "memory" });
});

test("a step of a sequence of scopes names few causes, also where each scope fails", async () => {
  for (const process of [shaped("scopes", 50), replying(times(50, () => catching("<empty/>", set("$got.n"))))]) {
    const { events }: any = await run(process, { scenario: SCENARIO });
    expect(events.length).toBeGreaterThan(100);
    expect(Math.max(...events.map(({ causes }: any) => causes.length))).toBeLessThan(4);
  }
});

test("of very many races, the first are listed and fewer are replayed", { timeout: 60_000 }, async () => {
  const process = replying(`<flow>${times(200, () => `${log("a")}\n`)}</flow>`);
  const result: any = await run(process, { scenario: SCENARIO, races: true, timeout: 50 });
  expect(result.verdict).toBe("violated");
  expect(result.races).toHaveLength(1000);
  expect(result.races.at(-1).changesOutcome).toBe(null);
});

test("the single run leaves nothing behind that misleads the search of all schedules", async () => {
  const steps = [1, 2].map((input) => ({ send: "start", input }));
  const process = replying('<receive partnerLink="me" operation="order" variable="order"/>');
  expect(await run(process, { scenario: { steps }, all: true })).toMatchObject({ outcomes: [[{}, {}]] });
});

test.each(["x = {x, {x}}\n".repeat(60), "x = {x}\n".repeat(5000)])(
  "a huge .proc value ends the run %#",
  async (body) => {
    const process = { name: "p.proc", content: `process P() { x = {1}\n${body} return x }` };
    expect(await run(process)).toMatchObject({ verdict: "unknown", stoppedBy: "bound" });
  },
);

test("a name that XML forbids is bad input", async () => {
  const literal =
    '<assign><copy><from><literal><q:a/></literal></from><to variable="order" part="body"/></copy></assign>';
  expect(await run(replying(literal), { scenario: SCENARIO })).toMatchObject({ error: { line: 2 } });
  for (const input of [{ ª: 1 }, { "@xmlns": "urn:x" }]) {
    const scenario = { steps: [{ send: "start", input }] };
    expect(await run(replying(), { scenario })).toMatchObject({ error: { element: "steps[0].input" } });
  }
});
