import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { writePnml } from "../src/formats/pnml/write.js";
import type { CheckResult } from "../src/index.js";
import { largeNet, SHAPES, type LargeNet } from "../test/support/large-nets.js";
import { figure, jsonLines, measure, printTable, scratch, WHYNET } from "./harness.js";

const VARIANTS: Record<string, Omit<LargeNet, "shape" | "size">> = {
  Sound: {},
  "Sound, in a loop": { loop: true },
  "Deadlock inside": { fault: "deadlock", at: "inside" },
  "Two tokens, late": { fault: "lack-of-synchronization", at: "late" },
};

/** `check` from the file to the explanation and the repairs. The arguments are the size, 10,000 by default, and shapes. */
export default function checkLarge([size = "10000", ...shapes]: string[]): void {
  const file = join(scratch, "large.pnml");
  const rows = ((shapes.length > 0 ? shapes : Object.keys(SHAPES)) as LargeNet["shape"][]).map((shape) => [
    shape,
    ...Object.values(VARIANTS).map((variant) => {
      writeFileSync(file, writePnml({ net: largeNet({ shape, size: Number(size), ...variant }), notes: [] }).content);
      const run = measure([...WHYNET, "check", "--json", "--timeout", "300", file]);
      const [{ verdict, findings }] = jsonLines<CheckResult>(run);
      const isRight = verdict === (variant.fault ? "violated" : "holds") && (findings[0]?.explanation?.forced ?? true);
      return `${figure(run.cpu, 1)} s, ${figure(run.bytes / 2 ** 20, 0)} MiB${isRight ? "" : ` (${verdict}, not certified)`}`;
    }),
  ]);
  printTable([["Shape", ...Object.keys(VARIANTS)], ...rows]);
}
