import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./support/cli.js";

const pages = [
  "README.md",
  ...readdirSync("docs")
    .filter((file) => file.endsWith(".md"))
    .map((file) => `docs/${file}`),
];

/** In a `console` block, a line after `$ ` is a command, and the lines below it are its output; `…` stands for any text. */
const sessions = pages.flatMap((page) =>
  [...readFileSync(page, "utf8").matchAll(/^```console\n(.*?)^```/gms)].map(([, block]) => ({
    page,
    commands: block
      .split(/^\$ /m)
      .slice(1)
      .map((entry) => entry.split(/\n(.*)/s)),
  })),
);

test.each(sessions)("$page shows what $commands.0.0 prints", ({ commands }) => {
  const cwd = scratchFolder();
  cpSync("nets", join(cwd, "nets"), { recursive: true });
  const env = { ...process.env, PATH: `${resolve("bin")}${delimiter}${process.env.PATH}` };
  for (const [command, shown] of commands) {
    const { stdout } = spawnSync(`{ ${command}\n} 2>&1`, { shell: true, encoding: "utf8", cwd, env });
    const parts = shown
      .trim()
      .split("…")
      .map((part) => part.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
    expect(stdout.trim()).toMatch(new RegExp(`^${parts.join(".*")}$`, "s"));
  }
});
