import type { Budget } from "../../core/budget.js";

/**
 * Takes the steps of a program until one says that none follows. One step may take long, so it is stopped from outside
 * when the time ends. `pause` is called between slices, and gives the steps so far.
 */
export async function inSlices(budget: Budget, step: () => boolean, pause?: () => number): Promise<void> {
  const slice = (): boolean => {
    do if (!step()) return false;
    while (!budget.check());
    return true;
  };
  while (budget.interruptibly(slice)) await budget.breathe(pause?.());
}
