import { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { grouped } from "../../core/wording.js";
import type { Net } from "../../net/net.js";
import { lolaIds } from "../lola/write.js";
import { NodeNames } from "../node-names.js";
import { countLineEnds, withPlainLineEnds } from "../pieces.js";
import { pnmlIds } from "../pnml/write.js";

export interface Witness {
  readonly steps: { transition: number; line: number }[];
  /** For an infinite witness, the index of the step where its cycle starts. */
  readonly loop?: number;
}

interface NamedSteps {
  /** Each with the spellings that the text may stand for. */
  readonly steps: { names: string[]; line: number }[];
  loop?: number;
}

const STEPS_PER_CHECK = 1024;
/** JSON is parsed in one step, which no budget can stop. */
const LONGEST_JSON = 16_000_000;

/** The colours and cursor moves in a copy of what a tool wrote to a terminal. */
// oxlint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[\d;?]*[A-Za-z]/gu;

/** Reads another tool's firing sequence. It resolves the names; whether the steps can fire is the caller's question. */
export function readWitness(text: string, net: Net, file: string, budget = new Budget()): Witness {
  const names = new NodeNames("transition", net.transitions);
  const plain = withPlainLineEnds(text.replace(TERMINAL_CODES, ""));
  if (/^\s*digraph \w* ?\{/.test(text))
    throw new InputError("This is a picture of a run. Run LoLA with --pathshape=linear.", { file, line: 1 });
  const isTrace = /<trace(-list)?[\s/>]/.test(text);
  const { steps, loop } = /^\s*\{\s*"/.test(text)
    ? jsonSteps(text, file, budget)
    : isTrace
      ? traceSteps(plain, file, budget)
      : pathSteps(plain, names, file, budget);
  const inLola = indexOf(lolaIds(net.transitions));
  let inPnml: Map<string, number> | undefined;
  const find = (name: string): number | string => {
    if (inLola.has(name) || names.has(name)) return inLola.get(name) ?? names.find(name);
    return (inPnml ??= indexOf(pnmlIds(net).slice(net.places.length))).get(name) ?? names.find(name);
  };
  return {
    steps: steps.map(({ names: spellings, line }, index) => {
      if (index % STEPS_PER_CHECK === 0) budget.check();
      const name = spellings.find((spelling) => names.has(spelling)) ?? spellings[0];
      const transition = find(name);
      if (typeof transition === "string") throw new InputError(transition, { file, line, element: name });
      return { transition, line };
    }),
    ...(loop !== undefined && loop < steps.length && { loop }),
  };
}

function eachLine(text: string, budget: Budget, visit: (text: string, line: number) => void): void {
  for (let start = 0, line = 1; start < text.length; line++) {
    if (line % STEPS_PER_CHECK === 0) budget.check();
    const end = text.indexOf("\n", start) + 1 || text.length;
    visit(text.slice(start, end).trim(), line);
    start = end;
  }
}

function indexOf(ids: readonly string[]): Map<string, number> {
  return new Map(ids.map((id, index) => [id, index]));
}

/** LoLA writes the witness of a CTL formula from its last step to its first, with the marks of a cycle around the stem. */
export function backwards({ steps, loop }: Witness): Witness {
  return { steps: steps.toReversed(), ...(loop !== undefined && loop > 0 && { loop: steps.length - loop }) };
}

/** LoLA's `--json` output, whose `path` ends in a list if it has a cycle. */
function jsonSteps(text: string, file: string, budget: Budget): NamedSteps {
  const site = { file, line: 1 };
  let path: unknown;
  if (text.length > LONGEST_JSON) {
    const limit = `the limit of ${grouped(LONGEST_JSON)} characters`;
    throw new InputError(`This JSON is longer than ${limit}. Run LoLA with --path=FILE instead.`, site);
  }
  try {
    ({ path } = JSON.parse(text) as { path?: unknown });
  } catch (error) {
    throw new InputError(`This is not valid JSON: ${(error as Error).message}.`, site);
  }
  if (!Array.isArray(path))
    throw new InputError("This JSON holds no path. LoLA writes one with --jsoninclude=path, if it finds one.", site);
  const steps = path.flat().map((name: unknown, index) => {
    if (index % STEPS_PER_CHECK === 0) budget.check();
    if (typeof name === "string" || typeof name === "number") return { names: [String(name)], line: 1 };
    throw new InputError('The "path" must list the names of transitions.', site);
  });
  const cycle: unknown = path.at(-1);
  return { steps, ...(Array.isArray(cycle) && { loop: steps.length - cycle.length }) };
}

/** LoLA's messages and its witness state, a shell prompt, or a comment. */
const NO_STEP = /^(lola:|NOSTATE$|\S+ : (\d+|oo)$|\$ |#|\/\/)/;

/** LoLA's path file or console log, or one transition a line. */
function pathSteps(path: string, names: NodeNames, file: string, budget: Budget): NamedSteps {
  const found: NamedSteps = { steps: [] };
  const isHeader = (line: string): boolean => line === "PATH" && !names.has("PATH");
  let inPath = names.has("PATH") || !/^[ \t]*PATH[ \t]*$/m.test(path);
  let cycleEnded = false;
  eachLine(path, budget, (text, line) => {
    if (isHeader(text)) inPath = true;
    else if (text === "" || !inPath || (!names.has(text) && NO_STEP.test(text))) return;
    else if (text === "===begin of cycle===") [found.loop, cycleEnded] = [found.steps.length, false];
    else if (text === "===end of cycle===") cycleEnded = true;
    else if (text === "NOPATH" && !names.has(text))
      throw new InputError("LoLA found no path: it wrote NOPATH.", { file, line });
    else if (!names.has(text) && /^(STATE$|>>>>>)/.test(text)) inPath = false;
    else {
      // A cycle that more steps follow is a detour, not the end of an infinite run.
      if (cycleEnded) found.loop = undefined;
      found.steps.push({ names: [text, text.replace(/^"(.*)"$/, "$1")], line });
    }
  });
  if (found.steps.length === 0 && /^lola:/m.test(path)) {
    throw new InputError("This log of LoLA holds no path. Run LoLA with --path=FILE.", { file, line: 1 });
  }
  return found;
}

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** A TAPAAL trace. It is not read as XML, since verifypn prints it amid its log and does not escape ids. */
function traceSteps(trace: string, file: string, budget: Budget): NamedSteps {
  const found: NamedSteps = { steps: [] };
  const tags =
    /<(\/?trace|loop)(?=[\s/>])(\s*\/>)?|<transition\s(?:[^<>]*?\s)?id=(?:"((?:[^"\\]|\\.){0,100000})"|'([^']*)')/g;
  let state = "before" as "before" | "inside" | "after";
  eachLine(trace, budget, (text, line) => {
    for (const [, tag, empty, doubleQuoted, singleQuoted] of text.matchAll(tags)) {
      if (found.steps.length % STEPS_PER_CHECK === 0) budget.check();
      if (tag === "trace") {
        if (state !== "before") throw new InputError("The file holds several traces; keep one.", { file, line });
        state = empty ? "after" : "inside";
      } else if (tag === "/trace") state = "after";
      else if (state !== "inside") continue;
      else if (tag === "loop") found.loop = found.steps.length;
      else {
        const id = doubleQuoted ?? singleQuoted;
        const unescaped = id.replace(/&(lt|gt|amp|quot|apos);/g, (_, name: string) => ENTITIES[name]);
        found.steps.push({ names: [unescaped, id, id.replace(/\\(.)/g, "$1")], line });
      }
    }
  });
  if (state !== "after")
    throw new InputError("The trace is cut off: </trace> is missing.", { file, line: countLineEnds(trace) + 1 });
  return found;
}
