import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { writePnml } from "../../src/formats/pnml/write.js";
import { GLOBAL_EXAMINATIONS } from "../../src/mcc/examinations.js";
import type { Net } from "../../src/net/net.js";
import { mcc } from "../../src/tasks/mcc.js";
import { scratchFolder, whynet } from "../support/cli.js";
import { alwaysReaches } from "../support/checking.js";
import { boundedCases, randomPredicates } from "../support/conditions.js";
import { netOf } from "../support/nets.js";

const formulaFile = (...formulas: string[]) =>
  `<property-set>${formulas.map((formula, index) => `<property><id>f${index}</id><formula>${formula}</formula></property>`).join("")}</property-set>`;
const atLeast = (tokens: number, place: string) =>
  `<integer-le><integer-constant>${tokens}</integer-constant><tokens-count><place>${place}</place></tokens-count></integer-le>`;
const reachable = (condition: string) => `<exists-path><finally>${condition}</finally></exists-path>`;
const bound = (...places: string[]) =>
  `<place-bound>${places.map((place) => `<place>${place}</place>`).join("")}</place-bound>`;
const folderOf = (net: Net, files: Record<string, string> = {}) =>
  scratchFolder({ "model.pnml": writePnml({ net, notes: [] }).content, ...files });
const values = async (...args: Parameters<typeof mcc>) =>
  ((await mcc(...args)) as any).answers.map(({ value }: any) => value);

const ring = netOf({ a: 2, b: 0 }, "there: a -> b", "back: b -> a");
/** Its bound cannot be found, so work on it lasts until the time ends. */
const endless = netOf({ a: 1, b: 0 }, "pump: a -> a b");

test("global examinations and bounds agree with plain search", async () => {
  for (const { net, states } of boundedCases(70, randomPredicates, 7)) {
    const folder = folderOf(net, { "UpperBounds.xml": formulaFile(bound("p0"), bound("p0", "p1")) });
    const fires = (transition: number) => (state: (typeof states)[number]) =>
      state.edges.some((edge) => edge.transition === transition);
    const expected = {
      ReachabilityDeadlock: states.some(({ edges }) => edges.length === 0),
      OneSafe: states.every(({ marking }) => Math.max(...marking) <= 1),
      QuasiLiveness: net.transitions.every((_, transition) => states.some(fires(transition))),
      Liveness: net.transitions.every((_, transition) => alwaysReaches(states, fires(transition))),
      StableMarking: net.places.some(({ tokens }, place) => states.every(({ marking }) => marking[place] === tokens)),
    };
    for (const name of GLOBAL_EXAMINATIONS) expect(await values(folder, name), name).toEqual([expected[name]]);
    expect(await values(folder, "UpperBounds")).toEqual([
      Math.max(...states.map(({ marking }) => marking[0])),
      Math.max(...states.map(({ marking }) => marking[0] + marking[1])),
    ]);
  }
});

test("StateSpace counts far past what can be listed, and knows an infinite one", async () => {
  const switches = Array.from({ length: 70 }, (_, index) => index);
  const net = netOf(
    Object.fromEntries(switches.map((index) => [`on${index}`, 1])),
    ...switches.map((index) => `t${index}: on${index} -> off${index}`),
  );
  expect(await values(folderOf(net), "StateSpace")).toEqual([String(2n ** 70n), String(70n * 2n ** 69n), "1", "70"]);
  expect(await values(folderOf(endless), "StateSpace")).toEqual(["+inf", "+inf", "+inf", "+inf"]);
});

test("the command prints the contest's lines, and exits 0 whatever the answers", () => {
  const folder = folderOf(ring, {
    "ReachabilityCardinality.xml": formulaFile(reachable(atLeast(2, "b")), reachable(atLeast(3, "b"))),
  });
  const { status, stdout } = whynet("mcc", folder, "ReachabilityCardinality");
  expect(status).toBe(0);
  expect(stdout.trim().split("\n").sort()).toEqual([
    expect.stringMatching(/^FORMULA f0 TRUE TECHNIQUES \w/),
    expect.stringMatching(/^FORMULA f1 FALSE TECHNIQUES \w/),
  ]);
  expect(whynet("mcc", folder, "StateSpace").stdout).toMatch(
    /^STATE_SPACE STATES 3 TECHNIQUES \w+\nSTATE_SPACE TRANSITIONS 4 /,
  );
  expect(whynet("mcc", folder, "OneSafe", "--json").results).toMatchObject([
    { answers: [{ id: "OneSafe", value: false }], open: [] },
  ]);
});

test("the contest's variables give the examination and the time, on every thread", () => {
  const folder = folderOf(endless, { "UpperBounds.xml": formulaFile(bound("a"), bound("b")) });
  const env = { ...process.env, BK_EXAMINATION: "UpperBounds", BK_TIME_CONFINEMENT: "2" };
  const { status, stdout, stderr } = spawnSync(process.execPath, [`${process.cwd()}/bin/whynet`, "mcc"], {
    cwd: folder,
    env,
    encoding: "utf8",
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(/^FORMULA f0 1 TECHNIQUES [\w ]+\n$/);
  expect(stderr).toMatch(/^No answer for f1\. The time ran out/);
});

test("answers come before the end, and the signal ends the work", async () => {
  const folder = folderOf(endless, { "UpperBounds.xml": formulaFile(bound("a"), bound("b")) });
  const controller = new AbortController();
  const result = await mcc(folder, "UpperBounds", { signal: controller.signal, onAnswer: () => controller.abort() });
  expect(result).toMatchObject({ answers: [{ id: "f0", value: 1 }], open: ["f1"], stoppedBy: "signal" });
});

test("a number at the limit of exactness costs no other formula its answer", async () => {
  const huge = `<integer-le><tokens-count><place>b</place></tokens-count><integer-constant>${2 ** 53 - 1}</integer-constant></integer-le>`;
  const file = formulaFile(reachable(`<negation>${huge}</negation>`), reachable(atLeast(2, "b")));
  const result = await mcc(folderOf(ring, { "ReachabilityCardinality.xml": file }), "ReachabilityCardinality");
  expect(result).toMatchObject({ answers: [{ id: "f1", value: true }], open: ["f0"], stoppedBy: "bound" });
});

test("bad input is named", async () => {
  const folder = folderOf(ring, { "CTLCardinality.xml": formulaFile(reachable(atLeast(1, "nowhere"))) });
  const errorOf = async (...args: Parameters<typeof mcc>) => ((await mcc(...args)) as any).error;
  expect((await errorOf(folder, "Onesafe" as any)).message).toContain('Did you mean "OneSafe"?');
  expect(await errorOf(folder, "CTLCardinality")).toMatchObject({
    message: expect.stringContaining("nowhere"),
    file: expect.stringContaining("CTLCardinality.xml"),
  });
  expect((await errorOf(folder, "LTLCardinality")).message).toContain("LTLCardinality.xml");
  expect((await errorOf(scratchFolder(), "OneSafe")).message).toContain("model.pnml");
  expect(whynet("mcc", folder, "CTLCardinality").status).toBe(2);
});
