import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type * as Library from "../src/index.js";
import { catching, links, log, replying, sequence, source, target } from "../test/support/bpel.js";
import { scenariosOf } from "../test/support/bpel-corpus.js";
import { corpusJson, corpusPath, figure, jsonLines, measure, printTable, scratch, WHYNET } from "./harness.js";

const times = (count: number, part: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => part(index)).join("");
const risk = (index: number): string =>
  `<invoke partnerLink="you" operation="risk" inputVariable="in" outputVariable="v${index}"/>\n`;
const VARIABLES = times(50, (index) => `<variable name="v${index}" messageType="t:Number"/>`);
const COUNT = "<assign><copy><from>$in.n + 1</from><to>$in.n</to></copy></assign>";

const GENERATED: Record<string, string> = {
  "5,000 activities in sequence": times(5000, () => "<empty/>\n"),
  "500 decisions in sequence": times(500, (index) => `<if><condition>$in.n = ${index}</condition>${log("a")}</if>\n`),
  "a flow of 200 branches": `<flow>${times(200, () => sequence("<empty/>", "<empty/>\n"))}</flow>`,
  "a flow of 50 invokes that may fail": catching("<empty/>", `<flow>${times(50, risk)}</flow>`),
  "a flow of 50 scopes that catch": `<flow>${times(50, (index) => catching("<empty/>", risk(index)))}</flow>`,
  "a chain of 200 conditional links": `<flow suppressJoinFailure="yes">${links(...Array.from({ length: 200 }, (_, index) => `l${index}`))}${times(
    201,
    (index) =>
      `<empty>${index > 0 ? target(`l${index - 1}`) : ""}${index < 200 ? source(`l${index}`, `$in.n != ${index + 100}`) : ""}</empty>\n`,
  )}</flow>`,
  "6 compensable scopes in a flow that may fail": catching(
    "<compensate/>",
    `<flow>${times(6, (index) => `<scope><compensationHandler><empty/></compensationHandler>${risk(index)}</scope>`)}</flow>`,
  ),
  "a loop of 10,000 rounds": `<while><condition>$in.n &lt; 10000</condition>${COUNT}</while>`,
};

/** The corpus through the library, one model after another, and generated processes through the command. */
export default async function (): Promise<void> {
  const built = "../dist/lib/index.js";
  const { check, run } = (await import(built)) as typeof Library;
  const { cases, unlabelled } = corpusJson("bpel", "expected.json");
  const entries = [...cases, ...unlabelled];
  const files: string[] = entries.flatMap(({ processes }) => processes.map((file: string) => corpusPath("bpel", file)));
  const runs = entries.flatMap((entry) =>
    scenariosOf(entry).map(
      ({ scenario }) =>
        () =>
          run(corpusPath("bpel", entry.processes[0]), { scenario, all: true }),
    ),
  );
  const row = async (name: string, jobs: (() => Promise<unknown>)[]): Promise<string[]> => {
    const passes: number[][] = [[], []];
    for (const pass of passes) {
      for (const job of jobs) {
        const before = process.cpuUsage();
        await job();
        const { user, system } = process.cpuUsage(before);
        pass.push((user + system) / 1000);
      }
      pass.sort((a, b) => a - b);
    }
    const [first, second] = passes;
    return [
      name,
      String(jobs.length),
      ...[second[jobs.length >> 1], second.at(-1), first.at(-1)].map((value) => figure(value, 1)),
    ];
  };
  printTable([
    ["Corpus, CPU ms each", "Jobs", "Median", "Slowest", "Slowest, loading included"],
    await row(
      "check",
      files.map((file) => () => check(file)),
    ),
    await row("run --all", runs),
  ]);

  const [model, scenario] = [join(scratch, "p.bpel"), join(scratch, "s.json")];
  copyFileSync("test/support/bpel.wsdl", join(scratch, "bpel.wsdl"));
  writeFileSync(
    scenario,
    JSON.stringify({ steps: [{ send: "start", input: 1 }], stubs: [{ operation: "risk", echo: true }] }),
  );
  const cells = (...args: string[]): string[] => {
    const measured = measure([...WHYNET, ...args, model, "--json", "--timeout", "10"]);
    const [result] = jsonLines<{ verdict?: string; error?: object; stats: { states: number } }>(measured);
    if (result.error) throw new Error(JSON.stringify(result.error));
    return [figure(measured.cpu, 2, result.verdict === "unknown"), figure(result.stats.states, 0)];
  };
  const rows = Object.entries({ "an empty process": "", ...GENERATED }).map(([name, activity]) => {
    writeFileSync(model, replying(activity).content.replace("<variables>", `<variables>${VARIABLES}`));
    return [
      name,
      ...cells("check"),
      ...cells("run", "--scenario", scenario),
      ...cells("run", "--all", "--scenario", scenario),
    ];
  });
  printTable([["Command, CPU s with start-up", "check", "states", "run", "steps", "run --all", "states"], ...rows]);
}
