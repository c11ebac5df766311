import { readdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Composition, Warning } from "../../compose/composition.js";
import { compositionOf } from "../../compose/from-program.js";
import { sumOf } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { checkChoice } from "../../core/choices.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { listed } from "../../core/wording.js";
import { MACHINE_FORMATS, machineFormatOf } from "../../formats/machines/machine.js";
import { parseProc } from "../../formats/proc/parse.js";
import { checkNotEmpty, formatByExtension, formatByRoot } from "../../formats/read.js";
import { rootName } from "../../formats/xml/root.js";
import type { Program } from "../../process/program.js";
import { statsOf } from "../disk.js";
import { loadText } from "../input.js";
import { sourceName, type Source } from "../task.js";

const LANGUAGES = ["proc", "bpel", "bpmn", ...MACHINE_FORMATS];

export interface InputFile {
  readonly file: string;
  readonly text: string;
  /** A language, `deploy`, `topology`, or `support` for XML that a process may import or be sent. */
  readonly kind: string;
}

export interface Loaded {
  readonly composition: Composition;
  /** The file in which a property, a measure or an assumption stands. */
  readonly fileOf: (declaration: object) => string | undefined;
  readonly warnings: readonly Warning[];
}

/** All files form one composition. A `.proc` file without processes adds its properties to one in any language. */
export async function loadComposition(
  sources: readonly Source[],
  format: string | undefined,
  budget: Budget,
): Promise<Loaded> {
  const asked = format?.toLowerCase();
  checkChoice("composition format", asked, LANGUAGES);
  const files = readFiles(sources, asked);
  budget.afford(sumOf(files, ({ text }) => text.length));
  const ofKind = (...kinds: string[]): InputFile[] => files.filter(({ kind }) => kinds.includes(kind));
  const owners = new Map<object, string>();
  const program = joinPrograms(ofKind("proc"), owners, budget);
  const fileOf = (declaration: object): string | undefined => owners.get(declaration);
  const others = ofKind("bpel", "bpmn", ...MACHINE_FORMATS);
  if (others.length === 0) return { composition: compositionOf(program, fileOf, budget), fileOf, warnings: [] };
  const [{ kind, file }] = others;
  const stranger = others.find((other) => other.kind !== kind)?.file ?? fileOf(program.processes[0]);
  if (stranger !== undefined)
    throw new InputError(`The processes of a composition must be in one language, but "${file}" is in another.`, {
      file: stranger,
    });
  const warnings: Warning[] = [];
  const composition =
    kind === "bpel"
      ? await (await import("./compose-bpel.js")).loadBpel(others, wiringFor(files, sources, warnings), budget)
      : kind === "bpmn"
        ? await (await import("./compose-bpmn.js")).loadBpmn(others, budget)
        : await loadMachines(others, budget);
  return { composition: { ...composition, program }, fileOf, warnings };
}

function readFiles(sources: readonly Source[], asked: string | undefined): InputFile[] {
  const files = sources.flatMap((source) => {
    const file = sourceName(source);
    if (typeof source === "string" && statsOf(source)?.isDirectory()) {
      const found = filesIn(source, /\.(proc|bpel|bpmn2?|xml)$/i);
      if (found.some(({ kind }) => LANGUAGES.includes(kind))) return found;
      throw new InputError("This folder has no .proc, BPEL or BPMN file.", { file });
    }
    return inFile(file, () => {
      const text = loadText(source);
      checkNotEmpty(text);
      const kind = kindOf(file, text, asked);
      if (kind !== undefined) return [{ file, text, kind }];
      const hint = text.includes("sequenceDiagram")
        ? "Give a chart with --must, --may or --never."
        : `Name it with --format: ${listed(LANGUAGES, "or")}.`;
      throw new InputError(`This is not a part of a composition in a format that is known. ${hint}`);
    });
  });
  return [...new Map(files.map((each) => [resolve(each.file), each])).values()];
}

function filesIn(folder: string, pattern: RegExp): InputFile[] {
  const paths = readdirSync(folder)
    .filter((name) => pattern.test(name) && !name.startsWith("."))
    .sort()
    .map((name) => join(folder, name));
  return paths
    .filter((path) => statsOf(path)?.isFile())
    .map((file) => {
      const text = inFile(file, () => loadText(file));
      return { file, text, kind: kindOf(file, text) ?? "support" };
    });
}

function kindOf(file: string, text: string, asked?: string): string | undefined {
  const root = rootName(text);
  if (root === "deploy" || root === "topology") return root;
  const format = (root === undefined ? undefined : formatByRoot(root, text)) ?? formatByExtension(file);
  if (format === undefined) return root === undefined ? (asked ?? machineFormatOf(text)) : "support";
  if (asked !== undefined && format.name !== "proc") return asked;
  return LANGUAGES.includes(format.name) ? format.name : undefined;
}

/** The deployment or topology that is given, or else one that lies beside the first process. */
function wiringFor(
  files: readonly InputFile[],
  sources: readonly Source[],
  warnings: Warning[],
): InputFile | undefined {
  const isWiring = ({ kind }: InputFile): boolean => kind === "deploy" || kind === "topology";
  const { file, text } = files.find(({ kind }) => kind === "bpel")!;
  const isChoreography = !/partnerLink\s*=/.test(text);
  const given = files.filter(isWiring);
  const looks = given.length === 0 && sources.includes(file);
  const beside = looks ? filesIn(dirname(file), isChoreography ? /\.xml$/i : /^deploy\.xml$/i).filter(isWiring) : [];
  const [first, ...more] = [...given, ...beside];
  for (const other of more)
    warnings.push({ file: other.file, message: `This is not used, since "${first.file}" wires the processes.` });
  return first;
}

async function loadMachines(files: readonly InputFile[], budget: Budget): Promise<Composition> {
  if (files[0].kind === "fsm" && files.length > 1)
    throw new InputError("Numbered machines must all stand in one file.", { file: files[1].file });
  const { compositionOfMachines } = await import("../../compose/from-machines.js");
  const read =
    files[0].kind === "fsm"
      ? (await import("../../formats/machines/fsm.js")).readFsm
      : (await import("../../formats/machines/local-types.js")).readLocalTypes;
  const machines = files.flatMap(({ file, text }) =>
    inFile(file, () => read(text, budget)).map((machine) => ({ ...machine, file })),
  );
  if (machines.length === 0) throw new InputError("The file has no machine.", { line: 1 });
  return compositionOfMachines(machines);
}

function joinPrograms(files: readonly InputFile[], owners: Map<object, string>, budget: Budget): Program {
  const declared = new Map<string, string>();
  const programs = files.map(({ file, text }) => {
    const program = inFile(file, () => parseProc(text, budget));
    for (const declaration of Object.values(program).flat() as object[]) owners.set(declaration, file);
    const processes = program.processes.map(({ name, origin }) => ({ ...origin, name }));
    [processes, program.services, [...program.properties, ...program.measures]].forEach((names, group) => {
      for (const { name, line, column } of names) {
        const first = declared.get(`${group} ${name}`);
        if (first !== undefined)
          throw new InputError(`"${name}" is already declared in "${first}".`, { file, line, column });
        declared.set(`${group} ${name}`, file);
      }
    });
    return program;
  });
  const all = <Key extends keyof Program>(key: Key): Program[Key] =>
    programs.flatMap((program) => program[key] as never[]);
  return {
    types: all("types"),
    services: all("services"),
    processes: all("processes"),
    assumptions: all("assumptions"),
    properties: all("properties"),
    measures: all("measures"),
  };
}
