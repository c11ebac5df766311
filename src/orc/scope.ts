import type { Operand } from "./core.js";
import type { Value } from "./values.js";

/** The position of a variable in the environment, counted from the outside; or a value that is known already. */
export type Meaning = number | { readonly value: Value };

/** The names in force while a program is compiled. */
export class Scope {
  /** The length of the environment at this point. */
  depth = 0;
  private readonly meanings = new Map<string, Meaning[]>();
  private readonly declared: string[] = [];
  /** The groups of functions that are being compiled, each with the variables from outside that it uses. */
  private readonly captures: { readonly depth: number; readonly used: Set<number> }[] = [];

  get names(): string[] {
    return this.declared;
  }

  meaningOf(name: string): Meaning | undefined {
    return this.meanings.get(name)?.at(-1);
  }

  declare(name: string, meaning: Meaning): void {
    if (this.meanings.get(name)?.push(meaning) === undefined) this.meanings.set(name, [meaning]);
    this.declared.push(name);
  }

  /** Adds a variable to the environment, and returns its position. */
  extend(name?: string): number {
    if (name !== undefined) this.declare(name, this.depth);
    return this.depth++;
  }

  operand(meaning: Meaning): Operand {
    if (typeof meaning !== "number") return meaning;
    for (const { depth, used } of this.captures) if (meaning < depth) used.add(meaning);
    return this.depth - 1 - meaning;
  }

  /** Forgets afterwards what `work` declares. */
  within<Result>(work: () => Result): Result {
    const [depth, count] = [this.depth, this.declared.length];
    const result = work();
    for (const name of this.declared.splice(count)) this.meanings.get(name)!.pop();
    this.depth = depth;
    return result;
  }

  /** The present variables that `work` uses, as operands at this point. */
  capturing(work: () => void): number[] {
    const capture = { depth: this.depth, used: new Set<number>() };
    this.captures.push(capture);
    work();
    this.captures.pop();
    return [...capture.used].map((position) => capture.depth - 1 - position);
  }
}
