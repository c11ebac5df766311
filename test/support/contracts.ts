import { localize, type LocalizeOptions, type LocalizeResult } from "../../src/index.js";

export async function localized(content: string, options?: LocalizeOptions): Promise<LocalizeResult> {
  const result = await localize({ name: "test.proc", content }, options);
  if ("error" in result) throw new Error(`Line ${result.error.line}: ${result.error.message}`);
  return result;
}

/** The text with the first verified repair made. */
export function repaired(content: string, { repairs }: LocalizeResult): string {
  const lines = content.split("\n");
  for (const { line, after } of repairs![0].edits) lines[line - 1] = after.join("\n");
  return lines.join("\n");
}
