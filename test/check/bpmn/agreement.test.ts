import { expect, test } from "vitest";
import { withOverlapDoubt } from "../../../src/check/bpmn/held-back.js";
import { Budget } from "../../../src/core/budget.js";
import { readBpmn } from "../../../src/formats/bpmn/read.js";
import { bpmnOf, sketch } from "../../support/bpmn-sketch.js";
import { checkSketch } from "../../support/bpmn.js";
import { playOut } from "../../support/token-game.js";

const MODELS = Number(process.env.WHYNET_RANDOM_MODELS ?? 250);

function dice(seed: number) {
  let state = seed * 7919;
  const below = (bound: number) =>
    Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
  const pick = <T>(...items: T[]): T => items[below(items.length)];
  return { below, pick };
}

/** Nested blocks, some of them mismatched or crossed by a stray flow. */
function randomSketch(seed: number): string {
  const { below, pick } = dice(seed);
  let count = 0;
  const talkers: string[][] = [];
  const level = (size: number, start = "start", depth = 0): string => {
    const words: string[] = [];
    const inner: string[] = [];
    const node = (type: string) => {
      const id = `n${count++}`;
      words.push(`${id}:${type}`);
      if (/^(task|xor|and|or)$/.test(type)) inner.push(id);
      return id;
    };
    const flow = (from: string, to: string, mode = "") => words.push(`${from}>${mode}${to}`);
    const end = () => node(pick("end", "end", "end", "end/terminate", "end/error"));
    const block = (budget: number): [string, string] => {
      const shape =
        budget <= 1
          ? pick("task", "task", "task", "task", "guarded")
          : pick("sequence", "split", "split", "split", "loop", "guarded", "leak", "implicit");
      if (shape === "task") {
        const task = node("task");
        talkers.at(-1)!.push(task);
        return [task, task];
      }
      if (shape === "guarded") {
        const host = node(budget > 1 && depth < 2 ? "sub" : "task");
        if (budget > 1 && depth < 2) words.push(`{ ${level(budget - 1, "start", depth + 1)} }`);
        const kind = pick("timer", "timer", "error", "timer!");
        const event = node(`boundary/${kind.replace("!", "")}@${host}${kind.endsWith("!") ? "!" : ""}`);
        const merge = node(pick("xor", "xor", "or"));
        flow(host, merge);
        flow(event, pick(merge, merge, undefined, undefined, kind === "error" ? host : merge) ?? end());
        return [host, merge];
      }
      const parts = Array.from(
        { length: shape === "split" ? pick(2, 2, 3) : shape === "loop" || shape === "leak" ? 1 : 2 },
        () => block(budget >> 1),
      );
      if (shape === "sequence") return (flow(parts[0][1], parts[1][0]), [parts[0][0], parts[1][1]]);
      const type = shape === "split" ? pick("xor", "and", "or", "or") : shape === "implicit" ? "task" : "xor";
      const [first, last] = [
        node(type),
        node(below(6) === 0 || shape === "implicit" ? pick("xor", "and", "or", "or") : type),
      ];
      parts.forEach(([from, to], index) => {
        flow(
          first,
          from,
          type === "task"
            ? pick("", "?", index === 0 ? "*" : "?")
            : type === "or" && index === 0
              ? pick("", "", "*")
              : "",
        );
        flow(to, last);
      });
      if (shape === "loop") flow(last, first);
      if (shape === "leak") flow(first, end());
      return [first, last];
    };
    const [first, last] = block(size);
    flow(node(start), first);
    flow(last, end());
    if (below(4) === 0) flow(pick(...inner) ?? first, pick(...inner) ?? last);
    if (below(6) === 0 && depth < 2) {
      node("handler");
      words.push(`{ ${level(1, pick("start/timer", "start/timer!", "start/error"), 2)} }`);
    }
    return words.join(" ");
  };
  const hasPartner = below(4) === 0;
  const pools = (hasPartner ? [3, 3] : [pick(3, 5, 8)]).map((size) => (talkers.push([]), level(size)));
  const messages = Array.from({ length: hasPartner ? 2 : 0 }, () => {
    const ends = talkers.map((tasks) => tasks.splice(below(tasks.length), 1)[0]);
    return ends.includes(undefined!) ? "" : pick(ends, ends.toReversed()).join("~");
  });
  return `${pools.join(" | ")} ${messages.join(" ")}`;
}

