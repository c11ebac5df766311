/** A line may break after these, so that dotted and joined ids wrap too. */
const WORDS = /[^\s._/-]*[\s._/-]*/gu;
const WIDE = /[\u{1100}-\u{115f}\u{2e80}-\u{10ffff}\p{Extended_Pictographic}]/u;
/** An override in a name would turn round what stands beside it, since a picture's text cannot be isolated. */
const DIRECTION_CONTROLS = /[\u202a-\u202e\u2066-\u2069]/g;

/** A name broken into lines of about `width` characters. If they are more than `most`, the middle gives way. */
export function wrap(text: string, width: number, most: number): string[] {
  const room = 2 * width * most;
  const kept = text.length > 2 * room ? text.slice(0, room) + text.slice(-room) : text;
  const pieces = new RegExp(`[^]{1,${width + 4}}`, "gu");
  const lines = [""];
  for (const word of kept.replace(DIRECTION_CONTROLS, "").replace(/\s/g, " ").match(WORDS)!) {
    for (const piece of word.match(pieces) ?? []) {
      if (lines.at(-1) !== "" && lines.at(-1)!.length + piece.trimEnd().length > width) lines.push(piece);
      else lines[lines.length - 1] += piece;
    }
  }
  const shown = lines.length > most ? [`${lines[0].trimEnd()}…`, ...lines.slice(1 - most)] : lines;
  return shown.map((line) => line.trimEnd());
}

/** About how wide the longest line is in a sans-serif font of this size. */
export function textWidth(lines: readonly string[], fontSize: number): number {
  const ems = (character: string): number =>
    /[ijlft.,:;'|!() ]/.test(character) ? 0.31 : WIDE.test(character) ? 1.2 : /[A-Zmw@]/.test(character) ? 0.76 : 0.58;
  const widths = lines.map((line) => [...line].reduce((sum, character) => sum + ems(character), 0));
  return Math.ceil(fontSize * widths.reduce((most, width) => Math.max(most, width), 0));
}
