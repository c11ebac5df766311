/**
 * Writes `schemas/<command>.json` from the declarations that `tsc` has emitted, in which every inferred type is spelt
 * out. The generator brings its own, older TypeScript, since ours has no API.
 */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createGenerator } from "ts-json-schema-generator";

/** Names the type of each command's output, as `CheckOutput` for `check`. */
const TYPES = "dist/types/tasks/json-output.d.ts";

const generator = createGenerator({
  path: TYPES,
  tsconfig: "scripts/tsconfig.schemas.json",
  skipTypeCheck: true,
  topRef: false,
  // Later versions add fields, and a consumer with today's schema must go on working.
  additionalProperties: true,
});
rmSync("schemas", { recursive: true, force: true });
mkdirSync("schemas");
for (const [, type, name] of readFileSync(TYPES, "utf8").matchAll(/^export type ((\w+)Output) =/gm)) {
  const command = name.toLowerCase();
  const { $schema, ...schema } = generator.createSchema(type);
  const title = `A line of whynet ${command} --json`;
  writeFileSync(`schemas/${command}.json`, `${JSON.stringify({ $schema, title, ...schema }, null, 2)}\n`);
}
