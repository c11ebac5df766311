import { withRoom } from "../../core/arrays.js";

/** A relation between the events of a run, packed: the neighbours of `e` are `items` from `starts[e]` up to `starts[e + 1]`. */
interface Edges {
  readonly starts: Int32Array;
  readonly items: Int32Array;
}

/** A forest in which each event's descendants have the numbers from its own up to its own plus `sizes`. */
interface Forest {
  readonly numbers: Int32Array;
  readonly sizes: Int32Array;
}

/**
 * Says whether one event precedes another, in memory linear in the run, where vector clocks would need a number for
 * each event and thread. Two forests of longest paths, one into the past and one into the future, answer most questions
 * at once. The rest is a search from both ends, among the events that lie between.
 */
export class Precedence {
  private readonly before: Edges;
  private readonly after: Edges;
  private readonly past: Forest;
  private readonly future: Forest;
  /** Per event, the search that has last met it: its number from the earlier end, its negative from the later. */
  private readonly met: Int32Array;
  private searches = 0;

  constructor(size: number, predecessorsOf: (event: number) => readonly number[]) {
    const starts = new Int32Array(size + 1);
    let items: Int32Array = new Int32Array(size);
    for (let event = 0; event < size; event++) {
      const earlier = predecessorsOf(event);
      let end = starts[event];
      items = withRoom(items, end + earlier.length);
      for (const each of earlier) items[end++] = each;
      starts[event + 1] = end;
    }
    this.before = { starts, items: items.subarray(0, starts[size]) };
    this.after = inverse(this.before);
    this.past = longestPaths(this.before, false);
    this.future = longestPaths(this.after, true);
    this.met = new Int32Array(size);
  }

  /** Also true if they are the same. */
  precedes(first: number, second: number): boolean {
    if (first >= second || this.isOnPath(first, second)) return first <= second;
    const stamp = ++this.searches;
    const forwards = this.spread(this.after, first, stamp, (event) => event <= second);
    const backwards = this.spread(this.before, second, -stamp, (event) => event >= first);
    for (;;) {
      const ahead = forwards.next();
      if (ahead.done) return ahead.value;
      if (ahead.value >= 0 && this.isOnPath(ahead.value, second)) return true;
      const behind = backwards.next();
      if (behind.done) return behind.value;
      if (behind.value >= 0 && this.isOnPath(first, behind.value)) return true;
    }
  }

  private isOnPath(first: number, second: number): boolean {
    return isAncestor(this.past, first, second) || isAncestor(this.future, second, first);
  }

  /** Follows one edge a turn, and yields the event if it is new, else -1. Returns whether it met the other search. */
  private *spread(
    { starts, items }: Edges,
    start: number,
    stamp: number,
    isBetween: (event: number) => boolean,
  ): Generator<number, boolean> {
    const { met } = this;
    for (const open = [start]; open.length > 0;) {
      const event = open.pop()!;
      for (let edge = starts[event]; edge < starts[event + 1]; edge++) {
        const next = items[edge];
        if (met[next] === -stamp) return true;
        const isNew = met[next] !== stamp && isBetween(next);
        if (isNew) met[next] = stamp;
        if (isNew) open.push(next);
        yield isNew ? next : -1;
      }
    }
    return false;
  }
}

function isAncestor({ numbers, sizes }: Forest, ancestor: number, event: number): boolean {
  return numbers[ancestor] <= numbers[event] && numbers[event] < numbers[ancestor] + sizes[ancestor];
}

function inverse(edges: Edges): Edges {
  const starts = new Int32Array(edges.starts.length);
  for (const item of edges.items) starts[item]++;
  for (let event = 1; event < starts.length; event++) starts[event] += starts[event - 1];
  const items = new Int32Array(edges.items.length);
  for (let event = starts.length - 2; event >= 0; event--)
    for (let edge = edges.starts[event]; edge < edges.starts[event + 1]; edge++)
      items[--starts[edges.items[edge]]] = event;
  return { starts, items };
}

/** Hangs each event below the neighbour that has the longest path behind it. */
function longestPaths({ starts, items }: Edges, isBackwards: boolean): Forest {
  const size = starts.length - 1;
  const eventAt = (position: number): number => (isBackwards ? size - 1 - position : position);
  const parents = new Int32Array(size).fill(-1);
  const depths = new Int32Array(size);
  for (let position = 0; position < size; position++) {
    const event = eventAt(position);
    for (let edge = starts[event]; edge < starts[event + 1]; edge++) {
      if (depths[items[edge]] < depths[event]) continue;
      depths[event] = depths[items[edge]] + 1;
      parents[event] = items[edge];
    }
  }
  const sizes = new Int32Array(size).fill(1);
  for (let position = size - 1; position >= 0; position--)
    if (parents[eventAt(position)] >= 0) sizes[parents[eventAt(position)]] += sizes[eventAt(position)];
  const [numbers, nextFree] = [new Int32Array(size), depths];
  for (let position = 0, roots = 0; position < size; position++) {
    const event = eventAt(position);
    const parent = parents[event];
    numbers[event] = (parent < 0 ? (roots += sizes[event]) : (nextFree[parent] += sizes[event])) - sizes[event];
    nextFree[event] = numbers[event] + 1;
  }
  return { numbers, sizes };
}
