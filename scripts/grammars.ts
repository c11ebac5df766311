import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import peggy from "peggy";

const DECLARATION = `/** Throws a peggy SyntaxError, which has a location. */
export function parse(text: string, options?: object): unknown;
`;

/** Compiles each `name.peggy` below `src/` to `name.generated.js`. Rules named `Start…` are entry points. */
export function compileGrammars(): void {
  const grammars = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".peggy"));
  for (const file of grammars) {
    const path = join("src", file);
    const grammar = readFileSync(path, "utf8");
    const allowedStartRules = grammar.match(/^Start\w*/gm) ?? undefined;
    const source = peggy.generate(grammar, { output: "source", format: "es", grammarSource: path, allowedStartRules });
    writeFileSync(path.replace(/peggy$/, "generated.js"), source);
    writeFileSync(path.replace(/peggy$/, "generated.d.ts"), DECLARATION);
  }
}
