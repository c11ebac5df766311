import { PIECE_LENGTH } from "./pieces.js";

/** What a writer makes of a model. The text is made when it is asked for, which may throw `InputError`. */
export class Written {
  constructor(
    private readonly parts: () => Iterable<string>,
    /** Sentences for the user on what the format made it change or leave out. */
    readonly notes: readonly string[] = [],
  ) {}

  get content(): string {
    return [...this.pieces()].join("");
  }

  *pieces(): Generator<string> {
    let parts: string[] = [];
    let length = 0;
    for (const part of this.parts()) {
      parts.push(part);
      if ((length += part.length) < PIECE_LENGTH) continue;
      yield parts.join("");
      [parts, length] = [[], 0];
    }
    yield parts.join("");
  }
}
