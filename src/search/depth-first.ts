import type { Frontier } from "./exploration.js";

/** Takes the newest state first. */
export class DepthFirst implements Frontier {
  private readonly stack: number[] = [];

  add(state: number): void {
    this.stack.push(state);
  }

  take(): number {
    return this.stack.pop()!;
  }
}
