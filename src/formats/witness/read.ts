import { InputError } from "../../core/errors.js";
import type { Net } from "../../net/net.js";
import { lolaIds } from "../lola/write.js";
import { NodeNames } from "../node-names.js";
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

/** The colours and cursor moves in a copy of what a tool wrote to a terminal. */
// oxlint-disable-next-line no-control-regex
const TERMINAL_CODES = /\u001b\[[\d;?]*[A-Za-z]/gu;

/** Reads another tool's firing sequence. It resolves the names; whether the steps can fire is the caller's question. */
export function readWitness(text: string, net: Net, file: string): Witness {
  const names = new NodeNames("transition", net.transitions);
  const lines = text.replace(TERMINAL_CODES, "").split(/\r\n?|\n/);
  if (/^\s*digraph \w* ?\{/.test(text))
    throw new InputError("This is a picture of a run. Run LoLA with --pathshape=linear.", { file, line: 1 });
  const isTrace = /<trace(-list)?[\s/>]/.test(text);
  const { steps, loop } = /^\s*\{\s*"/.test(text)
    ? jsonSteps(text, file)
    : isTrace
      ? traceSteps(lines, file)
      : pathSteps(lines, names, file);
  const inLola = indexOf(lolaIds(net.transitions));
  let inPnml: Map<string, number> | undefined;
  const find = (name: string): number | string => {
    if (inLola.has(name) || names.has(name)) return inLola.get(name) ?? names.find(name);
    return (inPnml ??= indexOf(pnmlIds(net).slice(net.places.length))).get(name) ?? names.find(name);
  };
  return {
    steps: steps.map(({ names: spellings, line }) => {
      const name = spellings.find((spelling) => names.has(spelling)) ?? spellings[0];
      const transition = find(name);
      if (typeof transition === "string") throw new InputError(transition, { file, line, element: name });
      return { transition, line };
    }),
    ...(loop !== undefined && loop < steps.length && { loop }),
  };
}

function indexOf(ids: readonly string[]): Map<string, number> {
  return new Map(ids.map((id, index) => [id, index]));
}

/** LoLA writes the witness of a CTL formula from its last step to its first, with the marks of a cycle around the stem. */
export function backwards({ steps, loop }: Witness): Witness {
  return { steps: steps.toReversed(), ...(loop !== undefined && loop > 0 && { loop: steps.length - loop }) };
}

/** LoLA's `--json` output, whose `path` ends in a list if it has a cycle. */
function jsonSteps(text: string, file: string): NamedSteps {
  const site = { file, line: 1 };
  let path: unknown;
  try {
    ({ path } = JSON.parse(text) as { path?: unknown });
  } catch (error) {
    throw new InputError(`This is not valid JSON: ${(error as Error).message}.`, site);
  }
  if (!Array.isArray(path))
    throw new InputError("This JSON holds no path. LoLA writes one with --jsoninclude=path, if it finds one.", site);
  const steps = path.flat().map((name: unknown) => {
    if (typeof name === "string" || typeof name === "number") return { names: [String(name)], line: 1 };
    throw new InputError('The "path" must list the names of transitions.', site);
  });
  const cycle: unknown = path.at(-1);
  return { steps, ...(Array.isArray(cycle) && { loop: steps.length - cycle.length }) };
}

/** LoLA's messages and its witness state, a shell prompt, or a comment. */
const NO_STEP = /^(lola:|NOSTATE$|\S+ : (\d+|oo)$|\$ |#|\/\/)/;

/** LoLA's path file or console log, or one transition a line. */
function pathSteps(lines: readonly string[], names: NodeNames, file: string): NamedSteps {
  const found: NamedSteps = { steps: [] };
  const isHeader = (line: string): boolean => line.trim() === "PATH" && !names.has("PATH");
  let inPath = !lines.some(isHeader);
  let cycleEnded = false;
  lines.forEach((raw, index) => {
    const text = raw.trim();
    const line = index + 1;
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
  if (found.steps.length === 0 && lines.some((line) => line.startsWith("lola:"))) {
    throw new InputError("This log of LoLA holds no path. Run LoLA with --path=FILE.", { file, line: 1 });
  }
  return found;
}

const ENTITIES: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"', apos: "'" };

/** A TAPAAL trace. It is not read as XML, since verifypn prints it amid its log and does not escape ids. */
function traceSteps(lines: readonly string[], file: string): NamedSteps {
  const found: NamedSteps = { steps: [] };
  const tags = /<(\/?trace|loop)(?=[\s/>])(\s*\/>)?|<transition\s(?:[^<>]*?\s)?id=(?:"((?:[^"\\]|\\.)*)"|'([^']*)')/g;
  let state = "before" as "before" | "inside" | "after";
  lines.forEach((text, index) => {
    const line = index + 1;
    for (const [, tag, empty, doubleQuoted, singleQuoted] of text.matchAll(tags)) {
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
    throw new InputError("The trace is cut off: </trace> is missing.", { file, line: lines.length });
  return found;
}
