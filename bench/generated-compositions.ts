import { Random } from "../src/core/random.js";

/**
 * A correct composition of about `size` statements: stages that each take a document one level further. Contracts
 * are preconditions, or implications whose faults show only at the end. Each stage has a decoy with its signature.
 */
export function generatedComposition(size: number, seed: number, style: "preconditions" | "implications"): string {
  const random = new Random(seed);
  const declarations = ["type Doc", "type Key", "service level0(d: Doc): Bool deterministic"];
  const body: string[] = [];
  const declare = (head: string, needs: string, gives: string): number =>
    declarations.push(
      style === "preconditions"
        ? `service ${head}\n  requires ${needs}\n  ensures ${gives}`
        : `service ${head}\n  ensures ${needs} implies ${gives}`,
    );
  let [current, stage] = ["input", 0];
  while (body.filter((line) => !line.includes("}") || line.includes("=")).length < size) {
    const n = ++stage;
    const [was, is, next] = [`level${n - 1}`, `level${n}`, `doc${n}`];
    declarations.push(`service ${is}(d: Doc): Bool deterministic`, `service preview${n}(d: Doc): Doc`);
    const kind = random.below(6);
    if (kind < 2) {
      declare(`step${n}(d: Doc): Doc`, `${was}(d)`, `${is}(result)`);
      if (kind === 0 && current !== "input") {
        body.push(`${current} = step${n}(${current})`);
        continue;
      }
      body.push(`${next} = step${n}(${current})`);
    } else if (kind === 2) {
      declarations.push(`service isLarge${n}(d: Doc): Bool deterministic`);
      declare(`bulk${n}(d: Doc): Doc`, `${was}(d) and isLarge${n}(d)`, `${is}(result)`);
      declare(`quick${n}(d: Doc): Doc`, `${was}(d) and not isLarge${n}(d)`, `${is}(result)`);
      body.push(
        `if isLarge${n}(${current}) {`,
        `  ${next} = bulk${n}(${current})`,
        "} else {",
        `  ${next} = quick${n}(${current})`,
        "}",
      );
    } else if (kind === 3) {
      declarations.push(`service isAnnex${n}(d: Doc): Bool deterministic`);
      declare(`annex${n}(d: Doc): Doc`, `${was}(d)`, `isAnnex${n}(result)`);
      declare(`attach${n}(d: Doc, annex: Doc): Doc`, `${was}(d) and isAnnex${n}(annex)`, `${is}(result)`);
      body.push(`annex${n}Doc = annex${n}(${current})`, `${next} = attach${n}(${current}, annex${n}Doc)`);
    } else if (kind === 4) {
      declarations.push(`service opens${n}(k: Key, d: Doc): Bool deterministic`, `service guestKey${n}(d: Doc): Key`);
      declarations.push(`service keyFor${n}(d: Doc): Key\n  ensures opens${n}(result, d)`);
      declare(`unlock${n}(d: Doc, k: Key): Doc`, `${was}(d) and opens${n}(k, d)`, `${is}(result)`);
      body.push(`key${n} = keyFor${n}(${current})`, `${next} = unlock${n}(${current}, key${n})`);
    } else {
      declarations.push(
        ...["isPart", "isValid", "isReady"].map((test) => `service ${test}${n}(d: Doc): Bool deterministic`),
      );
      declare(`split${n}(d: Doc): Set<Doc>`, `${was}(d)`, `forall p in result: isPart${n}(p)`);
      declare(`prepare${n}(d: Doc): Doc`, `isPart${n}(d) and isValid${n}(d)`, `isReady${n}(result)`);
      declare(`join${n}(parts: Set<Doc>): Doc`, `(forall p in parts: isReady${n}(p))`, `${is}(result)`);
      body.push(
        `parts${n} = split${n}(${current})`,
        `kept${n} = {}`,
        `foreach part${n} in parts${n} {`,
        `  if isValid${n}(part${n}) {`,
      );
      body.push(
        `    ready${n} = prepare${n}(part${n})`,
        `    kept${n} = kept${n} union {ready${n}}`,
        "  }",
        "}",
        `${next} = join${n}(kept${n})`,
      );
    }
    current = next;
  }
  const head = [
    "process Pipeline(input: Doc): Doc",
    "  requires level0(input)",
    `  ensures level${stage}(result)`,
    "{",
  ];
  return [...declarations, ...head, ...[...body, `return ${current}`].map((line) => `  ${line}`), "}", ""].join("\n");
}
