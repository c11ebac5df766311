import { didYouMean, InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { Compiler, literalOf, type Surroundings } from "../../orc/compile.js";
import { STOP, type Node } from "../../orc/core.js";
import { EXTERNAL, LIBRARY } from "../../orc/library.js";
import { asString, Site } from "../../orc/site.js";
import { BASIC_SITES } from "../../orc/sites/basics.js";
import { STORAGE_SITES } from "../../orc/sites/storage.js";
import { SYNCHRONISATION_SITES } from "../../orc/sites/synchronisation.js";
import { TEXT_SITES } from "../../orc/sites/text.js";
import type { Clause, Declaration, Expression } from "../../orc/syntax.js";
import { Closure, hostFailure, type Value } from "../../orc/values.js";
import type { Files } from "../files.js";
import { isAddress, pathOf } from "../locations.js";
import { parseDeclarations, parseOrc, type Includer } from "./parse.js";

const MOST_INCLUDES = 200;
const STAND_IN = "A stub in --scenario can stand in for it.";

const READ = new Site("Read", { arity: 1, run: ([text]) => readLiteral(asString(text)) });
const SITES = new Map([...BASIC_SITES, ...STORAGE_SITES, ...SYNCHRONISATION_SITES, ...TEXT_SITES, ["Read", READ]]);

/** The functions of the library that have been used so far. */
const functions = new Map<string, Closure>();
/** Stays above 0 if a time limit has stopped their compilation halfway. */
let unfinished = 0;

/** Compiles a program. `external` are the sites that stand in for the outside. Throws an `InputError`. */
export function readOrc(
  text: string,
  file: string,
  files: Files,
  external: ReadonlyMap<string, Value> = new Map(),
): Node {
  if (unfinished > 0) functions.clear();
  unfinished = 0;
  return new Compiler(surroundingsWith(external), true).expression(
    parseOrc(text, includer(file, files, { left: MOST_INCLUDES })),
  );
}

function surroundingsWith(external: ReadonlyMap<string, Value>): Surroundings {
  return {
    global: (name) => external.get(name) ?? SITES.get(name) ?? functions.get(name) ?? libraryFunction(name),
    unknown(name, declared) {
      if (EXTERNAL.includes(name)) return `The site "${name}" of Orc's library is not provided. ${STAND_IN}`;
      const known = [...declared, ...external.keys(), ...SITES.keys(), ...LIBRARY.keys()];
      const hint = didYouMean(
        name,
        known.filter((each) => /^\p{L}/u.test(each)),
      );
      return `There is no site, function or variable "${name}".${hint || ` If it is a service: ${STAND_IN.replace("A", "a")}`}`;
    },
    imported({ kind, name, from, at }) {
      const value =
        external.get(name) ?? (from.startsWith("orc.lib.") ? SITES.get(from.split(".").at(-1)!) : undefined);
      if (value !== undefined) return value;
      throw new InputError(`The ${kind} "${name}" is Java code (${from}), which is never run. ${STAND_IN}`, {
        ...at,
        element: name,
      });
    },
  };
}

function libraryFunction(name: string): Closure | undefined {
  if (!LIBRARY.has(name)) return undefined;
  const clauses = parseDeclarations(LIBRARY.get(name)!) as Clause[];
  const closure = new Closure({ name, arity: clauses[0].parameters.length, body: STOP });
  unfinished++;
  functions.set(name, closure);
  closure.definition.body = new Compiler(surroundingsWith(new Map()), false).body(clauses);
  unfinished--;
  return closure;
}

/** Reads the files that `file` includes, which lie relative to it. */
function includer(file: string, files: Files, quota: { left: number }, open: readonly string[] = []): Includer {
  return (location, at) => {
    const refusal = (problem: string): InputError => new InputError(`Cannot include "${location}": ${problem}.`, at);
    if (/^prelude(\/\w+)?\.inc$/.test(location)) return { kind: "alias" };
    if (isAddress(location)) throw refusal("addresses are never fetched");
    if (quota.left-- === 0) throw refusal(`a program can include at most ${MOST_INCLUDES} files`);
    const path = pathOf(location, file);
    const found = files.read(path);
    if ("problem" in found) throw refusal(found.problem);
    if (open.includes(found.identity)) throw refusal("it includes itself");
    return inFile(path, () => {
      const declarations: Declaration[] = parseDeclarations(
        found.text,
        includer(path, files, quota, [...open, found.identity]),
      );
      return { kind: "included", file: path, declarations };
    });
  };
}

function readLiteral(text: string): Value {
  let expression: Expression | undefined;
  try {
    expression = parseOrc(text);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  const value = expression && literalOf(expression);
  if (value === undefined) throw hostFailure("IllegalArgumentException", "The text is no Orc value");
  return value;
}
