/** The library's callers may have no type checker. What they get wrong is bad input here, not a crash further in. */

import { didYouMean, InputError } from "../core/errors.js";
import { isRecord } from "../core/records.js";
import { pathOfUrl } from "../core/runtime.js";
import type { Files } from "../formats/files.js";
import { asBadInput, type BadInput, type Source } from "./task.js";

/** A file's content. Its name serves for messages, for telling the format, and for finding what it imports. */
export interface Content {
  readonly name: string;
  readonly content: string | Uint8Array;
}

/** A file or a folder, by its path or its `file:` URL. */
export type Path = string | URL;

export type Input = Path | Content;

const isText = (value: unknown): value is string => typeof value === "string";
const isFlag = (value: unknown): boolean => typeof value === "boolean";
const isNumber = (value: unknown): boolean => typeof value === "number";
const areTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);

/** What the options of all tasks must be, by their names with spaces between. Each task then looks at the values. */
const KINDS: readonly (readonly [kind: string, fits: (value: unknown) => boolean, names: string])[] = [
  ["a number", isNumber, "timeout memory threads bound seed maxSize unroll"],
  ["a string", isText, "format net property formula ask repairs method slice case to shard queue"],
  ["a string", isText, "caseColumn activityColumn timeColumn statusColumn"],
  ["a string", isText, "logFormat dateOrder separator decimal encoding lifecycle"],
  ["a string or a number", (value) => isText(value) || isNumber(value), "why"],
  ["a path", isText, "report fix output"],
  ["true or false", isFlag, "full reduce ignoreData fromSource backwards unfold races all details conflicts"],
  ["an array of strings", areTexts, "keep high ignore errorStatus"],
  ["true, false or an array of strings", (value) => isFlag(value) || areTexts(value), "weakFair strongFair"],
  ["an object of strings", (value) => isRecord(value) && Object.values(value).every(isText), "activities attributes"],
  ["a string or an object", (value) => isText(value) || isRecord(value), "priors"],
  ["an array of inputs", (value) => Array.isArray(value) && value.every(isSource), "must may never"],
  ["a path or { name, content }", isSource, "communication contracts"],
  ["a function", (value) => typeof value === "function", "onProgress onModel onAnswer onLines onNotice onJob"],
  ["an AbortSignal", (value) => isFlag((value as AbortSignal | null)?.aborted), "signal"],
  ["made by filesInMemory", (value) => typeof (value as Files | null)?.read === "function", "files"],
];

/** If one of these were misspelt and passed over, another question would be answered, or no limit kept. */
const NOT_TO_MISS = ["property", "formula", "timeout", "memory", "signal"];

export function pathOf(given: Path): string {
  const path: unknown = given instanceof URL ? localPath(given) : given;
  if (!isText(path)) throw new InputError("A path must be a string or a file: URL.");
  if (path.includes("\0")) throw new InputError("A path cannot hold the character NUL.");
  if (/^\s*<.*>\s*$|\n.*\n/s.test(path))
    throw new InputError("This is a file's content, not its path. Give it as { name, content }.");
  return path;
}

function localPath(url: URL): string {
  const path = pathOfUrl(url);
  if (path === undefined) throw new InputError("This URL names no local file, and nothing is fetched.");
  return path;
}

function isSource(given: unknown): given is Source {
  const { name, content }: Partial<Record<keyof Content, unknown>> = given ?? {};
  return isText(given) || (isText(name) && (isText(content) || ArrayBuffer.isView(content)));
}

export function sourceOf(given: Input): Source {
  if (isText(given) || given instanceof URL) return pathOf(given);
  if (isSource(given)) return given;
  throw new InputError("An input must be a path, or { name, content } with a string or a Uint8Array as content.");
}

/** The options, with a path in the place of each URL. */
function optionsOf<Options extends object>(options: Options): Options {
  if (typeof options !== "object" || options === null) throw new InputError("The options must be an object.");
  const entries = Object.entries(options).map(([name, given]) => {
    const plain = (item: unknown): unknown => {
      if (isText(item) && item.includes("\0")) throw new InputError(`The option "${name}" holds the character NUL.`);
      return item instanceof URL ? pathOf(item) : item;
    };
    const value = Array.isArray(given) ? given.map(plain) : plain(given);
    const [kind, fits] = KINDS.find(([, , names]) => names.split(" ").includes(name)) ?? [];
    if (fits && value !== undefined && !fits(value)) throw new InputError(`The option "${name}" must be ${kind}.`);
    const hint = fits ? "" : didYouMean(name, NOT_TO_MISS);
    if (hint) throw new InputError(`There is no option "${name}".${hint}`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

/** What `work` gives with the checked options, or why the arguments do not allow it. `input` names the bad input. */
export async function guarded<Options extends object, Result>(
  input: unknown,
  options: Options,
  work: (options: Options) => Result | Promise<Result>,
): Promise<Result | BadInput> {
  try {
    return await work(optionsOf(options));
  } catch (error) {
    return asBadInput(error, nameOf(input));
  }
}

/** A text that was mistaken for a path may be long. */
const LONGEST_NAME = 4096;

export function nameOf(input: unknown): string {
  const name = input instanceof URL ? input.href : isText(input) ? input : (input as Partial<Content> | null)?.name;
  return isText(name) ? name.slice(0, LONGEST_NAME) : "";
}
