import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";

const TICKS_A_SECOND = 100;
const POLL_MS = 20;

export interface Limited {
  readonly stdout: string;
  /** User and system seconds of all threads. */
  readonly cpu: number;
  readonly wall: number;
}

/** The CPU seconds of a process, or of the children that it has waited for. Linux only. */
function cpuSeconds(pid: number | "self", whose: "own" | "children"): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1)!.split(" ");
  const first = whose === "own" ? 11 : 13;
  return (Number(fields[first]) + Number(fields[first + 1])) / TICKS_A_SECOND;
}

/** Runs a command for at most `seconds` of CPU time, which may be a fraction, so that a busy machine cuts no run short. */
export async function runLimited([program, ...args]: readonly string[], seconds: number): Promise<Limited> {
  const started = performance.now();
  const before = cpuSeconds("self", "children");
  const child = spawn(program, args, { stdio: ["ignore", "pipe", "ignore"] });
  let stdout = "";
  child.stdout.on("data", (text) => (stdout += text));
  const poll = setInterval(() => cpuSeconds(child.pid!, "own") >= seconds && child.kill("SIGKILL"), POLL_MS);
  child.on("exit", () => clearInterval(poll));
  await once(child, "close").finally(() => clearInterval(poll));
  return { stdout, cpu: cpuSeconds("self", "children") - before, wall: (performance.now() - started) / 1000 };
}
