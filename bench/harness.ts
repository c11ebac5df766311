import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { sumOf } from "../src/core/arrays.js";
import { plain, table } from "../src/report/text/style.js";

export { corpusJson, corpusPath } from "../test/support/corpus.js";

/** The built command. */
export const WHYNET = [process.execPath, "bin/whynet"];

/** A folder that is removed when the benchmark ends. */
export const scratch = mkdtempSync(join(tmpdir(), "whynet-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** The exit status after SIGKILL, with which the system enforces a CPU limit. */
const KILLED = 137;

export interface Measurement {
  /** User and system seconds of all threads and child processes. */
  readonly cpu: number;
  readonly wall: number;
  /** Peak resident memory. */
  readonly bytes: number;
  /** It was stopped at its cap, so its time is a lower bound. */
  readonly capped: boolean;
  readonly status: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Runs a command under GNU time, and stops it after `cap` CPU seconds, rounded up. */
export function measure(command: readonly string[], cap = Infinity): Measurement {
  const report = join(scratch, "time.txt");
  const limit = cap === Infinity ? "" : `ulimit -t ${Math.ceil(cap)}; `;
  const script = `${limit}exec env time --quiet --format "%U %S %M" --output "$0" "$@"`;
  const started = performance.now();
  const { status, stdout, stderr } = spawnSync("sh", ["-c", script, report, ...command], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  const wall = (performance.now() - started) / 1000;
  if (status === 126 || status === 127) throw new Error(`Cannot run ${command[0]} under GNU time: ${stderr}`);
  const [user, system, kibibytes] = readFileSync(report, "utf8").trim().split(" ").map(Number);
  const cpu = user + system;
  return { cpu, wall, bytes: kibibytes * 1024, capped: cap < Infinity && status === KILLED, status, stdout, stderr };
}

/** The command of the peer that `WHYNET_LOLA` or `WHYNET_VERIFYPN` names, if it is set. */
export function peer(name: "LoLA" | "verifypn"): string[] | undefined {
  const variable = `WHYNET_${name.toUpperCase()}`;
  const path = process.env[variable];
  if (!path) return void console.log(`${name} is left out; ${variable} names its binary.`);
  // Without --nolog, LoLA sends statistics to a server.
  return name === "LoLA" ? [path, "--nolog"] : [path];
}

export function jsonLines<Result>({ stdout }: Measurement): Result[] {
  return stdout
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(sumOf(values, Math.log) / values.length);
}

/** A figure for a table, marked if it is only a lower bound. */
export function figure(value: number | undefined, digits: number, isLowerBound = false): string {
  return value === undefined ? "-" : `${isLowerBound ? ">" : ""}${value.toFixed(digits)}`;
}

/** Prints rows, the first of which is the header, and the machine on which they were measured. */
export function printTable(rows: readonly (readonly (string | number)[])[]): void {
  console.log(table(rows, plain).join("\n"));
  const machine = `${cpus()[0].model}, ${cpus().length} cores, ${Math.round(totalmem() / 2 ** 30)} GiB`;
  console.log(`${machine}, Node ${process.versions.node}, load ${loadavg()[0].toFixed(1)}`);
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}
