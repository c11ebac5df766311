import { withRoom } from "../../core/arrays.js";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { SearchMemory } from "../../search/search-memory.js";

/** The empty set at any level, and the set at level 0 that holds the empty row. */
export const EMPTY = 0;
export const UNIT = 1;

/** Unwinds an operation whose turn is over. Done again, it finds its finished parts in the memo. */
export class Interrupted extends Error {}

/** A node is its level, its number of edges and its hash, and then a value and a child for each edge. */
const HEADER = 3;
const LARGEST_POOL = 2 ** 30;
/** A memo of this many entries, of 16 bytes each, is emptied when it is full. */
const LARGEST_MEMO = 2 ** 25;
const TICKS_A_LOOK = 2048;

const UNION = -1;
const INTERSECTION = -2;
const DIFFERENCE = -3;

/**
 * Sets of rows of whole numbers, as multi-valued decision diagrams that skip no level. A set is the number of its root,
 * and equal sets have equal numbers. Operations recurse once a level, so their users must limit the levels.
 */
export class Forest {
  /** It moves as it grows, so read it anew after every operation. */
  pool: Int32Array;
  /** The height of the stack of edges from which nodes are made. */
  top = 0;
  /** When operations throw `Interrupted`, by `performance.now()`. */
  turnEnds = Infinity;

  private stack: Int32Array = new Int32Array(256);
  private readonly memory: SearchMemory;
  private used = HEADER + UNIT;
  private nodes: Int32Array;
  private nodeCount = 0;
  private memo: Int32Array;
  private memoCount = 0;
  private operations = 0;
  private ticks = 0;

  constructor(budget: Budget) {
    this.memory = new SearchMemory(budget);
    this.pool = this.memory.allocate(2 ** 12);
    this.nodes = this.memory.allocate(2 ** 10);
    this.memo = this.memory.allocate(2 ** 12);
  }

  /** A number for the memo that no other operation has. */
  newOperation(): number {
    return ++this.operations;
  }

  level(node: number): number {
    return this.pool[node];
  }

  /** The edges of a node lie in `pool` from here, two numbers each, in rising order of their values. */
  firstEdge(node: number): number {
    return node + HEADER;
  }

  endOfEdges(node: number): number {
    return node + HEADER + 2 * this.pool[node + 1];
  }

  forEachEdge(node: number, visit: (value: number, child: number) => unknown): void {
    for (let edge = node + HEADER; edge < this.endOfEdges(node); edge += 2) visit(this.pool[edge], this.pool[edge + 1]);
  }

  child(node: number, value: number): number {
    const { pool } = this;
    for (let low = 0, high = pool[node + 1]; low < high;) {
      const middle = (low + high) >> 1;
      const found = pool[node + HEADER + 2 * middle];
      if (found === value) return pool[node + HEADER + 2 * middle + 1];
      if (found < value) low = middle + 1;
      else high = middle;
    }
    return EMPTY;
  }

  /** Adds an edge to the node under construction, unless it leads to the empty set. Values must rise. */
  push(value: number, child: number): void {
    if (child === EMPTY) return;
    if (this.top + 2 > this.stack.length) this.stack = withRoom(this.stack, this.top + 2);
    this.stack[this.top++] = value;
    this.stack[this.top++] = child;
  }

  pushed(index: number): number {
    return this.stack[index];
  }

  /** The node with the edges that were pushed since the stack had the height `base`. It takes them off. */
  make(level: number, base: number): number {
    const { stack, pool, nodes } = this;
    const length = this.top - base;
    if (length === 0) return EMPTY;
    this.top = base;
    let hash = level;
    for (let index = 0; index < length; index++) hash = mixed(hash, stack[base + index]);
    const mask = nodes.length - 1;
    let slot = hash & mask;
    for (let node = nodes[slot]; node !== EMPTY; node = nodes[(slot = (slot + 1) & mask)]) {
      if (pool[node + 2] !== hash || pool[node] !== level || pool[node + 1] * 2 !== length) continue;
      let index = 0;
      while (index < length && pool[node + HEADER + index] === stack[base + index]) index++;
      if (index === length) return node;
    }
    const node = this.claim(HEADER + length);
    const target = this.pool;
    target[node] = level;
    target[node + 1] = length >> 1;
    target[node + 2] = hash;
    for (let index = 0; index < length; index++) target[node + HEADER + index] = stack[base + index];
    nodes[slot] = node;
    if (++this.nodeCount * 2 > nodes.length) this.growNodes();
    return node;
  }

