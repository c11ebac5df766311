import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Runs the built command. `results` parses its output as JSON lines. */
export function whynet(...args: string[]) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ["bin/whynet", ...args], {
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return {
    status,
    stdout,
    stderr,
    get results(): any[] {
      return stdout
        .split("\n")
        .filter(Boolean)
        .map((line) => JSON.parse(line));
    },
  };
}

/** A folder with these files that lasts for the running test. */
export function scratchFolder(files: Record<string, string | Uint8Array> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), "whynet-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
