import type { ContestAnswer } from "./examinations.js";

/** The answers of one examination so far. The first for an id stands. */
export class Board {
  /** Unknown until the questions have been read. */
  ids: readonly string[] | undefined;

  private readonly byId = new Map<string, ContestAnswer>();

  constructor(private readonly onAnswer: (answer: ContestAnswer) => void) {}

  /** In the order of the questions. */
  get answers(): ContestAnswer[] {
    return (this.ids ?? []).flatMap((id) => this.byId.get(id) ?? []);
  }

  get open(): string[] {
    return (this.ids ?? []).filter((id) => this.isOpen(id));
  }

  get isComplete(): boolean {
    return this.ids !== undefined && this.ids.every((id) => !this.isOpen(id));
  }

  isOpen(id: string): boolean {
    return !this.byId.has(id);
  }

  post(answer: ContestAnswer): void {
    if (!this.isOpen(answer.id)) return;
    this.byId.set(answer.id, answer);
    this.onAnswer(answer);
  }
}
