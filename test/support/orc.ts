import { run, type RunOptions, type RunResult } from "../../src/tasks/run/run.js";

export async function ranOrc(content: string, options: RunOptions = {}): Promise<RunResult> {
  const result = await run({ name: "test.orc", content }, options);
  if ("error" in result) throw Object.assign(new Error(result.error.message), result.error);
  return result;
}

export const linesOf = async (content: string, options?: RunOptions) => (await ranOrc(content, options)).lines;

/** The outcomes of all schedules, each as its sorted lines. */
export async function orcOutcomes(content: string, options?: RunOptions): Promise<string[]> {
  const { outcomes, verdict, notes } = await ranOrc(content, { all: true, ...options });
  if (verdict) throw new Error(notes[0]);
  return outcomes!.map((lines) => lines.toSorted().join(" ")).sort();
}
