/** A position in a user's file. Lines and columns count from 1. */
export interface Location {
  readonly line?: number;
  readonly column?: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The element of the user's file that a node or an event stands for. Answers show these, never generated ids. */
export interface Origin extends Location {
  readonly id: string;
  /** What the modeller sees; the id serves when there is none. */
  readonly name?: string;
  /** Where the modeller drew its centre. */
  readonly position?: Point;
}

export function displayName(origin: Origin): string {
  return origin.name ?? origin.id;
}
