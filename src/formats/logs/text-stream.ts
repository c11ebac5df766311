import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { DecodeStream } from "encoding-sniffer";
import { InputError } from "../../core/errors.js";
import { FREELY_UNPACKED, HIGHEST_GZIP_RATIO } from "./limits.js";

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A failure anywhere in a pipeline also reaches the loop that reads its last stream. */
const leaveToReader = (): void => {};

/** The text of a file that may be gzipped. A byte order mark or an XML declaration overrides `encoding`. */
export function textStream(bytes: Bytes, encoding = "utf-8"): AsyncIterable<string> {
  return pipeline(unpacked(bytes), new DecodeStream({ defaultEncoding: encoding }), leaveToReader);
}

async function* unpacked(bytes: Bytes): AsyncGenerator<Uint8Array> {
  const rest = (async function* () {
    yield* bytes;
  })();
  const { value: first } = await rest.next();
  if (!first) return;
  const whole = (async function* () {
    yield first;
    yield* rest;
  })();
  try {
    yield* first[0] === 0x1f && first[1] === 0x8b ? gunzipped(whole) : whole;
  } finally {
    await rest.return();
  }
}

async function* gunzipped(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const gunzip = createGunzip({ chunkSize: 2 ** 16 });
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
