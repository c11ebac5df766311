import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";
import { grouped } from "../../core/wording.js";
import { statementLines, type Machine, type Move } from "./machine.js";

const DEEPEST_NESTING = 250;
const MOST_MOVES = 1_000_000;
const WORD = /^[\p{L}\p{N}_]/u;

interface Token extends Location {
  readonly text: string;
}

/** Declarations `Name: T`, with `T` one of `Peer!m; T`, `Peer?m; T`, `{T, T}`, `rec x . T`, `x` and `end`. */
export function readLocalTypes(text: string, budget?: Budget): Machine[] {
  const tokens = statementLines(text).flatMap((statement, index) =>
    [...statement.matchAll(/[\p{L}\p{N}_]+|\S/gu)].map((match) => ({
      text: match[0],
      line: index + 1,
      column: match.index + 1,
    })),
  );
  const reader = new TypeReader(tokens, budget);
  const machines: Machine[] = [];
  while (!reader.isAtEnd) machines.push(reader.machine());
  return machines;
}

class TypeReader {
  private at = 0;
  private moves: Move[] = [];
  /** Per state, those whose moves it has too: the branches of its choice, or the `rec` to which it goes back. */
  private includes: number[][] = [];

  constructor(
    private readonly tokens: readonly Token[],
    private readonly budget?: Budget,
  ) {}

  get isAtEnd(): boolean {
    return this.at === this.tokens.length;
  }

  machine(): Machine {
    const { text: name, line, column } = this.word("the name of a machine");
    this.expect(":");
    [this.moves, this.includes] = [[], [[]]];
    this.type(0, new Map(), 0);
    const { includes } = this;
    const own = includes.map((): Move[] => []);
    for (const move of this.moves) own[move.from].push(move);
    // A state that only goes back is the state to which it goes.
    const same = (state: number): number => {
      const seen = new Set<number>();
      for (; own[state].length === 0 && includes[state].length === 1 && !seen.has(state); state = includes[state][0])
        seen.add(state);
      return state;
    };
    const numbers = new Map([[same(0), 0]]);
    const moves: Move[] = [];
    for (const [state, from] of numbers) {
      this.budget?.check();
      if (moves.length > MOST_MOVES)
        throw new InputError(`"${name}" unfolds into more than ${grouped(MOST_MOVES)} moves.`, { line, column });
      const sources = new Set([state]);
      for (const source of sources) {
        for (const other of includes[source]) sources.add(other);
        for (const move of own[source]) {
          const target = same(move.to);
          if (!numbers.has(target)) numbers.set(target, numbers.size);
          moves.push({ ...move, from, to: numbers.get(target)! });
        }
      }
    }
    return { name, line, column, states: [...numbers.values()].map((state) => `${name}${state}`), initial: 0, moves };
  }

  private type(first: number, outer: ReadonlyMap<string, number>, depth: number): void {
    this.budget?.check();
    const variables = new Map(outer);
    for (let state = first; ;) {
      if (this.accept("{")) {
        if (depth === DEEPEST_NESTING) throw this.refusal(`This is nested more than ${DEEPEST_NESTING} levels deep.`);
        do this.type(this.branchOf(state), variables, depth + 1);
        while (this.accept(","));
        return this.expect("}");
      }
      const { text, line, column } = this.word('a message, "{", "rec" or "end"');
      const sends = this.accept("!");
      if (sends || this.accept("?")) {
        const to = this.includes.push([]) - 1;
        this.moves.push({ from: state, to, sends, partner: text, message: this.label(), line, column });
        this.expect(";");
        state = to;
      } else if (text === "rec") {
        variables.set(this.word("a name").text, state);
        this.expect(".");
      } else if (variables.has(text)) return void this.includes[state].push(variables.get(text)!);
      else if (text === "end") return;
      else {
        const hint = didYouMean(text, ["end", ...variables.keys()]);
        throw new InputError(`No "rec ${text}" stands around this "${text}".${hint}`, { line, column });
      }
    }
  }

  /** A message, with the sort of its payload if it has one. */
  private label(): string {
    const { text } = this.word("a message");
    if (!this.accept("<")) return text;
    const sort = this.word("a sort").text;
    this.expect(">");
    return `${text}<${sort}>`;
  }

  private branchOf(state: number): number {
    const branch = this.includes.push([]) - 1;
    this.includes[state].push(branch);
    return branch;
  }

  private accept(text: string): boolean {
    return this.tokens[this.at]?.text === text && ++this.at > 0;
  }

  private expect(text: string): void {
    if (!this.accept(text)) throw this.unexpected(`"${text}"`);
  }

  private word(what: string): Token {
    if (!WORD.test(this.tokens[this.at]?.text ?? "")) throw this.unexpected(what);
    return this.tokens[this.at++];
  }

  private unexpected(what: string): InputError {
    return this.refusal(
      `Expected ${what}, but found ${this.isAtEnd ? "the end of the file" : `"${this.tokens[this.at].text}"`}.`,
    );
  }

  private refusal(message: string): InputError {
    const { line, column } = this.tokens[Math.min(this.at, this.tokens.length - 1)];
    return new InputError(message, { line, column });
  }
}
