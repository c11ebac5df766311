import type { Frontier } from "./exploration.js";

/** Breadth-first, but depth-first from the states from which it is dear to jump to a distant one. */
export class StayingNear implements Frontier {
  private readonly queue: number[] = [];
  private taken = 0;
  private readonly stack: number[] = [];

  /** @param isDearToLeave Judges the state that has just been expanded. */
  constructor(private readonly isDearToLeave: () => boolean) {}

  add(state: number): void {
    (this.isDearToLeave() ? this.stack : this.queue).push(state);
  }

  take(): number {
    return this.stack.pop() ?? this.queue[this.taken++];
  }
}
