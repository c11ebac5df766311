import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { InputError, type ErrorSite } from "../core/errors.js";
import { grouped } from "../core/wording.js";

const LESS_THAN = 0x3c;
/** A byte order mark and the "<" of a declaration end before this. */
const PAST_OPENING = 4;

/** A file's content. A byte order mark or an XML declaration names the encoding; else it is UTF-8. */
export function decodeText(content: string | Uint8Array): string {
  return typeof content === "string" ? content.replace(/^\uFEFF/, "") : decoderFor(content).decode(content);
}

/** What every byte is read as that the encoding does not have. */
export const UNDECODED = "\uFFFD";
export const NOT_UTF8 = "The text is not valid UTF-8. Save the file as UTF-8.";

/** For names and values, of which different ones would else be equal, and none would match its like in another file. */
export function decoded(text: string, siteOf: (offset: number) => ErrorSite): string {
  const offset = text.indexOf(UNDECODED);
  if (offset >= 0) throw new InputError(NOT_UTF8, siteOf(offset));
  return text;
}

const MOST_LINES = 2_000_000;

/** For a text that is held or shown line by line, where each line costs far more than its characters. */
export function refuseManyLines(text: string, what: string): void {
  if (text.length <= MOST_LINES) return;
  const endings = /\r\n?|\n/g;
  for (let count = 1; endings.test(text); count++) {
    if (count > MOST_LINES) throw new InputError(`${what} can have at most ${grouped(MOST_LINES)} lines.`);
  }
}

/** The decoder for a file that begins with `head`. */
export function decoderFor(head: Uint8Array, defaultEncoding = "utf-8"): InstanceType<typeof TextDecoder> {
  // The sniffer is made for HTML, and would obey a <meta charset> in any text. So it sees no tag but the first.
  const nextTag = head.subarray(0, 1024).indexOf(LESS_THAN, PAST_OPENING);
  const encoding = getEncoding(head, { defaultEncoding, ...(nextTag >= 0 && { maxBytes: nextTag }) });
  if (encoding === "replacement") throw unreadable("The file's encoding is not supported.");
  if (/^utf-8$/i.test(encoding) && head.subarray(0, 2).includes(0))
    throw unreadable("The file is no text, or is UTF-16 without a byte order mark.");
  return new TextDecoder(encoding);
}

function unreadable(cause: string): InputError {
  return new InputError(`${cause} Save it as UTF-8.`, { line: 1 });
}
