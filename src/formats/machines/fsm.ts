import { cached } from "../../core/arrays.js";
import { InputError } from "../../core/errors.js";
import { statementLines, type Machine, type Move } from "./machine.js";

interface Draft {
  readonly line: number;
  readonly states: Map<string, number>;
  readonly moves: Move[];
  initial?: number;
}

/** Blocks from `.outputs` to `.end`. A machine's name is its number. */
export function readFsm(text: string): Machine[] {
  const machines: Machine[] = [];
  let draft: Draft | undefined;
  statementLines(text).forEach((statement, index) => {
    const line = index + 1;
    const words = statement.replace(/[!?]/, " $& ").trim().split(/\s+/);
    const keyword = words[0].toLowerCase();
    if (keyword === "") return;
    if (draft === undefined) {
      if (keyword !== ".outputs") throw new InputError(`Expected ".outputs", but found "${words[0]}".`, { line });
      draft = { line, states: new Map(), moves: [] };
      return;
    }
    const { states, moves, initial } = draft;
    const state = (name: string): number => cached(states, name, () => states.size);
    if (keyword === ".state") return;
    if (keyword === ".marking" && words.length === 2 && initial === undefined) {
      if (moves.length > 0 && !states.has(words[1]))
        throw new InputError(`No move of this machine has the state "${words[1]}".`, { line });
      draft.initial = state(words[1]);
    } else if (keyword === ".end") {
      if (initial === undefined) throw new InputError('This machine has no ".marking" for its first state.', { line });
      machines.push({ name: String(machines.length), line: draft.line, states: [...states.keys()], initial, moves });
      draft = undefined;
    } else if (words.length === 5 && /^[!?]$/.test(words[2])) {
      const [from, partner, direction, message, to] = words;
      moves.push({ from: state(from), to: state(to), sends: direction === "!", message, partner, line });
    } else throw new InputError('Expected a move such as "q0 1 ! order q1", one ".marking", or ".end".', { line });
  });
  if (draft !== undefined) throw new InputError('This machine has no ".end".', { line: draft.line });
  return machines;
}