  /** What was remembered of an operation on a set that is not empty, or -1. */
  recall(operation: number, node: number, other: number): number {
    const slot = memoSlot(this.memo, operation, node, other);
    return this.memo[slot] === EMPTY ? -1 : this.memo[slot + 3];
  }

  remember(operation: number, node: number, other: number, result: number): number {
    if (++this.memoCount * 6 > this.memo.length) this.growMemo();
    writeMemo(this.memo, operation, node, other, result);
    if (++this.ticks % TICKS_A_LOOK === 0 && performance.now() > this.turnEnds) throw new Interrupted();
    return result;
  }

  union(left: number, right: number): number {
    if (left === EMPTY || left === right) return right;
    if (right === EMPTY) return left;
    return left < right ? this.merge(UNION, left, right) : this.merge(UNION, right, left);
  }

  intersection(left: number, right: number): number {
    if (left === EMPTY || left === right) return left;
    if (right === EMPTY) return right;
    return left < right ? this.merge(INTERSECTION, left, right) : this.merge(INTERSECTION, right, left);
  }

  difference(left: number, right: number): number {
    if (left === EMPTY || left === right) return EMPTY;
    return right === EMPTY ? left : this.merge(DIFFERENCE, left, right);
  }

  private merge(operation: number, left: number, right: number): number {
    const known = this.recall(operation, left, right);
    if (known >= 0) return known;
    const base = this.top;
    const leftEnd = this.endOfEdges(left);
    const rightEnd = this.endOfEdges(right);
    for (let atLeft = left + HEADER, atRight = right + HEADER; atLeft < leftEnd || atRight < rightEnd;) {
      const { pool } = this;
      const value =
        atRight === rightEnd || (atLeft < leftEnd && pool[atLeft] < pool[atRight]) ? pool[atLeft] : pool[atRight];
      const first = atLeft < leftEnd && pool[atLeft] === value ? pool[(atLeft += 2) - 1] : EMPTY;
      const second = atRight < rightEnd && pool[atRight] === value ? pool[(atRight += 2) - 1] : EMPTY;
      if (operation === UNION) this.push(value, this.union(first, second));
      else
        this.push(
          value,
          operation === INTERSECTION ? this.intersection(first, second) : this.difference(first, second),
        );
    }
    return this.remember(operation, left, right, this.make(this.pool[left], base));
  }

  private claim(length: number): number {
    if (this.used + length > this.pool.length) {
      if (this.pool.length >= LARGEST_POOL) throw new OutOfBudget("bound", "The decision diagram is too large.");
      this.pool = this.memory.resize(this.pool, Math.max(this.used + length, this.pool.length * 2));
    }
    return (this.used += length) - length;
  }

  private growNodes(): void {
    const { pool } = this;
    const nodes = this.memory.allocate(this.nodes.length * 4);
    const mask = nodes.length - 1;
    for (let node = HEADER + UNIT; node < this.used; node = this.endOfEdges(node)) {
      let slot = pool[node + 2] & mask;
      while (nodes[slot] !== EMPTY) slot = (slot + 1) & mask;
      nodes[slot] = node;
    }
    this.memory.release(this.nodes);
    this.nodes = nodes;
  }

  private growMemo(): void {
    const old = this.memo;
    if (old.length === LARGEST_MEMO * 4) {
      old.fill(0);
      this.memoCount = 1;
      return;
    }
    this.memo = this.memory.allocate(old.length * (old.length < 2 ** 22 ? 4 : 2));
    for (let slot = 0; slot < old.length; slot += 4) {
      if (old[slot] !== EMPTY) writeMemo(this.memo, old[slot + 2], old[slot], old[slot + 1], old[slot + 3]);
    }
    this.memory.release(old);
  }
}

function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** Where the entry is, or belongs. */
function memoSlot(memo: Int32Array, operation: number, node: number, other: number): number {
  const mask = memo.length - 1;
  let slot = (mixed(mixed(mixed(0, node), other), operation) << 2) & mask;
  while (memo[slot] !== EMPTY && (memo[slot] !== node || memo[slot + 1] !== other || memo[slot + 2] !== operation)) {
    slot = (slot + 4) & mask;
  }
  return slot;
}

function writeMemo(memo: Int32Array, operation: number, node: number, other: number, result: number): void {
  const slot = memoSlot(memo, operation, node, other);
  memo[slot] = node;
  memo[slot + 1] = other;
  memo[slot + 2] = operation;
  memo[slot + 3] = result;
}
