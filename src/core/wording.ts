/** Items of a list that a sentence names before it counts the rest. */
const MOST_NAMED = 6;

/** "1 step", "2,000 steps". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** Digits in threes, without the start-up cost of `Intl`. */
export function grouped(count: number | string): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "a", "a and b", "a, b and c". */
export function listed(items: readonly string[], conjunction = "and"): string {
  const named =
    items.length > MOST_NAMED ? [...items.slice(0, MOST_NAMED - 1), `${items.length - MOST_NAMED + 1} more`] : items;
  return named.length < 2 ? named.join("") : `${named.slice(0, -1).join(", ")} ${conjunction} ${named.at(-1)}`;
}

export function quoted(name: string): string {
  return `"${name}"`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** At most `longest` characters, the last of which is then an ellipsis. No character is cut in two. */
export function shortened(text: string, longest: number): string {
  const characters = [...text.slice(0, 2 * longest + 1)];
  return characters.length > longest ? `${characters.slice(0, longest - 1).join("")}…` : text;
}
