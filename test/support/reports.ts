import { join } from "node:path";
import { expect } from "vitest";
import { writePnml } from "../../src/formats/pnml/write.js";
import type { Net } from "../../src/net/net.js";
import { check } from "../../src/tasks/check/check.js";
import type { CheckOptions } from "../../src/tasks/check/checking.js";
import { scratchFolder } from "./cli.js";

export function pnmlOf(net: Net): string {
  return writePnml({ net, notes: [] }).content;
}

/** Checks a file or a net, and gives the path of its report. */
export async function reportOf(model: string | Net, options: CheckOptions = {}): Promise<string> {
  const report = join(scratchFolder(), "report.html");
  const source = typeof model === "string" ? model : { name: "net.pnml", content: pnmlOf(model) };
  expect(await check(source, { ...options, report })).toMatchObject({ report });
  return report;
}
