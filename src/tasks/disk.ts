import { readdirSync, readFileSync, realpathSync, statSync, type Stats } from "node:fs";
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
      return { text: readWhole(path, stats.size), identity: realpathSync.native(path) };
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      return code === "ENOENT" ? NO_SUCH_FILE : { problem: `it cannot be opened (${code})` };
    }
  },
  namesIn: (folder) => attempt(() => readdirSync(folder).sort()) ?? [],
};

/** The options, with imports read from the disk unless they name another source. */
export function withDisk<Options extends ReadOptions>(options: Options): Options & { readonly files: Files } {
  return { ...options, files: options.files ?? DISK };
}

/** The text of a regular file of this size. */
export function readWhole(path: string, size: number): string {
  // The kernel's files pass for regular and empty, but reading them may never end.
  return size === 0 ? "" : decodeText(readFileSync(path));
}

/** Undefined if the path leads nowhere, or cannot be looked at. */
export function statsOf(path: string): Stats | undefined {
  return attempt(() => statSync(path));
}

/** The result of a file operation, or undefined if it fails. */
export function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
