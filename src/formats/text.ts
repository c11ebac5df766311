import { TextDecoder } from "@exodus/bytes/encoding-browser.js";
import { getEncoding } from "encoding-sniffer/sniffer";

/** A file's content. A byte order mark or an XML declaration names the encoding; else it is UTF-8. */
export function decodeText(content: string | Uint8Array): string {
  if (typeof content === "string") return content.replace(/^\uFEFF/, "");
  return new TextDecoder(getEncoding(content, { defaultEncoding: "utf-8" })).decode(content);
}
