import { statementsIn, variablesIn, writtenIn, type Statement } from "../process/types/typed.js";
import { setBy } from "./counterexample.js";
import type { Dependence } from "./dependence.js";
import type { Goal } from "./execution.js";
import type { SliceKind } from "./result.js";
import type { Step } from "./unrolling.js";

/** Statements, likeliest first, each with the reason. */
export type Suspects = Map<Statement, string>;

const SHOWS = "The failure shows here.";
const HAS_EFFECT = "The contract of its service may bear on the failure.";
const sets = (name: string, reader?: Statement): string =>
  `It sets "${name}", which ${reader ? `line ${reader.origin.line}` : "the postcondition"} reads.`;
const decides = ({ origin }: Statement): string => `It decides whether line ${origin.line} runs.`;

/** The statements that can influence the goal in any run (Weiser), nearest first. */
export function staticSlice(dependence: Dependence, goal: Goal): Suspects {
  const { statements, parents } = dependence;
  const slice: Suspects = new Map();
  const add = (statement: Statement | undefined, why: string): void => {
    if (statement && !slice.has(statement)) slice.set(statement, why);
  };
  const addWriters = (names: readonly string[], reader: Statement | undefined): void => {
    for (const name of names)
      for (const writer of dependence.writersOf(name, reader))
        if (typeof writer !== "string") add(writer, sets(name, reader));
  };
  add(goal.statement, SHOWS);
  if (goal.kind === "postcondition") {
    for (const statement of statements) if (statement.kind === "return") add(statement, "It gives the result.");
    for (const at of [undefined, ...slice.keys()]) addWriters(variablesIn([goal.clause]), at);
  } else if (goal.kind === "invariant") {
    const names = variablesIn([goal.clause]);
    addWriters(names, goal.statement);
    for (const inner of statementsIn([goal.statement!]))
      for (const name of inner.targets) if (names.includes(name)) add(inner, sets(name, goal.statement));
  }
  for (const statement of statements.filter(({ id }) => id < (goal.statement?.id ?? Infinity))) {
    if (statement.kind === "return") add(statement, "It can end the process before the failure.");
    else if (dependence.hasEffect(statement)) add(statement, HAS_EFFECT);
  }
  for (const statement of slice.keys()) {
    addWriters(variablesIn(statement.values), statement);
    add(parents.get(statement), decides(statement));
  }
  return slice;
}

/**
 * The steps of the failing run on which the failure depends, nearest first: through values (`data`), also through
 * the decisions that let them run (`full`), and also through those that kept a write from running (`relevant`).
 */
export function dynamicSlice(dependence: Dependence, steps: readonly Step[], goal: Goal, kind: SliceKind): Suspects {
  const needed = new Map<number, string>();
  const add = (index: number, why: string): void => {
    if (index >= 0 && !needed.has(index)) needed.set(index, why);
  };
  const lastBefore = (end: number, passes: (step: Step) => boolean): number => {
    do end--;
    while (end >= 0 && !passes(steps[end]));
    return end;
  };
  const mayWrite = new Map(dependence.statements.map((statement) => [statement, writtenIn(statement.blocks.flat())]));
  const follow = (at: number, names: readonly string[], reader: Statement | undefined): void => {
    for (const name of names) {
      const writer = lastBefore(at, (step) => setBy(step).includes(name));
      add(writer, sets(name, reader));
      for (let index = at - 1; kind === "relevant" && index > writer; index--)
        if (mayWrite.get(steps[index].statement)!.has(name))
          add(index, `Had it gone otherwise, "${name}" might differ.`);
    }
    let parent = reader && dependence.parents.get(reader);
    while (parent?.kind === "parallel" || parent?.kind === "choose") parent = dependence.parents.get(parent);
    if (parent && kind !== "data")
      add(
        lastBefore(at, (step) => step.statement === parent),
        decides(reader!),
      );
  };
  const { statement: failing } = goal;
  // A precondition fails before its statement has a value.
  if (goal.kind === "precondition") follow(steps.length, variablesIn(failing!.values), failing);
  else {
    add(
      lastBefore(steps.length, (step) => step.statement === failing),
      SHOWS,
    );
    follow(steps.length, variablesIn([goal.clause]), failing);
  }
  steps.forEach(({ statement }, index) => {
    if (dependence.hasEffect(statement)) add(index, HAS_EFFECT);
    if (
      kind === "relevant" &&
      statementsIn(statement.blocks.flat()).some((inner) => inner.kind === "return" || dependence.hasEffect(inner))
    )
      add(index, "Had it gone otherwise, the run might have ended or called a service.");
  });
  for (const index of needed.keys()) {
    const { statement, isRound } = steps[index];
    if (isRound)
      add(
        lastBefore(index, (step) => step.statement === statement && !step.isRound),
        needed.get(index)!,
      );
    else follow(index, variablesIn(statement.values), statement);
  }
  const slice: Suspects = new Map(failing && [[failing, SHOWS]]);
  for (const [index, why] of needed) if (!slice.has(steps[index].statement)) slice.set(steps[index].statement, why);
  return slice;
}
