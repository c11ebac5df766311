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

/** Every table starts with these. `NIL` is the constant `null`, and the value of a variable that has none yet. */
export const NIL: Term = 0;
export const FALSE: Term = 1;
export const TRUE: Term = 2;

/** Parts below this depth are shown as "…", since shared parts can make the full text exponentially long. */
const DEEPEST_SHOWN = 3;

const BYTES_A_TERM = 400;

/** A node of the trie that spells a compound term: its name, then its arguments. */
interface Prefix {
  term: Term;
  longer?: Map<Term, Prefix>;
}

/** A table of hash-consed terms. */
export class Terms {
  private readonly nodes: TermNode[] = [];
  private readonly concrete: boolean[] = [];
  private readonly constants = new Map<Constant, Term>();
  private readonly symbols = new Map<string, Term>();
  private readonly compounds = { application: new Map<string, Prefix>(), structure: new Map<string, Prefix>() };

  constructor() {
    for (const value of [null, false, true]) this.constant(value);
  }

  get size(): number {
    return this.nodes.length;
  }

  /** About how much memory the table holds. */
  get bytes(): number {
    return this.nodes.length * BYTES_A_TERM;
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
    for (const node of this.nodes.splice(size).reverse()) {
      if (node.kind === "constant") this.constants.delete(node.value);
      else if (node.kind === "symbol") this.symbols.delete(node.name);
      else {
        const prefixes = [this.compounds[node.kind].get(node.name)!];
        for (const arg of node.args) prefixes.push(prefixes.at(-1)!.longer!.get(arg)!);
        let at = node.args.length;
        prefixes[at].term = -1;
        for (; at > 0 && prefixes[at].term < 0 && !prefixes[at].longer?.size; at--)
          prefixes[at - 1].longer!.delete(node.args[at - 1]);
      }
    }
    this.concrete.length = size;
  }

  private compound(kind: "application" | "structure", name: string, args: readonly Term[]): Term {
    let prefix = this.compounds[kind].get(name);
    if (prefix === undefined) this.compounds[kind].set(name, (prefix = { term: -1, longer: undefined }));
    for (let index = 0; index < args.length; index++) {
      const longer: Map<Term, Prefix> = (prefix.longer ??= new Map());
      prefix = longer.get(args[index]);
      if (prefix === undefined) longer.set(args[index], (prefix = { term: -1, longer: undefined }));
    }
    if (prefix.term < 0) {
      const isConcrete = kind === "structure" && args.every((arg) => this.concrete[arg]);
      prefix.term = this.add({ kind, name, args: args.slice() }, isConcrete);
    }
    return prefix.term;
  }

  private add(node: TermNode, isConcrete: boolean): Term {
    this.concrete.push(isConcrete);
    return this.nodes.push(node) - 1;
  }
}
