import { OutOfBudget } from "../core/budget.js";

const NO_SOLVER =
  "The guards need the solver Z3, which runs only in Node. The option ignoreData decides on the tokens alone.";

/** Z3 is larger than all the rest many times over, and runs only on pages that are served with special headers. */
export function runScript(): Promise<never> {
  return Promise.reject(new OutOfBudget("bound", NO_SOLVER));
}

export function dropContext(): void {}
