import { parseProc } from "../src/formats/proc/parse.js";
import { Dependence } from "../src/localize/dependence.js";
import { mapOperands, negated, operandsOf, type Expression } from "../src/process/expression.js";
import { checkTypes } from "../src/process/types/check.js";
import { showStatement, variablesIn, type Signature, type Statement } from "../src/process/types/typed.js";

export const MUTATIONS = [
  "negated condition",
  "wrong argument",
  "swapped arguments",
  "wrong service",
  "missing call",
] as const;

export interface Mutant {
  readonly mutation: (typeof MUTATIONS)[number];
  readonly text: string;
  /** The changed line; for a missing call, those that would have read its result. */
  readonly lines: readonly number[];
}

/** Every well-typed mutant of a composition that has one statement a line. */
export function mutantsOf(text: string): Mutant[] {
  const program = parseProc(text);
  const process = checkTypes(program, program.processes[0]);
  const dependence = new Dependence(process);
  const source = text.split("\n");
  const shape = ({ parameters, results }: Signature): string =>
    [...parameters.map(({ sort }) => sort.text), ":", ...results.map(({ text }) => text)].join();
  return dependence.statements.flatMap((statement) => {
    const { line, name } = statement.origin as Required<Statement["origin"]>;
    const mutants: Mutant[] = [];
    const add = (mutation: Mutant["mutation"], written: string, lines = [line]): number =>
      mutants.push({
        mutation,
        lines,
        text: source
          .with(
            line - 1,
            source[line - 1].replace(name, () => written),
          )
          .join("\n"),
      });
    const visit = (part: Expression, put: (part: Expression) => Expression): void => {
      const change = (mutation: Mutant["mutation"], other: Expression): number =>
        add(mutation, showStatement({ ...statement, values: [put(other)] }));
      if (part.kind === "call") {
        const service = process.services.get(part.name)!;
        const sorts = service.parameters.map(({ sort }) => sort.text);
        for (const other of process.services.values())
          if (other !== service && shape(other) === shape(service))
            change("wrong service", { ...part, name: other.name });
        part.args.forEach((arg, at) => {
          for (const name of dependence.setBefore(statement)) {
            if (arg.kind === "variable" && name !== arg.name && process.variables.get(name)!.text === sorts[at])
              change("wrong argument", { ...part, args: part.args.with(at, { ...arg, name }) });
          }
          for (let other = 0; other < at; other++)
            if (sorts[other] === sorts[at])
              change("swapped arguments", { ...part, args: part.args.with(at, part.args[other]).with(other, arg) });
        });
      }
      for (const operand of operandsOf(part))
        visit(operand, (other) => put(mapOperands(part, (each) => (each === operand ? other : each))));
    };
    const { kind, values, targets } = statement;
    if (values.length === 1) visit(values[0], (part) => part);
    if (kind === "if" || kind === "while")
      add("negated condition", showStatement({ ...statement, values: [negated(values[0])] }));
    // Without a call that sets a variable first, the process is bad input.
    if (
      kind === "assign" &&
      values[0].kind === "call" &&
      targets.every((target) => dependence.setBefore(statement).includes(target))
    ) {
      const readers = dependence.statements.filter((each) =>
        variablesIn(each.values).some((read) => dependence.writersOf(read, each).has(statement)),
      );
      add(
        "missing call",
        "",
        readers.map(({ origin }) => origin.line!),
      );
    }
    return mutants;
  });
}
