import { mkdir, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { InputError } from "../core/errors.js";
import { describeFileError } from "./file-errors.js";

/** Writes the whole file or, on failure, leaves an earlier one as it was. */
export async function writeOutput(path: string, content: string): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    const earlier = await stat(path).catch(() => undefined);
    if (earlier === undefined) await replace(path, content);
    else if (earlier.isFile()) await replace(await realpath(path), content, earlier.mode);
    else await writeFile(path, content);
  } catch (error) {
    throw new InputError(`Cannot write "${path}": ${describeFileError(error)}.`);
  }
}

/** `write-file-atomic` will not do: it takes a short write, as on a full disk, for success. */
async function replace(path: string, content: string, mode?: number): Promise<void> {
  const draft = join(dirname(path), `.whynet-${crypto.randomUUID()}`);
  try {
    await writeFile(draft, content, { mode, flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}
