import { constants, createReadStream, openSync, readFileSync, statSync } from "node:fs";
import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import type { Case } from "../../core/trace.js";
import { checkLogOptions, type LogOptions } from "../../formats/logs/options.js";
import { readCases } from "../../formats/logs/read.js";
import { PIECE_LENGTH, piecesOf } from "../../formats/pieces.js";
import { decodeText } from "../../formats/text.js";
import { isSystemError } from "../file-errors.js";
import { asInputError } from "../input.js";
import { sourceName, type Source } from "../task.js";

export type { LogOptions };

export const LOG_EXTENSIONS: readonly string[] = [".jsonl", ".ndjson", ".xes", ".csv", ".tsv", ".json"].flatMap(
  (extension) => [extension, `${extension}.gz`],
);

const PIPE_POLL_MS = 100;

/**
 * The cases of a log in JSON Lines, CSV, XES or OTLP JSON, gzipped or not, in the order of their first lines. Each is
 * built when it is asked for. A fault in one case is that case's `error`; one of the whole file throws `InputError`.
 */
export async function* readLog(source: Source, options: LogOptions, budget: Budget): AsyncGenerator<Case> {
  const file = sourceName(source);
  checkLogOptions(options);
  try {
    for await (const found of readCases(file, await textOf(source, options, budget), options, budget)) {
      yield found.error ? { ...found, error: { ...found.error, file } } : found;
    }
  } catch (error) {
    const cause = isSystemError(error) ? asInputError(error, file) : error;
    throw cause instanceof InputError ? new InputError(cause.message, { ...cause.site, file }) : cause;
  }
}

async function textOf(
  source: Source,
  { encoding }: LogOptions,
  budget: Budget,
): Promise<AsyncIterable<string> | Iterable<string>> {
  const content = typeof source === "string" ? contentIfSmall(source) : source.content;
  if (typeof content === "string") return piecesOf(decodeText(content));
  const mayBeGzip = content?.[0] === 0x1f;
  if (content && content.length <= PIECE_LENGTH && !mayBeGzip && encoding === undefined) return [decodeText(content)];
  const { textStream } = await import("../../formats/logs/text-stream.js");
  if (content) return textStream(piecesOf(content), encoding);
  const path = sourceName(source);
  return textStream(statSync(path).isFIFO() ? piped(path, budget) : createReadStream(path), encoding);
}

/** Setting up a stream costs more than reading a small file. */
function contentIfSmall(path: string): Uint8Array | undefined {
  const stats = statSync(path);
  return stats.isFile() && stats.size <= PIECE_LENGTH ? readFileSync(path) : undefined;
}

/** What a pipe brings. Reading it as a file would wait for its writer beyond every timeout. */
async function* piped(path: string, budget: Budget): AsyncGenerator<Uint8Array> {
  const { Socket } = await import("node:net");
  const pipe = new Socket({ fd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK), writable: false });
  const watch = setInterval(() => {
    try {
      budget.check();
    } catch (error) {
      pipe.destroy(error as Error);
    }
  }, PIPE_POLL_MS);
  try {
    yield* pipe;
  } finally {
    clearInterval(watch);
  }
}
