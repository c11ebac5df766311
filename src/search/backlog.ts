import type { SearchMemory } from "./search-memory.js";

/** Integers a page, two for each state. */
const PAGE = 2 ** 13;

/** A queue of states, each with the label of the step that first reached it. Its pages go round. */
export class Backlog {
  size = 0;
  private head: Int32Array;
  private tail: Int32Array;
  private taken = 0;
  private added = 0;
  /** The pages after the head, and those that are used up. */
  private readonly following: Int32Array[] = [];
  private readonly spare: Int32Array[] = [];

  constructor(private readonly memory: SearchMemory) {
    this.head = this.tail = memory.allocate(PAGE);
  }

  add(state: number, label: number): void {
    if (this.added === PAGE) this.addPage();
    this.tail[this.added++] = state;
    this.tail[this.added++] = label;
    this.size++;
  }

  /** The label of the state that was taken last. */
  get label(): number {
    return this.head[this.taken - 1];
  }

  take(): number {
    if (this.taken === PAGE) this.turnPage();
    this.size--;
    this.taken += 2;
    return this.head[this.taken - 2];
  }

  /** Undoes the last `take`. */
  putBack(): void {
    this.size++;
    this.taken -= 2;
  }

  private addPage(): void {
    this.following.push((this.tail = this.spare.pop() ?? this.memory.allocate(PAGE)));
    this.added = 0;
  }

  private turnPage(): void {
    this.spare.push(this.head);
    this.head = this.following.shift()!;
    this.taken = 0;
  }
}
