/** A term's number in its `Terms` table. Equal terms have equal numbers, so a state can hold them as words. */
export type Term = number;

export type Constant = string | number | boolean | null;

export type TermNode =
  | { readonly kind: "constant"; readonly value: Constant }
  /** A value that is fixed but unknown, such as an input. */
  | { readonly kind: "symbol"; readonly name: string }
  /** The unknown result of a function, such as `SERVICE(inputs)`. */
  | { readonly kind: "application"; readonly name: string; readonly args: readonly Term[] }
  /** Data made of parts, such as a queue, a tuple or a message. It is concrete if they are. */
  | { readonly kind: "structure"; readonly name: string; readonly args: readonly Term[] };

type Compound = Extract<TermNode, { args: unknown }>;

/** Every table starts with these. `NIL` is the constant `null`, and the value of a variable that has none yet. */
export const NIL: Term = 0;
export const FALSE: Term = 1;
export const TRUE: Term = 2;

/** Parts below this depth are shown as "…", since shared parts can make the full text exponentially long. */
const DEEPEST_SHOWN = 3;

const BYTES_A_TERM = 200;
const BYTES_AN_ARGUMENT = 8;

/** Adds a word to a hash of 29 bits, which a `Map` takes as a key without boxing it. */
export function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1) + 1;
  return (product ^ (product >>> 15)) & 0x1fffffff;
}

/** A table of hash-consed terms. */
export class Terms {
  private readonly nodes: TermNode[] = [];
  private readonly concrete: boolean[] = [];
  private readonly constants = new Map<Constant, Term>();
  private readonly symbols = new Map<string, Term>();
  /** Compound terms by the hash of their name and arguments. A taken hash passes on to the next. */
  private readonly compounds = new Map<number, Term>();
  private readonly names = new Map<string, number>();
  private argumentCount = 0;

  constructor() {
    for (const value of [null, false, true]) this.constant(value);
  }

  get size(): number {
    return this.nodes.length;
  }

  /** About how much memory the table holds. */
  get bytes(): number {
    return this.nodes.length * BYTES_A_TERM + this.argumentCount * BYTES_AN_ARGUMENT;
  }

  constant(value: Constant): Term {
    let term = this.constants.get(value);
    if (term === undefined) this.constants.set(value, (term = this.add({ kind: "constant", value }, true)));
    return term;
  }

  symbol(name: string): Term {
    let term = this.symbols.get(name);
    if (term === undefined) this.symbols.set(name, (term = this.add({ kind: "symbol", name }, false)));
    return term;
  }

  application(name: string, args: readonly Term[]): Term {
    return this.compound("application", name, args);
  }

  structure(name: string, args: readonly Term[]): Term {
    return this.compound("structure", name, args);
  }

  node(term: Term): TermNode {
    return this.nodes[term];
  }

  /** The value of a constant; undefined for any other term. */
  valueOf(term: Term): Constant | undefined {
    const node = this.nodes[term];
    return node.kind === "constant" ? node.value : undefined;
  }

  /** The arguments of an application or the parts of a structure; none for any other term. */
  argsOf(term: Term): readonly Term[] {
    const node = this.nodes[term];
    return "args" in node ? node.args : [];
  }

  /** Whether nothing in it is unknown. Two concrete terms are equal values only if they are the same term. */
  isConcrete(term: Term): boolean {
    return this.concrete[term];
  }

  /** Text for people, such as `REM(s1)`. The parts of a `record` are names and values in turn. */
  show(term: Term, depth = DEEPEST_SHOWN): string {
    const node = this.nodes[term];
    if (node.kind === "constant") return node.value === "" ? '""' : String(node.value);
    if (node.kind === "symbol") return node.name;
    const parts = depth === 0 ? ["…"] : node.args.map((arg) => this.show(arg, depth - 1));
    if (node.kind === "structure" && node.name === "list") return `[${parts.join(", ")}]`;
    if (node.kind !== "structure" || node.name !== "record") return `${node.name}(${parts.join(", ")})`;
    const fields = parts.flatMap((part, at) => (at % 2 === 0 ? [] : [`${parts[at - 1]}: ${part}`]));
    return `{${depth === 0 ? "…" : fields.join(", ")}}`;
  }

  /** Gives up the terms made since the table had this size. Their numbers will be used again. */
  forgetSince(size: number): void {
    for (; this.nodes.length > size; this.nodes.pop()) {
      const node = this.nodes.at(-1)!;
      if (node.kind === "constant") this.constants.delete(node.value);
      else if (node.kind === "symbol") this.symbols.delete(node.name);
      else {
        this.compounds.delete(this.keyOf(node.kind, node.name, node.args));
        this.argumentCount -= node.args.length;
      }
    }
    this.concrete.length = size;
  }

  private compound(kind: Compound["kind"], name: string, args: readonly Term[]): Term {
    const key = this.keyOf(kind, name, args);
    let term = this.compounds.get(key);
    if (term !== undefined) return term;
    const isConcrete = kind === "structure" && args.every((arg) => this.concrete[arg]);
    this.compounds.set(key, (term = this.add({ kind, name, args: args.slice() }, isConcrete)));
    this.argumentCount += args.length;
    return term;
  }

  /** Where a compound term is among the `compounds`, or belongs. */
  private keyOf(kind: Compound["kind"], name: string, args: readonly Term[]): number {
    let key = this.names.get(name);
    if (key === undefined) this.names.set(name, (key = mixed(0, this.names.size)));
    for (let index = 0; index < args.length; index++) key = mixed(key, args[index]);
    for (let term; (term = this.compounds.get(key)) !== undefined; key++) {
      const node = this.nodes[term] as Compound;
      if (node.kind !== kind || node.name !== name || node.args.length !== args.length) continue;
      let index = 0;
      while (index < args.length && node.args[index] === args[index]) index++;
      if (index === args.length) break;
    }
    return key;
  }

  private add(node: TermNode, isConcrete: boolean): Term {
    this.concrete.push(isConcrete);
    return this.nodes.push(node) - 1;
  }
}
