import type { Budget } from "../core/budget.js";
import { unknownChoice } from "../core/choices.js";
import { InputError } from "../core/errors.js";
import { listed } from "../core/wording.js";
import { filesInMemory } from "./files.js";
import type { Model, ReadOptions } from "./model.js";
import { readPnml } from "./pnml/read.js";
import { rootName } from "./xml/root.js";

export interface Format {
  /** What `--format` calls it. */
  readonly name: string;
  readonly title: string;
  readonly extensions: readonly string[];
  /** For XML, the names of its root element. */
  readonly roots?: readonly string[];
  /** Absent for a language that has no net, and can only be run. All but PNML load their reader on demand. */
  readonly read?: (text: string, budget: Budget, options: ReadOptions, file: string) => Promise<Model>;
}

const FORMATS: readonly Format[] = [
  { name: "pnml", title: "PNML", extensions: [".pnml", ".pnmlx", ".apnml", ".tapn"], roots: ["pnml"], read: readPnml },
  {
    name: "lola",
    title: "LoLA",
    extensions: [".lola", ".llnet"],
    read: async (text, budget) => (await import("./lola/read.js")).readLola(text, budget),
  },
  {
    name: "proc",
    title: "Process (.proc)",
    extensions: [".proc"],
    read: async (text, budget) => (await import("./proc/read.js")).readProc(text, budget),
  },
  {
    name: "bpmn",
    title: "BPMN",
    extensions: [".bpmn", ".bpmn2"],
    roots: ["definitions"],
    read: async (text, budget) => (await import("./bpmn/read.js")).readBpmn(text, budget),
  },
  {
    name: "bpel",
    title: "BPEL",
    extensions: [".bpel"],
    roots: ["process"],
    read: async (text, budget, { files = filesInMemory({}) }, file) =>
      (await import("./bpel/read.js")).readBpel(text, file, files, budget),
  },
  { name: "orc", title: "Orc", extensions: [".orc"] },
];

export function formatByExtension(file: string): Format | undefined {
  const name = file.toLowerCase();
  return FORMATS.find(({ extensions }) => extensions.some((extension) => name.endsWith(extension)));
}

export function formatByRoot(root: string, text: string): Format | undefined {
  // WSDL and DMN have the same root as BPMN.
  if (root === "definitions" && !text.includes("/spec/BPMN/")) return undefined;
  return FORMATS.find(({ roots }) => roots?.includes(root));
}

/** The format that is asked for, else the one that the root element names, else the extension's. */
export function formatOf(file: string, text: string, asked?: string): Format {
  const names = FORMATS.map(({ name }) => name);
  if (asked !== undefined) {
    const format = FORMATS.find(({ name }) => name === asked.toLowerCase());
    if (format) return format;
    throw unknownChoice("format", asked, names);
  }
  const root = rootName(text);
  const format = (root === undefined ? undefined : formatByRoot(root, text)) ?? formatByExtension(file);
  if (format) return format;
  if (root !== undefined) throw new InputError(`This XML file is no model: its root is <${root}>.`, { element: root });
  throw new InputError(`The format of this file is not known. Name it with --format: ${listed(names, "or")}.`);
}

export function checkNotEmpty(text: string): void {
  if (!/\S/.test(text)) throw new InputError("The file is empty.", { line: 1 });
}

export async function readModel(file: string, text: string, options: ReadOptions, budget: Budget): Promise<Model> {
  checkNotEmpty(text);
  budget.afford(text.length);
  const format = formatOf(file, text, options.format);
  if (!format.read) throw new InputError(`This is an ${format.title} program, which only "run" takes.`);
  return format.read(text, budget, options, file);
}
