import { Budget } from "../../core/budget.js";
import { Board, type BoardMemory } from "./board.js";
import { Member, type Epoch, type Grain, type Job } from "./member.js";

/** What a helper is told at its start. */
export interface Briefing<Recipe> {
  /** Plain data from which it makes its job. */
  readonly recipe: Recipe;
  readonly board: BoardMemory;
  readonly seat: number;
  readonly grain: Grain;
}

/** A further thread of a search. For each epoch that it is told of, it calls `enter`, and `step` while that says so. */
export class Helper<Recipe> {
  private readonly board: Board;
  private readonly member: Member;
  private epoch = 0;

  constructor({ recipe, board, seat, grain }: Briefing<Recipe>, makeJob: (recipe: Recipe) => Job) {
    this.board = new Board(board);
    // The lead watches the budget for all.
    this.member = new Member(makeJob(recipe), this.board, seat, grain, new Budget());
    this.member.expectCompany();
    this.board.join();
  }

  enter(epoch: Epoch): void {
    this.board.enter();
    this.epoch = epoch.number;
    // The lead opens an epoch before it tells of it, so one that is not open now never will be.
    if (this.board.isOpen(this.epoch)) this.member.adopt(epoch);
  }

  /** Works a little, or sleeps until there is news. Returns false once it has left the epoch. */
  step(): boolean {
    const { board } = this;
    const { news } = board;
    if (!board.isOpen(this.epoch)) {
      board.leave();
      return false;
    }
    if (!this.member.work()) board.wait(news);
    return true;
  }
}
