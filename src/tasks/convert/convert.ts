import { statSync } from "node:fs";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { unknownChoice } from "../../core/choices.js";
import { InputError } from "../../core/errors.js";
import type { StoppedBy } from "../../core/verdict.js";
import { grouped, listed } from "../../core/wording.js";
import type { Model, ReadOptions } from "../../formats/model.js";
import { Written } from "../../formats/written.js";
import { isUnfolded } from "../../net/symmetric/folding.js";
import { loadModel } from "../input.js";
import { writeOutput } from "../output.js";
import { runTask, sourceName, type BadInput, type Source, type TaskOptions } from "../task.js";

export type TargetFormat = "pnml" | "lola" | "dot" | "svg";

export interface ConvertOptions extends TaskOptions, ReadOptions {
  /** By default, what the extension of `output` says. */
  readonly to?: TargetFormat;
  /** The file to write. Without it, the result holds the text. */
  readonly output?: string;
  /** Turns a coloured net into a place/transition net, and leaves any other as it is. */
  readonly unfold?: boolean;
}

export interface Converted {
  readonly model: string;
  readonly to: TargetFormat;
  readonly net: { readonly places: number; readonly transitions: number; readonly arcs: number };
  /** What the reading assumed, and what the target format changed or left out. */
  readonly notes: readonly string[];
  /** The converted text, unless it went to `output`. */
  readonly content?: string;
  readonly output?: string;
}

/** The budget ended first, and nothing was written. */
export interface NotConverted {
  readonly model: string;
  readonly verdict: "unknown";
  readonly stoppedBy: StoppedBy;
  readonly notes: readonly string[];
}

export type ConvertResult = Converted | NotConverted;

/** Places, transitions and arcs together. Nobody can read a larger picture, and its layout may take hours. */
const MAX_DRAWN = 20_000;

const UNFOLDED = "Colours cannot be written, so this is the unfolded net, as with --unfold.";

type Writer = (model: Model, budget: Budget) => Written | Promise<Written>;

const WRITERS: Record<TargetFormat, () => Promise<Writer>> = {
  pnml: async () => (await import("../../formats/pnml/write.js")).writePnml,
  lola: async () => (await import("../../formats/lola/write.js")).writeLola,
  dot: async () => (await import("../../formats/dot/write.js")).writeDot,
  svg: async () => writeSvg,
};

async function writeSvg(model: Model, budget: Budget): Promise<Written> {
  const { places, transitions, arcs } = model.net;
  if (places.length + transitions.length + arcs.length > MAX_DRAWN) {
    throw new InputError(
      `A net of over ${grouped(MAX_DRAWN)} nodes and arcs is too large to draw. Convert it to dot instead.`,
    );
  }
  const { writeDot } = await import("../../formats/dot/write.js");
  const { runGraphviz } = await import("../../formats/dot/graphviz.js");
  const svg = await runGraphviz(writeDot(model).content, budget);
  return new Written(() => [svg]);
}

async function* piecesWithin(written: Written, budget: Budget): AsyncGenerator<string> {
  for (const piece of written.pieces()) {
    if (budget.check()) await budget.breathe();
    yield piece;
  }
}

/** Writes the net that a model translates to in another format. */
export function convert(source: Source, options: ConvertOptions): Promise<ConvertResult | BadInput> {
  const name = sourceName(source);
  return runTask(source, options, async (budget): Promise<ConvertResult> => {
    const to = targetOf(options);
    const { output } = options;
    if (typeof source === "string" && output !== undefined && isSameFile(source, output)) {
      throw new InputError("The output would overwrite the model. Give it another name.");
    }
    const result = await withinBudget(async (): Promise<Converted> => {
      const model = await loadModel(source, options, budget);
      const write = await WRITERS[to]();
      const written = await budget.interruptibly(() => write(model, budget));
      let content = "";
      if (output !== undefined) await writeOutput(output, piecesWithin(written, budget));
      else for await (const piece of piecesWithin(written, budget)) content += piece;
      const { places, transitions, arcs } = model.net;
      return {
        model: name,
        to,
        net: { places: places.length, transitions: transitions.length, arcs: arcs.length },
        notes: [...model.notes, ...(isUnfolded(model.net) && !options.unfold ? [UNFOLDED] : []), ...written.notes],
        ...(output === undefined ? { content } : { output }),
      };
    });
    if (!(result instanceof OutOfBudget)) return result;
    return { model: name, verdict: "unknown", stoppedBy: result.stoppedBy, notes: [result.message] };
  });
}

function targetOf({ to, output }: ConvertOptions): TargetFormat {
  const targets = Object.keys(WRITERS);
  const target = (to ?? output?.split(".").at(-1))?.toLowerCase();
  if (target !== undefined && targets.includes(target)) return target as TargetFormat;
  if (to === undefined) throw new InputError(`Name the format to convert to with --to: ${listed(targets, "or")}.`);
  throw unknownChoice("target format", to, targets);
}

function isSameFile(first: string, second: string): boolean {
  try {
    const [one, other] = [first, second].map((path) => statSync(path, { bigint: true }));
    return one.dev === other.dev && one.ino === other.ino;
  } catch {
    return false;
  }
}
