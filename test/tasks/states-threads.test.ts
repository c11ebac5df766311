import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";

const names = Array.from({ length: 20 }, (_, index) => `s${index}`);
const content = `PLACE ${names.map((name) => `${name}, ${name}on`).join(", ")}; MARKING ${names.join(", ")};
  ${names.map((name) => `TRANSITION t${name} CONSUME ${name}; PRODUCE ${name}on;`).join("\n")}`;

test("the built library counts on further threads, which end with the count", () => {
  const program = `import { availableParallelism } from "node:os";
    import { states } from "./dist/lib/index.js";
    const seen = { started: 0, failed: 0, ended: 0, wanted: Math.min(3, availableParallelism()) - 1 };
    process.on("worker", (worker) => {
      seen.started++;
      worker.on("error", () => seen.failed++).on("exit", () => seen.ended++);
    });
    const result = await states({ name: "switches.lola", content: process.argv[1] }, { threads: 3 });
    console.log(JSON.stringify({ result, ...seen }));`;
  const output = execFileSync(process.execPath, ["--input-type=module", "-e", program, content], { timeout: 50_000 });
  const { result, wanted, ...threads } = JSON.parse(String(output));
  expect(result).toMatchObject({ states: String(2 ** 20), edges: String(20 * 2 ** 19), deadMarkings: "1" });
  expect(threads).toEqual({ started: wanted, failed: 0, ended: wanted });
});
