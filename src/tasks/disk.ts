import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { NO_SUCH_FILE, type Files } from "../formats/files.js";
import type { ReadOptions } from "../formats/model.js";
import { decodeText } from "../formats/text.js";

const MAX_IMPORT_MIB = 50;

/** This machine's regular files. */
export const DISK: Files = {
  read(path) {
    try {
      const stats = statSync(path);
      if (!stats.isFile()) return { problem: "it is not a regular file" };
      if (stats.size > MAX_IMPORT_MIB * 2 ** 20) return { problem: `it is larger than ${MAX_IMPORT_MIB} MiB` };
      // The kernel's files pass for regular and empty, but reading them may never end.
      return { text: stats.size === 0 ? "" : decodeText(readFileSync(path)), identity: realpathSync.native(path) };
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      return code === "ENOENT" ? NO_SUCH_FILE : { problem: `it cannot be opened (${code})` };
    }
  },
  namesIn(folder) {
    try {
      return readdirSync(folder).sort();
    } catch {
      return [];
    }
  },
};

/** The options, with imports read from the disk unless they name another source. */
export function withDisk<Options extends ReadOptions>(options: Options): Options & { readonly files: Files } {
  return { ...options, files: options.files ?? DISK };
}
