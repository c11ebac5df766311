import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import * as library from "../src/index.js";
import { scratchFolder } from "./support/cli.js";

const { check, checkAll, compose, convert, diagnose, explain, localize, mcc, run, states } = library;

const TASKS: Record<string, (input: any, options?: any) => Promise<any>> = {
  check,
  states,
  localize,
  compose,
  run,
  checkAll: async (input, options) => (await checkAll(input, options).next()).value,
  explain: (input, options) => explain(input, "nets/order.path", options),
  "explain's witness": (input, options) => explain("nets/order.pnml", input, options),
  convert: (input, options = { to: "lola" }) => convert(input, options),
  mcc: (input, options) => mcc(input, "StateSpace", options),
  diagnose: async (input, options) => (await diagnose(input, "nets/sample-test.jsonl", options))[0],
  "diagnose's log": async (input, options) => (await diagnose("nets/sample-test.proc", input, options))[0],
};

describe.each(Object.entries(TASKS))("%s", (_, task) => {
  test("returns a wrong input as bad input", async () => {
    const wrong = ["a\0.pnml", new URL("urn:models:a"), undefined, null, 5, Buffer.from("a"), { name: "a.pnml" }];
    for (const input of wrong)
      expect(await task(input)).toMatchObject({
        model: expect.any(String),
        error: { message: expect.stringMatching(/NUL|URL|path/) },
      });
    expect((await task(readFileSync("nets/order.pnml", "utf8"))).error.message).toContain("{ name, content }");
  });

  test("returns a wrong option as bad input", async () => {
    const wrong = [{ timeout: "5" }, { keep: "a" }, { signal: new AbortController() }, { files: {} }, { report: "\0" }];
    for (const options of wrong)
      expect((await task("nets/order.pnml", options)).error.message).toContain(`"${Object.keys(options)[0]}"`);
    expect((await task("nets/order.pnml", { timeOut: 5 })).error.message).toContain('Did you mean "timeout"?');
    expect((await task("nets/order.pnml", null)).error.message).toBe("The options must be an object.");
  });
});

test.each([
  { weakFair: "t" },
  { strongFair: [1] },
  { ignore: 3 },
  { errorStatus: "failed" },
  { caseColumn: null },
  { attributes: { a: 1 } },
  { why: {} },
])("the option %j has a wrong type, which is bad input", async (options: any) => {
  const [result] = await library.diagnose("nets/trip.bpel", "nets/trip.jsonl", options);
  expect(result).toMatchObject({ error: { message: expect.stringContaining(`"${Object.keys(options)[0]}" must be`) } });
});

test("a file: URL stands for its path, in an option too", async () => {
  const folder = scratchFolder({ "a b#.pnml": readFileSync("nets/order.pnml") });
  const url = pathToFileURL(join(folder, "a b#.pnml"));
  expect(await check(url)).toMatchObject({ model: join(folder, "a b#.pnml"), verdict: "violated" });
  expect(await TASKS.checkAll(pathToFileURL(folder))).toMatchObject({ verdict: "violated" });
  await TASKS.convert(url, { output: new URL("out.lola", url) });
  expect(readFileSync(join(folder, "out.lola"), "utf8")).toContain("TRANSITION");
});

test("the docs name every function that the library exports", () => {
  const page = readFileSync("docs/library.md", "utf8");
  expect(Object.keys(library).filter((name) => !new RegExp(`\`${name}\\b`).test(page))).toEqual([]);
});

/** A comment at the end of a line with `console.log` is what that line prints. */
test("the docs' samples fit the types, and print what they show", () => {
  const folder = scratchFolder({ "package.json": '{"type": "module"}' });
  cpSync("nets", join(folder, "nets"), { recursive: true });
  mkdirSync(join(folder, "node_modules"));
  for (const [name, path] of Object.entries({ whynet: ".", "@types": "node_modules/@types" }))
    symlinkSync(resolve(path), join(folder, "node_modules", name), "junction");
  const samples = ["library", "pipelines", "browser"].flatMap((page) =>
    [...readFileSync(`docs/${page}.md`, "utf8").matchAll(/^```ts\n(.*?)^```/gms)].map(([, code], index) => {
      writeFileSync(join(folder, `${page}-${index}.ts`), code);
      return { file: `${page}-${index}.ts`, code, runs: page !== "browser" };
    }),
  );
  const inFolder = (command: string, ...args: string[]) => spawnSync(command, args, { cwd: folder, encoding: "utf8" });
  const settings = "--strict --skipLibCheck --types node --module nodenext --target es2022".split(" ");
  expect(inFolder(resolve("node_modules/.bin/tsc"), ...settings, ...samples.map(({ file }) => file)).stdout).toBe("");
  for (const { file, code } of samples.filter(({ runs }) => runs)) {
    const { stdout, stderr } = inFolder(process.execPath, file.replace(".ts", ".js"));
    const shown = [...code.matchAll(/console\.log.* \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
    expect([stdout, stderr]).toEqual([shown.join(""), ""]);
  }
});
