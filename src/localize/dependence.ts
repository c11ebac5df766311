import { partsIn } from "../process/expression.js";
import { resultNames, statementsIn, variablesIn } from "../process/types/typed.js";
import type { Body, Statement, TypedProcess } from "../process/types/typed.js";

/** What may have set a variable: a statement, the start (for a parameter), or nothing. */
export type Writer = Statement | "input" | "nothing";
type Writers = ReadonlyMap<string, ReadonlySet<Writer>>;

const UNSET: ReadonlySet<Writer> = new Set(["nothing"]);

/** How the statements of a process depend on each other, in any run. */
export class Dependence {
  readonly statements: readonly Statement[];
  readonly parents = new Map<Statement, Statement>();
  private readonly before = new Map<Statement | undefined, Writers>();
  /** The number of places that read each value. */
  private readonly readers = new Map<string, number>();

  constructor(readonly process: TypedProcess) {
    this.statements = statementsIn(process.body);
    const end = this.flow(process.body, new Map(process.parameters.map(({ name }) => [name, new Set(["input"])])));
    this.before.set(undefined, end ?? new Map());
    for (const statement of this.statements)
      for (const value of this.valuesRead(statement)) this.readers.set(value, this.readersOf(value) + 1);
  }

  /** Without a statement: at the end of the process. */
  writersOf(name: string, at: Statement | undefined): ReadonlySet<Writer> {
    return this.before.get(at)?.get(name) ?? UNSET;
  }

  /** The variables that are surely set before the statement. */
  setBefore(statement: Statement): string[] {
    return [...(this.before.get(statement) ?? [])].flatMap(([name, writers]) => (writers.has("nothing") ? [] : [name]));
  }

  /** A key for each value that `version` of the statement may read, once per use. Its own values do not count. */
  valuesRead(statement: Statement, version = statement): string[] {
    return variablesIn(version.values).flatMap((name) =>
      [...this.writersOf(name, statement)].flatMap((writer) => (writer === statement ? [] : [valueKey(name, writer)])),
    );
  }

  readersOf(value: string): number {
    return this.readers.get(value) ?? 0;
  }

  /** Whether it calls a service whose contract promises more than a result, so that no variable carries its effect. */
  hasEffect({ kind, targets, values }: Statement): boolean {
    return partsIn(values).some((part) => {
      const service = part.kind === "call" ? this.process.services.get(part.name) : undefined;
      const results = kind === "assign" && targets.length === 0 ? [] : resultNames(service?.results.length ?? 0);
      return service?.ensures.some((clause) => !variablesIn([clause]).some((name) => results.includes(name)));
    });
  }

  /** A closing `return` of plain variables only names the result, unless a value of that type goes unused. */
  isCounted(statement: Statement): boolean {
    const { variables, body } = this.process;
    if (statement.kind === "parallel" || statement.kind === "choose") return false;
    if (statement.kind !== "return" || statement !== body.at(-1) || body.length === 1) return true;
    return statement.values.some(
      (value) =>
        value.kind !== "variable" ||
        this.statements.some((writer) =>
          writer.targets.some(
            (name) =>
              variables.get(name)!.text === variables.get(value.name)!.text &&
              this.readersOf(valueKey(name, writer)) === 0,
          ),
        ),
    );
  }

  /** Undefined where no run comes out. */
  private flow(body: Body, start: Writers | undefined): Writers | undefined {
    let writers = start;
    for (const statement of body) {
      const { kind, blocks, targets } = statement;
      for (const inner of blocks.flat()) this.parents.set(inner, statement);
      if (writers === undefined) continue;
      let next = new Map(writers);
      if (kind === "while" || kind === "foreach") {
        for (const inner of statementsIn([statement]))
          for (const name of inner.targets) next.set(name, new Set(next.get(name) ?? UNSET).add(inner));
      }
      this.before.set(statement, kind === "while" ? next : writers);
      const head = next;
      if (targets.length > 0) next = new Map(next);
      for (const name of targets) next.set(name, new Set([statement]));
      if (kind === "parallel") writers = this.flow(blocks.flat(), next);
      else if (kind === "if" || kind === "choose") writers = joined(blocks.map((block) => this.flow(block, next)));
      else if (blocks.length > 0) writers = joined([head, this.flow(blocks[0], next)]);
      else writers = kind === "return" ? undefined : next;
    }
    return writers;
  }
}

export function valueKey(name: string, writer: Writer): string {
  return `${typeof writer === "string" ? writer : writer.id} ${name}`;
}

function joined(ends: readonly (Writers | undefined)[]): Writers | undefined {
  const live = ends.filter((end) => end !== undefined);
  if (live.length < 2) return live[0];
  const names = new Set(live.flatMap((end) => [...end.keys()]));
  return new Map(
    [...names].map((name) => {
      const sets = live.map((end) => end.get(name) ?? UNSET);
      return [name, sets.every((set) => set === sets[0]) ? sets[0] : new Set(sets.flatMap((set) => [...set]))];
    }),
  );
}
