import { readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { decodeText } from "../text.js";

const MAX_IMPORT_MIB = 50;
const URI_SCHEME = /^[a-z][a-z0-9+.-]+:/i;

/** Whether a location is an address, such as `http://…` or `urn:…`, and so names no file. */
export function isAddress(location: string): boolean {
  return (URI_SCHEME.test(location) && !/^file:(?!\/\/[^/])/i.test(location)) || /^[/\\]{2}/.test(location);
}

/** The path that a location in `file` names. An address is never contacted: it stands for its last name, beside `file`. */
export function pathOf(location: string, file: string): string {
  let path = location.replace(/^file:(\/\/(?=\/))?/i, "").replaceAll("\\", "/");
  if (isAddress(location)) path = path.split(/[/:]/).at(-1)!;
  path = path.replace(/(%[0-9a-f]{2})+/gi, (escaped) => Buffer.from(escaped.replaceAll("%", ""), "hex").toString());
  return isAbsolute(path) ? path : join(dirname(file), path);
}

/** The text of a regular file, with a name that is the same however it is reached; or why there is none. */
export function readLocalFile(path: string): { text: string; identity: string } | { problem: string } {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return { problem: "it is not a regular file" };
    if (stats.size > MAX_IMPORT_MIB * 2 ** 20) return { problem: `it is larger than ${MAX_IMPORT_MIB} MiB` };
    return { text: decodeText(readFileSync(path)), identity: realpathSync.native(path) };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    return { problem: code === "ENOENT" ? "there is no such file" : `it cannot be opened (${code})` };
  }
}
