import { mkdirSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { findModels, loadModel } from "../../src/tasks/input.js";
import { scratchFolder } from "../support/cli.js";
import { modelFrom, refusal } from "../support/models.js";

const PNML = '<pnml><net><place id="p"/></net></pnml>';

test("finds the models below a folder once, in path order", () => {
  const folder = scratchFolder({
    "b.PNML": "",
    "a/z.lola": "",
    "a/z.task": "",
    "c.xml": PNML,
    "pom.xml": "<project/>",
    "expected.json": "",
  });
  symlinkSync(folder, join(folder, "a/up"));
  expect(findModels([folder]).map((path) => relative(folder, path))).toEqual(["a/z.lola", "b.PNML", "c.xml"]);
});

test("keeps what cannot be read, and says why", async () => {
  const folder = scratchFolder({ "order.pnml": "" });
  mkdirSync(join(folder, "empty"));
  symlinkSync("loop.pnml", join(folder, "loop.pnml"));
  const paths = findModels([join(folder, "ordre.pnml"), join(folder, "empty"), folder, "/dev/null"]);
  const errors = await Promise.all(paths.map((path) => refusal(() => loadModel(path, {}, new Budget()))));
  expect(errors.map(({ message }) => message)).toEqual(
    [/no such file.*mean "order.pnml"/, /no models/, /symbolic links/, /empty/, /not a regular file/].map((pattern) =>
      expect.stringMatching(pattern),
    ),
  );
});

test("the option overrides the root element, and the root the extension", async () => {
  expect((await modelFrom("n.lola", PNML)).net.places).toHaveLength(1);
  expect((await modelFrom("n.pnml", "PLACE p, q; MARKING;", { format: "lola" })).net.places).toHaveLength(2);
  expect((await refusal(() => modelFrom("n.pnml", PNML, { format: "pmnl" }))).message).toMatch(/no format "pmnl"/);
  expect((await refusal(() => modelFrom("n.txt", "hello"))).message).toMatch(/--format/);
});
