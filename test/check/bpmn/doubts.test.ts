import { describe, expect, test } from "vitest";
import { check } from "../../../src/tasks/check/check.js";
import { compose } from "../../../src/tasks/compose/compose.js";
import { convert, states } from "../../../src/index.js";
import { bpmnOf } from "../../support/bpmn-sketch.js";
import { brokenIn } from "../../support/bpmn.js";

/** A sketch with more content in some of its elements. */
function model(sketch: string, contents: Record<string, string> = {}) {
  const content = Object.entries(contents).reduce(
    (text, [id, inside]) => text.replace(new RegExp(` id="${id}"[^>]*>`), (tag) => tag + inside),
    bpmnOf(sketch),
  );
  return { name: "model.bpmn", content };
}
const upTo = (rounds: number) => `<standardLoopCharacteristics loopMaximum="${rounds}"/>`;
const inTurn = (count: number) =>
  `<multiInstanceLoopCharacteristics isSequential="true"><loopCardinality>${count}</loopCardinality></multiInstanceLoopCharacteristics>`;
const OPEN = { verdict: "unknown", stoppedBy: "abstraction", findings: [] };
const naming = (name: string) => ({ notes: expect.arrayContaining([expect.stringContaining(`"${name}" (line`)]) });

const RECURSIVE = model("s:start>a>x:xor>c:call=p0>e:end x>g:end");
const SOME_SENDERS = model("s:start>a | t:start/message>b>e:end a~t", { a: "<multiInstanceLoopCharacteristics/>" });

describe("a question to the net of a model with a doubt", () => {
  test.each([
    { formula: "AG (e <= 1)" },
    { formula: "EF (e = 1)" },
    { formula: "EF (e = 2)" },
    { formula: "F (e = 1 OR g = 1)" },
    { formula: "AG EF (g = 1)" },
    { property: "bounded" },
    { property: "live" },
    { property: "reversible" },
  ] as const)("is open if the doubt could overturn the answer: %o", async (options) =>
    expect(await check(RECURSIVE, options)).toMatchObject({ ...OPEN, ...naming("C") }),
  );

  test.each([
    [RECURSIVE, "EF (g = 1)", "holds"],
    [RECURSIVE, "AG (g = 0)", "violated"],
    [RECURSIVE, "F (e = 1)", "violated"],
    [SOME_SENDERS, "EF (e = 1)", "holds"],
    [SOME_SENDERS, "AG (e <= 1)", "unknown"],
  ])("is settled only by a run that the model has: %#", async (source, formula, verdict) =>
    expect(await check(source, { formula })).toMatchObject({ verdict }),
  );

  test("states and convert say that the net is not exact", async () => {
    for (const result of [await states(RECURSIVE), await convert(RECURSIVE, { to: "pnml" })]) {
      expect(result).toMatchObject(naming("C"));
      expect((result as any).notes.join()).toContain("does not follow every element exactly");
    }
  });
});

describe("a loop's maximum", () => {
  const sender = (rounds: number) => model("s:start>a | t:start/message>e:end a~t", { a: upTo(rounds) });

  test("is counted", async () => {
    expect(await check(sender(100))).toMatchObject({ verdict: "holds" });
    const reaches = async (count: number) =>
      ((await check(sender(25), { formula: `EF (a_t >= ${count})` })) as any).verdict;
    expect([await reaches(25), await reaches(26)]).toEqual(["holds", "violated"]);
  });

  test("can leave an activity dead", async () => {
    const sketch = "s:start>a | t:start>w:sub { i:start>b } w>z a~b";
    const source = (rounds: number) => model(sketch, { a: upTo(rounds), w: inTurn(2), b: inTurn(11) });
    expect(brokenIn(await check(source(21)))).toBe("complete alive");
    expect(brokenIn(await check(source(22)))).toBe("complete");
  });

  test("is a doubt when it is too large to count, but short runs are still real", async () => {
    expect(await check(sender(5_000))).toMatchObject({ ...OPEN, ...naming("A") });
    const starved = model("s:start>a | t:start>b a~b", { b: upTo(5_000) });
    expect(await check(starved)).toMatchObject({ verdict: "violated", findings: [{ kind: "deadlock" }] });
  });
});

