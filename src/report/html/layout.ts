import { OutOfBudget, type Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { runGraphviz } from "../../formats/dot/graphviz.js";

/** What Graphviz makes of a graph, or nothing if it gives up or the budget ends. A page does without the picture. */
export async function tryLayout(dot: string, budget: Budget, format: "svg" | "json"): Promise<string | undefined> {
  try {
    budget.check();
    return await runGraphviz(dot, budget, format);
  } catch (error) {
    if (error instanceof OutOfBudget || error instanceof InputError) return undefined;
    throw error;
  }
}
