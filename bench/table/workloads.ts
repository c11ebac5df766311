import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { catching, log, replying } from "../../test/support/bpel.js";
import { times } from "../../test/support/times.js";
import { generatedComposition } from "../generated-compositions.js";
import { orderCases, ordersProcess, writeLog } from "../large-log.js";
import { blocks, branches, chain, deadlockAfter, philosophers, pnml, rings } from "./nets.js";
import { bpmnBlocks, lockedCounter, pipeline, pipelineTrace, relay } from "./processes.js";

/** One use of whynet, which can be said as a command and as a call. */
export interface Use {
  readonly inputs: readonly string[];
  readonly options?: Readonly<Record<string, string | true>>;
}

export interface Workload {
  readonly command: string;
  readonly input: string;
  /** Small, large, and ten times that. */
  readonly sizes: readonly [number, number, number];
  /** What a right answer exits with. */
  readonly status: 0 | 1;
  /** Writes the inputs of one size into the folder. */
  prepare(size: number, folder: string): Use | Promise<Use>;
}

type Files = Record<string, string>;

function written(folder: string, files: Files): string[] {
  return Object.entries(files).map(([name, content]) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  });
}

/** The inputs are just these files. An option's value that starts with `/` names a file to write. */
function onFiles(
  command: string,
  input: string,
  sizes: Workload["sizes"],
  status: Workload["status"],
  files: (size: number) => Files,
  options: NonNullable<Use["options"]> = {},
): Workload {
  const inFolder = (folder: string): Use["options"] =>
    Object.fromEntries(
      Object.entries(options).map(([name, value]) => [name, String(value).startsWith("/") ? folder + value : value]),
    );
  return {
    command,
    input,
    sizes,
    status,
    prepare: (size, folder) => ({ inputs: written(folder, files(size)), options: inFolder(folder) }),
  };
}

function bpel(activities: number, folder: string): string[] {
  copyFileSync("test/support/bpel.wsdl", join(folder, "bpel.wsdl"));
  const scopes = times(activities / 4, () =>
    catching("<empty/>", "<sequence><assign><copy><from>1</from><to>$got.n</to></copy></assign><empty/></sequence>"),
  );
  return written(folder, { "p.bpel": replying(scopes.join("\n"), log("done")).content });
}

/** Steps of a chain that fill a megabyte of PNML. */
const STEPS_A_MB = 5600;
const SEED = 2027;
const net = (lines: string[]): Files => ({ "net.pnml": pnml(lines) });
const failingChain = (steps: number): string[] => [...chain(steps), ...deadlockAfter("o")];

export const WORKLOADS: readonly Workload[] = [
  onFiles("check", "chain, steps", [100, 1e4, 1e5], 0, (n) => net(chain(n))),
  onFiles("check", "chain into a deadlock, steps", [100, 1e4, 1e5], 1, (n) => net(failingChain(n))),
  onFiles("check", "parallel branches", [10, 1e3, 1e4], 0, (n) => net(branches(n))),
  onFiles("check", "parallel branches, one leaving", [10, 1e3, 1e4], 1, (n) => net(branches(n, true))),
  onFiles("check", "random blocks, steps", [100, 5e3, 5e4], 0, (n) => net(blocks(n, SEED))),
  onFiles("check", "random blocks with a fault, steps", [100, 5e3, 5e4], 1, (n) => net(blocks(n, SEED, true))),
  onFiles("check", "PNML, MB", [1, 10, 100], 0, (n) => net(chain(n * STEPS_A_MB))),
  onFiles("check", "philosophers who starve", [5, 100, 1e3], 1, (n) => ({ "net.pnml": philosophers(n) })),
  onFiles("check", "LTL on philosophers", [5, 100, 1e3], 1, (n) => ({ "net.pnml": philosophers(n) }), {
    formula: "A G (wait0 = 1 -> F busy0 = 1)",
  }),
  onFiles("check", "BPMN with a deadlock, nodes", [40, 5e3, 5e4], 1, (n) => ({ "p.bpmn": bpmnBlocks(n) })),
  {
    command: "check",
    input: "BPEL, activities",
    sizes: [40, 2e3, 2e4],
    status: 0,
    prepare: (n, folder) => ({ inputs: bpel(n, folder) }),
  },
  onFiles("check", ".proc, calls", [50, 1e4, 1e5], 0, (n) => ({ "p.proc": pipeline(n) })),
  {
    command: "check",
    input: "folder, nets of 100 steps",
    sizes: [10, 500, 5e3],
    status: 1,
    prepare(count, folder) {
      written(
        folder,
        Object.fromEntries(
          times(count, String).map((n) => [`${n}.pnml`, pnml(blocks(100, SEED + Number(n), Number(n) % 2 === 0))]),
        ),
      );
      return { inputs: [folder] };
    },
  },
  onFiles("check", "with a report, steps", [100, 2e3, 2e4], 1, (n) => net(blocks(n, SEED, true)), {
    report: "/page.html",
  }),
  onFiles("explain", "witness, steps", [100, 1e4, 1e5], 1, (n) => ({
    ...net(failingChain(n)),
    "net.path": [...times(n, (step) => `t${step}`), "left"].join("\n"),
  })),
  onFiles("states", "rings, markings", [1e3, 1e6, 1e7], 0, (n) => ({ "net.pnml": rings(Math.log10(n)) })),
  {
    command: "mcc",
    input: "Liveness, philosophers",
    sizes: [5, 100, 1e3],
    status: 0,
    prepare: (n, folder) => ({ inputs: [dirname(written(folder, { "model.pnml": philosophers(n) })[0]), "Liveness"] }),
  },
  onFiles("convert", "PNML to LoLA, MB", [1, 10, 100], 0, (n) => net(chain(n * STEPS_A_MB)), {
    to: "lola",
    output: "/net.lola",
  }),
  onFiles("convert", "PNML to SVG, steps", [20, 300, 3e3], 0, (n) => net(blocks(n, SEED)), {
    to: "svg",
    output: "/net.svg",
  }),
  onFiles("diagnose", "one trace, calls", [20, 1e3, 1e4], 1, (n) => ({
    "p.proc": pipeline(n),
    "p.jsonl": pipelineTrace(n),
  })),
  {
    command: "diagnose",
    input: "CSV log, cases",
    sizes: [100, 1e4, 1e5],
    status: 1,
    async prepare(cases, folder) {
      const [process, log] = written(folder, { "orders.proc": ordersProcess(), "orders.csv": "" });
      await writeLog(log, orderCases(cases));
      return { inputs: [process, log] };
    },
  },
  onFiles("localize", "a wrong service, statements", [10, 50, 500], 1, (n) => ({
    "p.proc": generatedComposition(n, SEED, "preconditions").replace(
      /= (?:step|attach|unlock)(\d+)\((\w+).*/,
      "= preview$1($2)",
    ),
  })),
  onFiles("compose", "relay, services", [3, 30, 300], 0, (n) => ({ "p.proc": relay(n) })),
  onFiles("run", "Orc with a lock, events", [1e3, 1e5, 1e6], 0, (n) => ({ "p.orc": lockedCounter(n) }), {
    races: true,
  }),
  {
    command: "run",
    input: "BPEL, activities",
    sizes: [40, 2e3, 2e4],
    status: 0,
    prepare: (n, folder) => ({
      inputs: bpel(n, folder),
      options: { scenario: written(folder, { "s.json": '{"steps": [{"send": "start", "input": 1}]}' })[0] },
    }),
  },
];
