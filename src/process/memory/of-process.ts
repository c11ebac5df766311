import type { Budget } from "../../core/budget.js";
import type { Net } from "../../net/net.js";
import { compile } from "../../net/structure.js";
import type { ProcessNet } from "../action.js";
import { binary, negation, variable } from "../expression.js";
import { memoryOf, withMemory, type DataUse } from "./memory.js";

/** The flow of control of a `.proc` process that remembers its decisions, if any bears on another. */
export function rememberingProcess({ skeleton, inscriptions, variables }: ProcessNet, budget: Budget): Net | undefined {
  const { rules } = compile(skeleton);
  const uses = inscriptions.map(({ action, writes }, step): DataUse => {
    const ends = rules[step].outputs.some(({ place }) => skeleton.finalMarkings[0][place] > 0);
    const names = new Set(writes.map((written) => variables[written].name));
    const changes = (name: string): boolean => ends || names.has(name);
    if (action.kind === "branch") {
      const needs = action.outcome ? action.condition : negation(action.condition);
      return { needs, choice: `place ${rules[step].inputs[0].place}`, changes };
    }
    if (ends || action.kind !== "assign" || action.value.kind !== "literal") return { changes };
    return { changes, ensures: [binary("==", variable(action.targets[0].name), action.value)] };
  });
  const memory = memoryOf(uses, budget);
  return memory && withMemory(skeleton, memory);
}
