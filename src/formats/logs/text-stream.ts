import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "../../core/errors.js";
import { PIECE_LENGTH } from "../pieces.js";
import { decoderFor } from "../text.js";
import { FREELY_UNPACKED, HIGHEST_GZIP_RATIO } from "./limits.js";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** Bytes that are enough to tell a gzip file, and an encoding. A pipe may give fewer at a time. */
const HEAD_BYTES = 1024;

/** A failure anywhere in a pipeline also reaches the loop that reads its last stream. */
const leaveToReader = (): void => {};

/** The text of a file that may be gzipped. A byte order mark or an XML declaration overrides `encoding`. */
export async function* textStream(bytes: Bytes, encoding?: string): AsyncGenerator<string> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  for await (const piece of withWholeHead(unpacked(withWholeHead(bytes)))) {
    yield (decoder ??= decoderFor(piece, encoding)).decode(piece, { stream: true });
  }
  if (decoder) yield decoder.decode();
}

async function* withWholeHead(bytes: Bytes): AsyncGenerator<Uint8Array> {
  let head: Uint8Array | undefined = new Uint8Array(0);
  for await (const piece of bytes) {
    if (!head) yield piece;
    else if ((head = Buffer.concat([head, piece]) as Uint8Array).length >= HEAD_BYTES) {
      yield head;
      head = undefined;
    }
  }
  if (head) yield head;
}

async function* unpacked(pieces: AsyncGenerator<Uint8Array>): AsyncGenerator<Uint8Array> {
  const { value: first } = await pieces.next();
  const whole = (async function* () {
    yield first;
    yield* pieces;
  })();
  try {
    yield* first[0] === 0x1f && first[1] === 0x8b ? gunzipped(whole) : whole;
  } finally {
    await pieces.return(undefined);
  }
}

async function* gunzipped(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: PIECE_LENGTH });
  let size = 0;
  try {
    for await (const piece of pipeline(bytes, gunzip, leaveToReader)) {
      size += piece.length;
      if (size > FREELY_UNPACKED && size > gunzip.bytesWritten * HIGHEST_GZIP_RATIO) {
        throw new InputError(
          `The file unpacks to more than the limit of ${HIGHEST_GZIP_RATIO} times its size. If it is a log, unpack it first.`,
        );
      }
      yield piece;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new InputError(`The gzip file is damaged: ${(error as Error).message}.`);
  }
}
