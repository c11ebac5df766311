import { expect, test } from "vitest";
import { decodeText } from "../../src/formats/text.js";

const littleEndian = (text: string) => Buffer.from(text, "utf16le");
const bigEndian = (text: string) => littleEndian(text).swap16();

test.each([littleEndian, bigEndian])("UTF-16 in %o is read if it says so, and else named as the cause", (encode) => {
  expect(decodeText(encode("\uFEFFprocess Größe {}"))).toBe("process Größe {}");
  expect(decodeText(encode('<?xml version="1.0"?><ä/>'))).toContain("<ä/>");
  expect(() => decodeText(encode("process Größe {}"))).toThrow("UTF-16 without a byte order mark");
});
