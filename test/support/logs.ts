import { Budget } from "../../src/core/budget.js";
import type { Case } from "../../src/core/trace.js";
import { readLog, type LogOptions } from "../../src/tasks/diagnose/log-input.js";
import type { Source } from "../../src/tasks/task.js";

export async function casesOf(source: Source, options: LogOptions = {}, budget = new Budget()): Promise<Case[]> {
  const cases: Case[] = [];
  for await (const found of readLog(source, options, budget)) cases.push(found);
  return cases;
}

/** Each case as "id: A B!" with "!" on a failed event, or as "id: line 3: message". */
export function outline(cases: readonly Case[]): string[] {
  return cases.map(({ id, events, error }) => {
    const steps = events.map((event) => event.activity + (event.failed ? "!" : "")).join(" ");
    return `${id ?? "-"}: ${error ? `line ${error.line}: ${error.message}` : steps}`;
  });
}
