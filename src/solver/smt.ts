import { OutOfBudget, type Budget } from "../core/budget.js";
import { SmtModel } from "./smt-model.js";
import { parseReply, readTerm, type SExpression } from "./smt-reply.js";
import { and, BOOL, equal, not, operation, or, unknown, unknownsOf, withArgs } from "./smt-term.js";
import type { SmtTerm, Sort, Unknown } from "./smt-term.js";
import { dropContext, runScript } from "./smt-thread.js";

export type Satisfiability = "sat" | "unsat" | "unknown";

/** The steps that Z3 may take on one question: some seconds' worth. Unlike a time limit, it repeats exactly. */
const DEFAULT_EFFORT = 10_000_000;

/**
 * Tactics, tried in turn. Given no quantifier, `qe2` only says whether the formula can hold. The others come second
 * since they list the values of a bounded integer.
 */
const ELIMINATIONS = ["(if has-quantifiers qe2 skip)", "simplify qe-light qe"];
const EFFORT_TO_DOUBT = 50_000;

interface Frame {
  readonly commands: string[];
  readonly declared: string[];
}

let contexts = 0;

/**
 * A stack of assertions, on Z3, which loads with the first question. Ask one question at a time. A question throws
 * `OutOfBudget` if the budget ends; the solver can be used again afterwards.
 */
export class Solver {
  private readonly context = contexts++;
  private readonly frames: Frame[] = [{ commands: [], declared: [] }];
  private readonly declared = new Set<string>();
  private readonly switches = new Map<string, Unknown>();
  private unsent: string[] = [];
  private thread: unknown;
  /** What the last `check` assumed, by the names of their switches. */
  private assumed: string[] = [];
  private lastCheck = "";

  constructor(
    private readonly budget: Budget,
    private readonly effort = DEFAULT_EFFORT,
  ) {}

  assert(...terms: readonly SmtTerm[]): void {
    for (const term of terms) {
      this.declare(term);
      this.record(`(assert ${term.text})`);
    }
  }

  push(): void {
    this.frames.push({ commands: [], declared: [] });
    this.record("(push)");
  }

  pop(): void {
    for (const symbol of this.frames.pop()!.declared) this.declared.delete(symbol);
    this.unsent.push("(pop)");
  }

  /** Whether the assertions can hold together with `assumptions`, which do not stay. */
  async check(assumptions: readonly SmtTerm[] = [], effort = this.effort): Promise<Satisfiability> {
    this.assumed = assumptions.map((term) => this.switchOf(term));
    const question = assumptions.length > 0 ? `(check-sat-assuming (${this.assumed.join(" ")}))` : "(check-sat)";
    this.lastCheck = limited(question, effort);
    const [answer] = await this.ask(this.lastCheck);
    return answer === "sat" || answer === "unsat" ? answer : "unknown";
  }

  /** Right after `sat`. */
  async model(): Promise<SmtModel> {
    return new SmtModel((await this.askAbout("(get-model)")) as readonly SExpression[]);
  }

  /** Right after `unsat`: the indices of assumptions that suffice for it. Some may be needless. */
  async core(): Promise<number[]> {
    const core = new Set(await this.askAbout("(get-unsat-core)"));
    return this.assumed.flatMap((name, index) => (core.has(name) ? [index] : []));
  }

  /** The indices of assumptions that contradict the assertions, with none to spare; undefined if they may all hold. */
  async conflict(assumptions: readonly SmtTerm[], effort = this.effort): Promise<number[] | undefined> {
    if ((await this.check(assumptions, effort)) !== "unsat") return undefined;
    let needed = await this.core();
    for (const spare of needed.slice()) {
      const rest = needed.filter((index) => index !== spare);
      if (
        (await this.check(
          rest.map((index) => assumptions[index]),
          effort,
        )) === "unsat"
      )
        needed = rest;
    }
    return needed;
  }

  /** A model of the assertions and `formula`, which does not stay. */
  async solve(formula: SmtTerm, effort = this.effort): Promise<SmtModel | "unsat" | "unknown"> {
    return this.supposing(formula, async () => {
      const answer = await this.check([], effort);
      return answer === "sat" ? this.model() : answer;
    });
  }

  /** As `solve`, without the model. */
  async satisfiable(formula: SmtTerm, effort = this.effort): Promise<Satisfiability> {
    return this.supposing(formula, () => this.check([], effort));
  }

  /**
   * A formula without quantifiers that is equivalent to `formula` and the assertions, or undefined if none is found.
   * It works for linear arithmetic and Booleans. A result that the solver can tell from the formula is dropped.
   */
  async eliminate(formula: SmtTerm): Promise<SmtTerm | undefined> {
    for (const method of ELIMINATIONS) {
      const result = await this.rewritten(formula, `(then ${method} simplify ctx-solver-simplify simplify)`);
      if (result && (await this.satisfiable(not(equal(formula, result)), EFFORT_TO_DOUBT)) !== "sat") return result;
    }
    return undefined;
  }

