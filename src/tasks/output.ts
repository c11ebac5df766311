import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../core/errors.js";
import { describeFileError } from "./file-errors.js";

/** Writes the whole file or, on failure, leaves an earlier one as it was. */
export async function writeOutput(path: string, content: string): Promise<void> {
  const { default: writeAtomically } = await import("write-file-atomic");
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeAtomically(path, content);
  } catch (error) {
    throw new InputError(`Cannot write "${path}": ${describeFileError(error)}.`);
  }
}
