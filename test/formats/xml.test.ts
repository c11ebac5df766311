import { expect, test } from "vitest";
import { Budget, OutOfBudget } from "../../src/core/budget.js";
import { namespaceOf, type XmlElement } from "../../src/formats/xml/element.js";
import { MAX_XML_DEPTH, readXml, XmlReader } from "../../src/formats/xml/reader.js";
import { rootName } from "../../src/formats/xml/root.js";
import { refusal } from "../support/models.js";

const read = (text: string) => readXml(text, new Budget());
const outline = (element: XmlElement): unknown[] => [
  element.name,
  element.line,
  element.column,
  element.text,
  ...element.children.map(outline),
];

const AWKWARD = `
<?xml version="1.0"?>
<!-- run --fast <x>
--->
<n:a xmlns:n="urn:n"><!-- - --><b>1<![CDATA[<!-- kept -->]]>&lt;</b>
  <?tool <!-- ?><c/></n:a>`;

test("gives the same elements and positions wherever the text is cut", () => {
  for (let size = 1; size <= AWKWARD.length; size++) {
    const reader = new XmlReader();
    for (let start = 0; start < AWKWARD.length; start += size) reader.write(AWKWARD.slice(start, start + size));
    expect(outline(reader.close())).toEqual(["a", 5, 1, "", ["b", 5, 32, "1<!-- kept --><"], ["c", 6, 17, ""]]);
  }
});

test("finds the root and its namespace", async () => {
  expect(rootName(AWKWARD)).toBe("a");
  expect(rootName("PLACE <p>;")).toBeUndefined();
  expect(namespaceOf(await read(AWKWARD))).toBe("urn:n");
});

test("does not hold what is taken", () => {
  const reader = new XmlReader({ take: ({ name }) => name === "b" });
  reader.write(`<a>${"<b><c/></b>".repeat(100)}<d/></a>`);
  expect(reader.close().children.map(({ name }) => name)).toEqual(["d"]);
  expect(reader.held).toBe(2);
});

test.each([
  ['<!DOCTYPE a [<!ENTITY e "x">]>\n<a>&e;</a>', /None is expanded/, 2],
  ["<a>\n<b id='x'>", /cut off.*<b>/, 2],
  ["<a>\n<!-- open", /cut off/, 2],
  ["<a>\n<b>\n</a>", /<b> of line 2 is not closed/, 3],
  ["<a>".repeat(MAX_XML_DEPTH + 1), /nested/, 1],
])("refuses broken XML %#", async (text, message, line) => {
  expect(await refusal(() => read(text))).toMatchObject({ message: expect.stringMatching(message), line });
});

test("keeps to the budget", async () => {
  const large = `<a>${"<b/>".repeat(200_000)}</a>`;
  await expect(readXml(large, new Budget({ signal: AbortSignal.abort() }))).rejects.toThrow(OutOfBudget);
});
