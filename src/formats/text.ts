import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { getEncoding } from "encoding-sniffer/sniffer";
import { InputError } from "../core/errors.js";

const LESS_THAN = 0x3c;
/** A byte order mark and the "<" of a declaration end before this. */
const PAST_OPENING = 4;

/** A file's content. A byte order mark or an XML declaration names the encoding; else it is UTF-8. */
export function decodeText(content: string | Uint8Array): string {
  return typeof content === "string" ? content.replace(/^\uFEFF/, "") : decoderFor(content).decode(content);
}

/** The decoder for a file that begins with `head`. */
export function decoderFor(head: Uint8Array, defaultEncoding = "utf-8"): InstanceType<typeof TextDecoder> {
  // The sniffer is made for HTML, and would obey a <meta charset> in any text. So it sees no tag but the first.
  const nextTag = head.subarray(0, 1024).indexOf(LESS_THAN, PAST_OPENING);
  const encoding = getEncoding(head, { defaultEncoding, ...(nextTag >= 0 && { maxBytes: nextTag }) });
  if (encoding !== "replacement") return new TextDecoder(encoding);
  throw new InputError("The file's encoding is not supported. Save it as UTF-8.", { line: 1 });
}
