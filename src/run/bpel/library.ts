import { createRequire } from "node:module";
import type * as Fontoxpath from "fontoxpath";
import type { Node } from "slimdom";
import { OutOfBudget, type Budget } from "../../core/budget.js";
import { memoryUse, stoppedAfter } from "../../core/runtime.js";
import type { Scalar } from "../../process/bpel/xpath.js";

/** An evaluation is stopped after so long to see what it has allocated, and is then started with twice the time. */
const FIRST_SECONDS = 0.25;
/** What any evaluation may leave behind as garbage. */
const GARBAGE_BYTES = 48 * 2 ** 20;
const IS_PLAIN = ". instance of node() or . instance of xs:boolean or . instance of xs:numeric";

export interface Surroundings {
  readonly context?: Node;
  readonly variables?: Record<string, unknown>;
  readonly namespaceOf?: (prefix: string) => string | undefined;
}

let fontoxpath: typeof Fontoxpath | undefined;

/** It is loaded on first use, and not by `import()`, since most processes never need it and steps cannot wait. */
function library(): typeof Fontoxpath {
  if (fontoxpath) return fontoxpath;
  const load = createRequire(import.meta.url);
  delete load.cache[load.resolve("fontoxpath")];
  return (fontoxpath = load("fontoxpath") as typeof Fontoxpath);
}

/** Evaluates XPath 3.1 that is known to be quick. Values that XPath 1.0 has no type for come as strings. */
export function evaluateQuick(text: string, { context, variables, namespaceOf }: Surroundings): (Scalar | Node)[] {
  const { evaluateXPath } = library();
  const namespaceResolver = (prefix: string): string | null => (prefix && namespaceOf?.(prefix)) || null;
  const wrapped = `(${text}\n) ! (if (${IS_PLAIN}) then . else string(.))`;
  // Without a logger, `trace()` would write into the results on standard output.
  const options = { namespaceResolver, logger: { trace: () => undefined } };
  return evaluateXPath(wrapped, context, null, variables, evaluateXPath.ALL_RESULTS_TYPE, options) as (Scalar | Node)[];
}

/** As `evaluateQuick`, for an expression of the user's. The library can neither pause nor count its memory. */
export function evaluateModern(text: string, surroundings: Surroundings, budget: Budget): (Scalar | Node)[] {
  for (let seconds = FIRST_SECONDS; ; seconds *= 2) {
    library();
    budget.check();
    const before = memoryUse().heap;
    const done = stoppedAfter(Math.min(seconds, budget.secondsLeft), () => evaluateQuick(text, surroundings));
    if (done) return done.value;
    // Its caches may be half written.
    fontoxpath = undefined;
    const { heap, heapLimit } = memoryUse();
    const needed = 2 * (heap - before - GARBAGE_BYTES);
    budget.afford(needed);
    if (before + needed > heapLimit / 2) throw new OutOfBudget("memory");
  }
}
