import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { diagnosed, events, sorted } from "../support/diagnosis-problems.js";

const upTo = (count: number) => [...Array(count).keys()];

test("a chain of calls with a variable each takes a few searches, and every call is a diagnosis", async () => {
  const length = 500;
  const process = `process P(x0) { ${upTo(length)
    .map((at) => `x${at + 1} = S(x${at})`)
    .join("\n")} guard G(x${length}) }`;
  const trace = events("START -> 0", ...upTo(length).map((at) => `S ${at} -> ${at + 1}`), `G ${length} -> false`);
  const [result] = await diagnosed(process, trace);
  expect(result.diagnoses).toEqual(upTo(length).map((at) => [`t${at + 1}`]));
  expect(result.stats.states).toBeLessThan(5 * length);
});

test("a value that two calls give does not tie its reader to one of them", async () => {
  const process = "process P(a) { choose { x = A(a) } or { x = B(a) } y = C(x) guard G(y) }";
  const trace = events("START -> 0", "A 0 -> 1", "C 1 -> 2", "G 2 -> false", "B 0 -> 1");
  expect(sorted((await diagnosed(process, trace))[0].diagnoses)).toEqual(["t1 t4", "t2"]);
});

test("parallel branches that share a logged decision are searched in one order", async () => {
  const count = 100;
  const branches = upTo(count).map((at) => `{ x${at} = S${at}(a) if D(x${at}) { Note(x${at}) } }`);
  const process = `process P(a) { parallel ${branches.join(" and ")} guard G(x7, x50) }`;
  const [calls, decisions] = [
    upTo(count).map((at) => `S${at} 0 -> ${at}`),
    upTo(count).map((at) => `D ${at} -> false`),
  ];
  const [result] = await diagnosed(process, events("START -> 0", ...calls, ...decisions, "G 7 50 -> false"));
  expect(sorted(result.diagnoses)).toEqual(["t51", "t8"]);
});

test("sixty unknown decisions that never change the failing value are not combined", async () => {
  const body = upTo(60).map((at) => `if D${at}(b) { y = Trim(y) note${at} = 1 }`);
  const process = `service Trim trusted\nprocess P(a) { b = B(a) y = A(a) ${body.join("\n")} guard G(y) }`;
  const decisions = upTo(60).flatMap((at) => [`D${at} 5 -> true`, "Trim 1 -> 1"]);
  const [result] = await diagnosed(process, events("START -> 0", "B 0 -> 5", "A 0 -> 1", ...decisions, "G 1 -> false"));
  expect(result).toMatchObject({ complete: true, diagnoses: [["t2"]] });
});

test("nor are sixty unlogged decisions that set values which nothing uses", async () => {
  const body = upTo(60).map((at) => `if D${at}(a) { note${at} = 1 copy = note${at} }`);
  const process = `process P(a) { y = A(a) ${body.join("\n")} guard G(y) }`;
  const [result] = await diagnosed(process, events("START -> 0", "A 0 -> 1", "G 1 -> false"));
  expect(result).toMatchObject({ complete: true, diagnoses: [["t1"]] });
});

test("dropping decisions that make no difference changes no diagnosis", async () => {
  const random = new Random(3);
  const pick = <T>(items: readonly T[]) => items[random.below(items.length)];
  const answers = new Set<string>();
  for (let round = 0; round < Number(process.env.WHYNET_RUNS ?? 60); round++) {
    const values: Record<string, number> = { y: 1, z: 1 };
    const trace = ["START -> 0", "B 0 -> 5", "A 0 -> 1", "C 0 -> 1"];
    let decisions = 0;
    const block = (isTaken: boolean, depth: number): string => {
      const [to, from, kind] = [pick(["y", "y", "z"]), pick(["y", "y", "z"]), random.below(40)];
      if (depth === 0 || (depth === 1 && kind < 4)) {
        const [name, answer] = [`D${decisions++}`, random.below(2) === 0];
        if (isTaken) trace.push(`${name} 5 -> ${answer}`);
        return `if ${name}(b) { ${block(isTaken && answer, depth + 1)} } else { ${block(isTaken && !answer, depth + 1)} }`;
      }
      if (kind < 10) return "";
      const service = kind < 20 ? pick(["Trim", "Tidy"]) : undefined;
      if (isTaken && service) trace.push(`${service} ${values[from]} -> ${values[from]}`);
      if (isTaken) values[to] = kind === 39 ? 2 : values[from];
      return `${to} = ${service ? `${service}(${from})` : kind === 39 ? 2 : from}`;
    };
    const text = `service Trim trusted
      process P(a) { b = B(a) y = A(a) z = C(a) ${upTo(7)
        .map(() => block(true, 0))
        .join("\n")} guard G(y) }`;
    const logged = events(...trace, `G ${values.y} -> false`);
    const [[quick], [plain]] = [await diagnosed(text, logged), await diagnosed(text, logged, { reduce: false })];
    expect(quick.complete, text).toBe(true);
    expect(sorted(quick.diagnoses), text).toEqual(sorted(plain.diagnoses));
    answers.add(quick.stats.states < plain.stats.states / 2 ? "shorter" : "alike");
  }
  expect(answers).toContain("shorter");
});
