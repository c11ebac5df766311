import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it } from "vitest";
import { writeOutput } from "../../src/tasks/output.js";

function earlierFile() {
  const folder = mkdtempSync(join(tmpdir(), "whynet-"));
  const path = join(folder, "page.html");
  writeFileSync(path, "earlier", { mode: 0o444 });
  return { folder, path };
}

it.each(["SIGINT", "SIGTERM"])("leaves the earlier file, and no other, when %s comes during a write", (signal) => {
  const { folder, path } = earlierFile();
  const program = `
    import { watch } from "node:fs";
    import { writeOutput } from "./src/tasks/output.ts";
    const watcher = watch(${JSON.stringify(folder)}, () => { watcher.close(); process.kill(process.pid, "${signal}"); });
    await writeOutput(${JSON.stringify(path)}, "x".repeat(2 ** 26));`;
  expect(spawnSync(process.execPath, ["--import=tsx", "--input-type=module", "--eval", program]).signal).toBe(signal);
  expect(readdirSync(folder)).toEqual(["page.html"]);
  expect(readFileSync(path, "utf8")).toBe("earlier");
});

it("keeps a file's mode, and listens to no signal afterwards", async () => {
  const { path } = earlierFile();
  const listeners = process.listenerCount("SIGINT");
  await writeOutput(path, "later");
  expect(readFileSync(path, "utf8")).toBe("later");
  expect(statSync(path).mode & 0o777).toBe(0o444);
  expect(process.listenerCount("SIGINT")).toBe(listeners);
});
