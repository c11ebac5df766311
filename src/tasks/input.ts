import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, statSync, type Dirent } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Budget } from "../core/budget.js";
import { didYouMean, InputError } from "../core/errors.js";
import type { Model, ReadOptions } from "../formats/model.js";
import { formatByExtension, formatByRoot, readModel } from "../formats/read.js";
import { decodeText } from "../formats/text.js";
import { rootName } from "../formats/xml/root.js";
import { withDisk } from "./disk.js";
import { describeFileError } from "./file-errors.js";
import { sourceName, type Source, type TaskOptions } from "./task.js";

/** Just below the longest string that Node can hold. */
const MAX_FILE_MIB = 500;
/** How much of an `.xml` file in a folder is searched for its root element. */
const HEAD_BYTES = 1 << 18;

/** Throws `InputError`, or `OutOfBudget` if the budget ends while a large file is read. */
export async function loadModel(source: Source, options: TaskOptions & ReadOptions, budget: Budget): Promise<Model> {
  return readModel(sourceName(source), loadText(source), withDisk(options), budget);
}

/** The decoded content of a model, formula or witness file. */
export function loadText(source: Source): string {
  if (typeof source !== "string") return decodeText(source.content);
  try {
    const stats = statSync(source);
    if (stats.isDirectory()) {
      const holdsModels = findModels([source])[0] !== source;
      throw new InputError(holdsModels ? "This is a folder, but one file is needed." : "This folder holds no models.");
    }
    if (!stats.isFile()) throw new InputError("This is not a regular file.");
    if (stats.size > MAX_FILE_MIB * 2 ** 20) throw new InputError(`The file is larger than ${MAX_FILE_MIB} MiB.`);
    return decodeText(readFileSync(source));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).errno === undefined) throw error;
    const missing = (error as NodeJS.ErrnoException).code === "ENOENT";
    const siblings = missing ? (attempt(() => readdirSync(dirname(source))) ?? []) : [];
    const name = basename(source);
    const hint = didYouMean(
      name,
      siblings.filter((sibling) => sibling !== name),
    );
    throw new InputError(`Cannot read "${source}": ${describeFileError(error)}.${hint}`);
  }
}

/**
 * The paths, with each folder replaced by the models below it, in path order. Orc programs count only on request.
 * What cannot be read, and a folder without models, stays in the list for `loadModel` to report.
 */
export function findModels(paths: readonly string[], { withPrograms = false } = {}): string[] {
  return paths.flatMap((path) => {
    const found: string[] = [];
    if (attempt(() => statSync(path))?.isDirectory()) collect(path, new Set(), found);
    const models = found.filter((file) => withPrograms || formatByExtension(file)?.name !== "orc");
    return models.length > 0 ? models : [path];
  });
}

function collect(folder: string, visited: Set<string>, found: string[]): void {
  const real = attempt(() => realpathSync.native(folder)) ?? folder;
  if (visited.has(real)) return;
  visited.add(real);
  const entries = attempt(() => readdirSync(folder, { withFileTypes: true }));
  if (!entries) found.push(folder);
  for (const entry of entries?.sort(byName) ?? []) {
    if (entry.name.startsWith(".") || entry.name === "node_modules") continue;
    const path = join(folder, entry.name);
    const target = entry.isSymbolicLink() ? attempt(() => statSync(path)) : entry;
    if (target?.isDirectory()) collect(path, visited, found);
    else if (formatByExtension(path) || (/\.xml$/i.test(path) && (!target?.isFile() || mayBeModel(path))))
      found.push(path);
  }
}

function byName(first: Dirent, second: Dirent): number {
  return first.name < second.name ? -1 : 1;
}

function mayBeModel(path: string): boolean {
  const head = attempt(() => readHead(path));
  if (head === undefined) return true;
  const root = rootName(head);
  return root !== undefined && formatByRoot(root, head) !== undefined;
}

function readHead(path: string): string {
  const file = openSync(path, "r");
  try {
    const buffer = Buffer.allocUnsafe(HEAD_BYTES);
    return decodeText(buffer.subarray(0, readSync(file, buffer)));
  } finally {
    closeSync(file);
  }
}

/** The result of a file operation, or undefined if it fails. */
function attempt<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