describe("a second token for a running sub-process", () => {
  const ASKING = "w:sub { i:start>ask>hear }";
  const twice = `s:start>f:and>${ASKING} f>w`;

  test("leaves a deadlock open that its instance would end", async () => {
    const batch = model(`${twice} | t:start>b>c ask~b c~hear`, { b: inTurn(2), c: inTurn(2) });
    expect(await check(batch)).toMatchObject({ ...OPEN, ...naming("W") });
    expect(await compose(batch)).toMatchObject({ ...OPEN, ...naming("W") });
  });

  test("leaves a verdict open that holds only for instances in turn", async () => {
    const source = model("s:start>f:and>w:sub { i:start>hear:catch/signal=G } f>w");
    expect(await check(source, { formula: "AG (f3 <= 1)" })).toMatchObject(OPEN);
  });

  test("is ruled out in a long model too", async () => {
    const block = (n: number) => `x${n}>o${n}:or>a${n}>j${n}:or>x${n + 1}:xor o${n}>b${n}>j${n}`;
    const partner = (n: number) => `| t${n}:start/message>r${n} a${n}~t${n} r${n}~a${n}`;
    const numbers = [...Array(200).keys()];
    const sketch = ["s:start>x0:xor", ...numbers.map(block), ...numbers.map(partner)].join(" ");
    expect(await check(model(sketch))).toMatchObject({ verdict: "holds" });
  });

  test("is seen however late it comes", async () => {
    for (const branches of ["f>w f>a>b>c>w", "f>a>b>c>w f>w"]) {
      const sketch = `w:sub { i:start>hear } s:start>f:and ${branches} | t:start>tell tell~hear`;
      expect(await check(model(sketch, { tell: inTurn(2) }))).toMatchObject({ ...OPEN, ...naming("W") });
    }
  });

  test("changes nothing if it cannot come, or the instances wait for no one", async () => {
    const looping = `s:start>${ASKING} w>x:xor>?w x>e:end | t:start/message>tell ask~t tell~hear`;
    expect(await check(model(looping))).toMatchObject({ verdict: "holds" });
    expect(await check(model("s:start>f:and>w:sub { i:start>a } f>w"))).toMatchObject({ verdict: "holds" });
  });
});

describe("compose", () => {
  const withProperties = (source: object, content: string) => compose([source as any, { name: "p.proc", content }]);

  test("proves nothing under a doubt", async () => {
    expect(await compose(SOME_SENDERS)).toMatchObject({ ...OPEN, ...naming("A"), complete: false });
  });

  test("keeps a fault that does not depend on it", async () => {
    const source = model("s:start>x:xor>c:call=p0 x>b | t:start>d>g:end d~c");
    expect(await compose(source)).toMatchObject({ verdict: "violated" });
  });

  test("leaves a deadlock open that a further instance of a process might end", async () => {
    const source = model("s:start>a:thrice>b:thrice>c:thrice | t:start/message>d>g a~t d~b c~g");
    expect(await compose(source)).toMatchObject({ ...OPEN, ...naming("T") });
  });

  test("does not time one round for many", async () => {
    const source = model("s:start>a:loop>e:end");
    const content = source.content.replace('id="a"', '$& xmlns:w="urn:w" w:duration="PT1H"');
    expect(await compose({ ...source, content })).toMatchObject({ ...OPEN, ...naming("A") });
  });

  test("settles a property only by a real run", async () => {
    const { properties }: any = await withProperties(SOME_SENDERS, "possible some: F B\nassert all: F B");
    expect(Object.values(properties).map(({ verdict }: any) => verdict)).toEqual(["holds", "unknown"]);
  });
});
