import { createRequire } from "node:module";
import type * as Fontoxpath from "fontoxpath";
import type { Node } from "slimdom";
import type { Scalar } from "../../process/bpel/xpath.js";

let fontoxpath: typeof Fontoxpath | undefined;

/**
 * Evaluates XPath 3.1. Values that XPath 1.0 has no type for come as strings.
 * The library is loaded on first use, and not by `import()`, since most processes never need it and steps cannot wait.
 */
export function evaluateModern(
  text: string,
  context: Node | null,
  variables: Record<string, unknown> = {},
  namespaceOf: (prefix: string) => string | undefined = () => undefined,
): (Scalar | Node)[] {
  const { evaluateXPath } = (fontoxpath ??= createRequire(import.meta.url)("fontoxpath") as typeof Fontoxpath);
  const isPlain = ". instance of node() or . instance of xs:boolean or . instance of xs:numeric";
  const namespaceResolver = (prefix: string): string | null => (prefix && namespaceOf(prefix)) || null;
  const wrapped = `(${text}\n) ! (if (${isPlain}) then . else string(.))`;
  return evaluateXPath(wrapped, context, null, variables, evaluateXPath.ALL_RESULTS_TYPE, { namespaceResolver }) as (
    | Scalar
    | Node
  )[];
}
