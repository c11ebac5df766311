import { decodeBuffer } from "encoding-sniffer";

/** A file's content. A byte order mark or an XML declaration names the encoding; else it is UTF-8. */
export function decodeText(content: string | Uint8Array): string {
  if (typeof content === "string") return content.replace(/^\uFEFF/, "");
  return decodeBuffer(Buffer.from(content.buffer, content.byteOffset, content.length), { defaultEncoding: "utf-8" });
}
