import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.js";

const USE = `import { check, isBadInput } from "whynet";
import * as browser from "whynet/browser";
await browser.check({ name: "empty.lola", content: "PLACE p; MARKING;" });
const result = await check("node_modules/whynet/nets/order.pnml", { report: "order.html" });
if (!isBadInput(result)) console.log(result.findings[0].kind);
`;

const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

// Both install the last commit, from a copy, so that they do not rebuild `dist/` under the other tests.
test.each(["tarball", "git URL"])("installed from a %s, the command and the typed library work", (origin) => {
  const folder = scratchFolder({ "app/package.json": '{"type": "module"}', "app/use.js": USE, "app/use.ts": USE });
  const [clone, app] = [join(folder, "clone"), join(folder, "app")];
  run(folder, "git", "clone", resolve("."), clone);
  let specifier = `git+file://${clone}`;
  if (origin === "tarball") {
    run(clone, "npm", "ci", "--ignore-scripts", "--no-audit");
    specifier = join(clone, run(clone, "npm", "pack", "--silent").trim().split("\n").at(-1)!);
  }
  run(app, "npm", "install", "--no-audit", specifier);
  expect(run(app, "node_modules/.bin/whynet", "check", "node_modules/whynet/nets/order-repaired.pnml")).toContain(
    "holds",
  );
  expect(run(app, "node", "-p", "require('whynet/schemas/check.json').title")).toContain("check");
  expect(run(app, "node", "use.js")).toBe("deadlock\n");
  run(
    app,
    "node_modules/.bin/whynet",
    "check",
    "node_modules/whynet/nets/order-repaired.pnml",
    "--report",
    "repaired.html",
  );
  for (const page of ["order.html", "repaired.html"])
    expect(readFileSync(join(app, page), "utf8")).toMatch(/<style>.*<svg.*<script>/s);
  expect(
    run(
      app,
      resolve("node_modules/.bin/tsc"),
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      "--target",
      "es2022",
      "use.ts",
    ),
  ).toBe("");
});
