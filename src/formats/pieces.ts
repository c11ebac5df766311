/** The size of the pieces in which large texts are read and written. They die young, which costs the collector nothing. */
export const PIECE_LENGTH = 2 ** 16;

export function* piecesOf<T extends string | Uint8Array>(content: T): Generator<T> {
  for (let at = 0; at < content.length; at += PIECE_LENGTH) yield content.slice(at, at + PIECE_LENGTH) as T;
}

/** The text with every line end as "\n". */
export function withPlainLineEnds(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