test("the four properties agree with a plain token game on random models", { timeout: 600_000 }, async () => {
  const seen = new Map<string, number>();
  for (let seed = 1; seed <= MODELS; seed++) {
    const text = randomSketch(seed);
    const played = playOut(sketch(text), 600);
    if (!played) continue;
    const { properties, findings, verdict } = await checkSketch(text, { repairs: "none", reduce: seed % 10 !== 0 });
    expect(properties, `${seed}: ${text}`).toEqual(played.properties);
    const dead = findings.filter(({ kind }: any) => kind === "dead-transition").map(({ elements }: any) => elements[0]);
    expect(dead.sort(), text).toEqual(played.dead.sort());
    expect(findings.length > 0, text).toBe(verdict === "violated");
    for (const { message } of findings) expect(message, text).not.toMatch(/undefined|  | $| ,/);
    const broken = Object.keys(properties).filter((name) => !properties[name]);
    for (const name of [verdict, ...broken]) seen.set(name, (seen.get(name) ?? 0) + 1);
  }
  expect(seen.size).toBe(6);
});

test("a reduced search finds an overlap of instances where plain search does", { timeout: 600_000 }, async () => {
  const answers = new Set<boolean>();
  for (let seed = 1; seed <= MODELS; seed++) {
    const { pick } = dice(seed);
    const gateway = () => pick("xor", "and", "or");
    const ways = ["g", "g", "a", "b", "h"].map(
      (from, at) => `${from}>${pick(...["a", "b", "h", "w"].slice(Math.max(0, at - 1)))}`,
    );
    const text = `s:start>g:${gateway()} h:${gateway()} w:sub { i:start>c } ${ways.join(" ")} ${pick("", "t/timer@w>e:end", "a>k:end/terminate")}`;
    const { translation } = await readBpmn(bpmnOf(text), new Budget());
    const overlaps = async (reduce: boolean) =>
      (await withOverlapDoubt(translation, new Budget(), { reduce })) !== translation;
    const plain = await overlaps(false);
    expect(await overlaps(true), `${seed}: ${text}`).toBe(plain);
    answers.add(plain);
  }
  expect(answers.size).toBe(2);
});

/** Parallel branches that can each end their scope, with and without something that competes with them. */
function racingSketch(seed: number): string {
  const { below, pick } = dice(seed);
  const usual = pick("terminate", "error=A");
  const branches = [0, 1, 2, 3].map((n) => {
    const way = pick(`x${n}:xor>join`, `x${n}:xor>join`, `x${n}:task`, `x${n}:xor>m`);
    return `split>${way} x${n}>k${n}:end/${usual}`;
  });
  const extra = pick("", "", "split>a>o:end", "split>a>o:end/error=B", "split>a>o:end a>o", "split>a>b:xor>a");
  const body = `split:and join:and m:xor s:start>split join>z>e:end m>join ${branches.join(" ")} ${extra}`;
  const partner = extra && below(2) ? "| t:start>r:receiveTask>u:end a~r" : "";
  const events = pick("", "f/error=A@w>h>e1:end", "f/error@w>w", "f/error@w>e1:end g/timer@w>q:and lost>q");
  return `${below(3) ? `w:sub { ${body} } s0:start>w>e0:end ${events}` : body} ${partner}`;
}

test("and on models in which many branches race to end their scope", { timeout: 600_000 }, async () => {
  const verdicts = new Set<string>();
  for (let seed = 1; seed <= MODELS / 8; seed++) {
    const text = racingSketch(seed);
    const played = playOut(sketch(text), 3_000);
    if (!played) continue;
    const { properties, verdict } = await checkSketch(text, { repairs: "none" });
    expect(properties, `${seed}: ${text}`).toEqual(played.properties);
    verdicts.add(verdict);
  }
  expect(verdicts.size).toBe(2);
});
