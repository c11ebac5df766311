import { detached } from "../detached.js";

const MOST_LISTS = 1000;
const LONGEST_KEY = 10_000;

/** Remembers a value for each list of attribute names. A log has few such lists, and the same one often comes twice. */
export class ByNames<T> {
  private last: { readonly names: readonly string[]; readonly value: T } | undefined;
  private readonly known = new Map<string, NonNullable<typeof this.last>>();

  /** `make` learns whether its value will be remembered; that stops when lists are too many or too long. */
  constructor(private readonly make: (names: readonly string[], isKept: boolean) => T) {}

  get lastNames(): readonly string[] {
    return this.last?.names ?? [];
  }

  get(names: readonly string[]): T {
    if (this.last && areEqual(this.last.names, names)) return this.last.value;
    const key = names.join("\0");
    let entry = this.known.get(key);
    if (!entry || !areEqual(entry.names, names)) {
      const isKept = !entry && this.known.size < MOST_LISTS && key.length <= LONGEST_KEY;
      const own = names.map(detached);
      entry = { names: own, value: this.make(own, isKept) };
      if (isKept) this.known.set(detached(key), entry);
    }
    return (this.last = entry).value;
  }
}

function areEqual(first: readonly string[], second: readonly string[]): boolean {
  if (first.length !== second.length) return false;
  for (let at = 0; at < first.length; at++) if (first[at] !== second[at]) return false;
  return true;
}
