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

const declared = (encoding: string, name: string) =>
  `<?xml version="1.0" encoding="${encoding}"?>\r\n<pnml><net><place id="p"><name><text>${name}</text></name></place></net></pnml>`;

test.each([
  ["utf-8", "utf8"],
  ["utf-16", "utf16le"],
  ["iso-8859-1", "latin1"],
] as const)("a large file in %s is read in pieces as it is read whole", async (label, encoding) => {
  const places = Array.from({ length: 20_000 }, (_, index) => `<place id="Prüfung_für_${index}"/><!-- é\r\n -->\r\n`);
  const content = Buffer.from(declared(label, "é").replace("</net>", `${places.join(" ".repeat(20))}</net>`), encoding);
  const { net } = await loadModel(join(scratchFolder({ "n.pnml": content }), "n.pnml"), {}, new Budget());
  expect(net.places.at(-1)!.origin).toMatchObject({ id: "Prüfung_für_19999", line: 40_000 });
  expect(JSON.stringify(net)).toBe(JSON.stringify((await modelFrom("n.pnml", content)).net));
});

test("HTML in a text does not name the encoding, and one that cannot be read is refused", async () => {
  const html = Buffer.from(declared("utf-8", '<![CDATA[<meta charset="iso-8859-1">é]]>'));
  expect((await modelFrom("n.pnml", html)).net.places[0].origin.name).toMatch(/>é$/);
  const korean = Buffer.from(declared("iso-2022-kr", "x"));
  expect((await refusal(() => modelFrom("n.pnml", korean))).message).toMatch(/encoding is not supported/);
});

test.each(["\n", "\r\n", "\r"])("lines that end in %j are counted, in comments too", async (end) => {
  const lines = (name: string, text: string) => refusal(() => modelFrom(name, text.replaceAll("\n", end)));
  expect(await lines("n.pnml", "<pnml>\n<!--\n\n-->\n<net><place/></net></pnml>")).toMatchObject({ line: 5 });
  expect(await lines("n.lola", "{\n}\nPLACE p;\nMARKING q;")).toMatchObject({ line: 4 });
});