  private async rewritten(formula: SmtTerm, tactic: string): Promise<SmtTerm | undefined> {
    const [goals] = await this.supposing(formula, () => this.ask(limited(`(apply ${tactic})`, this.effort)));
    if (goals?.[0] !== "goals") return undefined;
    const free = unknownsOf(formula);
    const read = (source: SExpression): SmtTerm =>
      readTerm(source, (symbol, args) => (free.has(symbol) ? withArgs(free.get(symbol)!, args) : undefined));
    const cases = (goals.slice(1) as SExpression[][]).map((goal) => goal.slice(1, goal.indexOf(":precision")));
    const result = or(cases.map((parts) => and(parts.map(read))));
    return /\((?:forall|exists) \(/.test(result.text) ? undefined : result;
  }

  /** Frees the solver's memory. */
  close(): void {
    dropContext(this.context);
    this.thread = undefined;
  }

  /** Runs `work` with `formula` asserted. */
  async supposing<T>(formula: SmtTerm, work: () => Promise<T>): Promise<T> {
    this.push();
    try {
      this.assert(formula);
      return await work();
    } finally {
      this.pop();
    }
  }

  /** Z3 can assume only Boolean constants, and names only those in a core. */
  private switchOf(term: SmtTerm): string {
    if (term.kind === "unknown" && term.args.length === 0) {
      this.declare(term);
      return term.symbol;
    }
    if (!this.switches.has(term.text)) this.switches.set(term.text, unknown(`\0${this.switches.size}`, BOOL));
    const name = this.switches.get(term.text)!;
    if (!this.declared.has(name.symbol)) this.assert(operation("=>", BOOL, [name, term]));
    return name.symbol;
  }

  private declare(term: SmtTerm): void {
    const parts = new Set([term]);
    for (const part of parts) {
      this.declareSort(part.sort);
      for (const inner of part.kind === "binder" ? [...part.bound, ...part.args] : part.args) parts.add(inner);
    }
    for (const [symbol, { args, sort }] of unknownsOf(term)) {
      const domain = args.map((arg) => arg.sort.text).join(" ");
      if (!this.declared.has(symbol)) this.record(`(declare-fun ${symbol} (${domain}) ${sort.text})`, symbol);
    }
  }

  private declareSort(sort: Sort): void {
    if (sort.kind === "set") this.declareSort(sort.element);
    if (sort.kind === "opaque" && !this.declared.has(sort.text))
      this.record(`(declare-sort ${sort.text} 0)`, sort.text);
  }

  private record(command: string, symbol?: string): void {
    const frame = this.frames.at(-1)!;
    frame.commands.push(command);
    this.unsent.push(command);
    if (symbol === undefined) return;
    frame.declared.push(symbol);
    this.declared.add(symbol);
  }

  /** Asks about the last check. Another task's timeout may have ended the thread since, so it may need doing again. */
  private async askAbout(question: string): Promise<SExpression> {
    return (await this.ask(question, this.lastCheck)).at(-1)!;
  }

  /** @param onNewThread What must come before the question if the assertions have to be sent anew. */
  private async ask(question: string, onNewThread = ""): Promise<readonly SExpression[]> {
    const script = (thread: unknown): string => {
      const commands =
        thread === this.thread
          ? this.unsent
          : [this.preamble(), ...this.frames.flatMap((frame) => frame.commands), onNewThread];
      [this.thread, this.unsent] = [thread, []];
      return commands.join("\n") + question;
    };
    const reply = parseReply(await runScript(this.context, script, this.budget));
    for (const [head, message] of reply) {
      if (head !== "error" || /canceled|resource limit|tactic failed/.test(message as string)) continue;
      if (/memory/.test(message as string)) throw new OutOfBudget("memory");
      throw new Error(`Z3 refused a command: ${message}`);
    }
    return reply;
  }

  private preamble(): string {
    const megabytes = Number.isFinite(this.budget.memory) ? Math.max(64, Math.ceil(this.budget.memory / 2 ** 20)) : 0;
    return `(set-option :produce-unsat-cores true)(set-option :memory_max_size ${megabytes})`;
  }
}

function limited(question: string, effort: number): string {
  return `(set-option :rlimit ${Math.min(effort, 2 ** 31)})${question}(set-option :rlimit 0)`;
}

/** Gives `work` a solver, and closes it afterwards. */
export async function withSolver<T>(
  budget: Budget,
  work: (solver: Solver) => Promise<T>,
  solver = new Solver(budget),
): Promise<T> {
  try {
    return await work(solver);
  } finally {
    solver.close();
  }
}
