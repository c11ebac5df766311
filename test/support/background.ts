import { spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { expect, onTestFinished, type TestContext } from "vitest";

interface Setting {
  readonly cwd?: string;
  /** Make the threads misbehave on the inputs that `mishaps.cjs` names. */
  readonly mishaps?: boolean;
  /** For a test that runs beside others. */
  readonly context?: TestContext;
}

/** Starts the built command, which is killed at the end of the test. */
export function startWhynet(args: readonly string[], { cwd, mishaps, context }: Setting = {}) {
  const env = {
    ...process.env,
    ...(mishaps && { NODE_OPTIONS: `--max-old-space-size=200 --require "${resolve("test/support/mishaps.cjs")}"` }),
  };
  const child = spawn(process.execPath, [resolve("bin/whynet"), ...args], { cwd, env });
  (context?.onTestFinished ?? onTestFinished)(() => void child.kill("SIGKILL"));
  const seen = { stdout: "", stderr: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (seen.stdout += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (seen.stderr += text));
  const lines = (): any[] =>
    seen.stdout
      .split("\n")
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const ended = once(child, "close").then(([status, signal]) => ({
    status,
    signal,
    ...seen,
    get results() {
      return lines();
    },
  }));
  const says = (stream: keyof typeof seen, text: string) =>
    (context?.expect ?? expect).poll(() => seen[stream], { timeout: 50_000 }).toContain(text);
  return { child, ended, says, lines };
}

/** Results without the one thing in which two runs may differ. */
export function timeless(results: unknown): unknown {
  return JSON.parse(JSON.stringify(results, (key, value) => (key === "seconds" ? undefined : value)));
}
