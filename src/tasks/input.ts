import { closeSync, openSync, readdirSync, readSync, realpathSync, statSync, type Dirent } from "node:fs";
import { basename, dirname, join } from "node:path";
import { OutOfBudget, type Budget } from "../core/budget.js";
import { didYouMean, InputError } from "../core/errors.js";
import { memoryUse } from "../core/runtime.js";
import type { Model, ReadOptions } from "../formats/model.js";
import { PIECE_LENGTH } from "../formats/pieces.js";
import { readPnml } from "../formats/pnml/read.js";
import { formatByExtension, formatByRoot, readModel } from "../formats/read.js";
import { decoderFor, decodeText } from "../formats/text.js";
import { rootName } from "../formats/xml/root.js";
import { attempt, DISK, readWhole, statsOf, withDisk } from "./disk.js";
import { describeFileError } from "./file-errors.js";
import type { Source, TaskOptions } from "./task.js";

/** Just below the longest string that Node can hold. */
const MAX_FILE_MIB = 500;
/** How much of a file is searched for its root element, where the rest may not be needed at once. */
const HEAD_BYTES = 1 << 18;
/** A PNML file past this size is read in pieces. */
const STREAMED_FROM = 1 << 20;
/** A character may take two bytes, and a reader needs room beside the text. */
const HEAP_PER_BYTE = 3;

/** Throws `InputError`, or `OutOfBudget` if the budget ends while a large file is read. */
export async function loadModel(source: Source, options: TaskOptions & ReadOptions, budget: Budget): Promise<Model> {
  if (typeof source !== "string") return readModel(source.name, loadText(source), withDisk(options), budget);
  try {
    const size = sizeOf(source);
    if (size > STREAMED_FROM && isPnml(readHead(source), options)) {
      return await readPnml(readPieces(source), budget, options);
    }
    budget.afford(size);
    if (!fitsHeap(size)) throw new OutOfBudget("memory", PAST_HEAP);
    return await readModel(source, readWhole(source, size), withDisk(options), budget);
  } catch (error) {
    throw asInputError(error, source);
  }
}

/** The decoded content of a model, formula or witness file. */
export function loadText(source: Source): string {
  if (typeof source !== "string") return decodeText(source.content);
  try {
    const size = sizeOf(source);
    if (!fitsHeap(size)) throw new InputError(PAST_HEAP);
    return readWhole(source, size);
  } catch (error) {
    throw asInputError(error, source);
  }
}

const PAST_HEAP = "The file is too large for Node's heap; NODE_OPTIONS=--max-old-space-size=<MiB> allows more.";

function fitsHeap(size: number): boolean {
  return size <= STREAMED_FROM || size * HEAP_PER_BYTE <= memoryUse().heapLimit;
}

function isPnml(head: string, { format = "pnml" }: ReadOptions): boolean {
  return format.toLowerCase() === "pnml" && rootName(head) === "pnml";
}

/** The size of a regular file within the limit. Anything else is refused before it is opened, which might block. */
function sizeOf(path: string): number {
  const stats = statSync(path);
  if (stats.isDirectory()) {
    const holdsModels = findModels([path])[0] !== path;
    throw new InputError(holdsModels ? "This is a folder, but one file is needed." : "This folder holds no models.");
  }
  if (!stats.isFile()) throw new InputError("This is not a regular file.");
  if (stats.size > MAX_FILE_MIB * 2 ** 20) throw new InputError(`The file is larger than ${MAX_FILE_MIB} MiB.`);
  return stats.size;
}

function* readPieces(path: string, length = PIECE_LENGTH): Generator<string> {
  const file = openSync(path, "r");
  try {
    const buffer = new Uint8Array(length);
    let bytes = buffer.subarray(0, readSync(file, buffer));
    const decoder = decoderFor(bytes);
    for (; bytes.length > 0; bytes = buffer.subarray(0, readSync(file, buffer))) {
      yield decoder.decode(bytes, { stream: true });
    }
    yield decoder.decode();
  } finally {
    closeSync(file);
  }
}

function readHead(path: string): string {
  const [head] = readPieces(path, HEAD_BYTES);
  return head;
}

/** A failed file operation in the user's words; any other error as it is. */
export function asInputError(error: unknown, path: string): unknown {
  const { errno, code } = error as NodeJS.ErrnoException;
  if (errno === undefined) return error;
  const name = basename(path);
  const siblings = code === "ENOENT" ? DISK.namesIn(dirname(path)).filter((sibling) => sibling !== name) : [];
  return new InputError(`Cannot read "${path}": ${describeFileError(error)}.${didYouMean(name, siblings)}`);
}

/**
 * The paths, with each folder replaced by the models below it, in path order. Orc programs count only on request.
 * What cannot be read, and a folder without models, stays in the list for `loadModel` to report.
 */
export function findModels(paths: readonly string[], { withPrograms = false } = {}): string[] {
  return paths.flatMap((path) => {
    const found: string[] = [];
    if (statsOf(path)?.isDirectory()) collect(path, new Set(), found);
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
    const target = entry.isSymbolicLink() ? statsOf(path) : entry;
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
