import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, whynet } from "./support/cli.js";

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

function proseOf(page: string): string {
  return readFileSync(page, "utf8").replace(/^```.*?^```/gms, "");
}

/** As GitHub makes them of the headings. */
function anchorsOf(page: string): string[] {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)/gm)];
  return headings.map(([, text]) =>
    text
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

test.each([...pages, "CHANGELOG.md"])("the links of %s lead to files and headings", (page) => {
  const prose = proseOf(page).replace(/`[^`\n]*`/g, "");
  const links = [...prose.matchAll(/\]\((?!https?:)([^)]*)\)/g)].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path === "" ? page : join(dirname(page), path);
    return !existsSync(target) || (anchor !== undefined && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the manual names every option of every command", () => {
  const optionsIn = (text: string): string[] => text.match(/--[a-z][a-z-]*/g) ?? [];
  const named = new Set(pages.flatMap((page) => optionsIn(readFileSync(page, "utf8"))));
  const commands = whynet("--help").stdout.match(/(?<=^ {2})[a-z]+(?= \[options])/gm)!;
  const options = commands.flatMap((command) => optionsIn(whynet(command, "--help").stdout));
  expect(options).toContain("--timeout");
  expect(options.filter((option) => !named.has(option))).toEqual([]);
});
