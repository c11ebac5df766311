import type { Term, Terms } from "../logic/term.js";
import { BLOCKED, type Binding, type ColouredNet, type Semantics } from "../net/coloured/coloured-net.js";
import type { Communication, Queue } from "./communication.js";
import type { Composition } from "./composition.js";
import type { DataStep, Meaning } from "./meaning.js";

const NOTHING: readonly Term[] = [];

/** One way for a transition to fire, with the letter that it posts or takes. */
export interface Firing {
  readonly binding: Binding;
  readonly step: DataStep;
  readonly letter?: Term;
}

/**
 * The composition as one coloured net. Each queue is a coloured place whose token is its list of letters; a letter is
 * the number of a message and its values. An unordered queue keeps its letters sorted.
 */
export class Queues implements Semantics {
  readonly net: ColouredNet<unknown>;
  readonly initial: Term[];
  /** The variable of the first queue. */
  readonly first: number;
  /** Per transition, the queue that it uses, or -1. */
  readonly usedBy: number[];
  private readonly terms: Terms;

  constructor(
    private readonly composition: Composition,
    readonly communication: Communication,
    private readonly meaning: Meaning,
  ) {
    const { net, duties } = composition;
    const { queues } = communication;
    const shared = (meaning.shared ?? []).map((_, index) => net.variables.length + index);
    const queueOf = new Map(queues.flatMap(({ messages }, queue) => messages.map((message) => [message, queue])));
    const racing = net.racing && new Set(net.racing);
    this.terms = meaning.terms;
    this.first = net.variables.length + shared.length;
    this.usedBy = duties.map(({ sends, receives }) => queueOf.get(sends ?? receives ?? -1) ?? -1);
    this.initial = [...meaning.initial, ...queues.map(() => this.holding([]))];
    const inscriptions = net.inscriptions.map(({ action, reads, writes }, transition) => {
      const more = meaning.sharing?.(transition) ? [...shared] : [];
      if (more.length > 0) racing?.add(transition);
      if (this.usedBy[transition] >= 0) more.push(this.first + this.usedBy[transition]);
      return { action, reads: [...reads, ...more], writes: [...writes, ...more] };
    });
    // What queues order is finer than "reads and writes", so runs and reductions are told of it separately.
    const places = queues.map(({ name }) => ({ name, origin: { id: name }, unordered: true }));
    const variables = [...net.variables, ...(meaning.shared ?? []), ...places];
    this.net = { skeleton: net.skeleton, variables, inscriptions, racing };
  }

  lettersIn(queue: number, values: Int32Array): readonly Term[] {
    return this.terms.argsOf(values[this.first + queue]);
  }

  /** The length of the longest queue. */
  longest(values: Int32Array): number {
    return this.communication.queues.reduce((most, _, at) => Math.max(most, this.lettersIn(at, values).length), 0);
  }

  messageOf(letter: Term): number {
    return this.terms.valueOf(this.terms.argsOf(letter)[0]) as number;
  }

  valuesOf(letter: Term): readonly Term[] {
    return this.terms.argsOf(letter).slice(1);
  }

  bindings(transition: number, values: Int32Array): readonly Binding[] {
    const firings = this.firings(transition, values);
    return firings.length === 0 ? BLOCKED : firings.map(({ binding }) => binding);
  }

  /** The same as `bindings`, with what lies behind each. */
  firings(transition: number, values: Int32Array): Firing[] {
    const { meaning, terms } = this;
    const used = this.usedBy[transition];
    if (used < 0) return meaning.steps(transition, values, NOTHING).map((step) => ({ binding: step.written, step }));
    const { sends, receives } = this.composition.duties[transition];
    const queue = this.communication.queues[used];
    const letters = this.lettersIn(used, values);
    const firings: Firing[] = [];
    if (sends !== undefined) {
      if (letters.length >= queue.bound) return firings;
      for (const step of meaning.steps(transition, values, NOTHING)) {
        const letter = terms.structure("letter", [terms.constant(sends), ...(step.sent ?? NOTHING)]);
        firings.push({ binding: [...step.written, this.posted(queue, letters, letter)], step, letter });
      }
      return firings;
    }
    for (let at = 0; at < (queue.ordered ? Math.min(1, letters.length) : letters.length); at++) {
      const letter = letters[at];
      if (this.messageOf(letter) !== receives || letter === letters[at - 1]) continue;
      const rest = this.holding(letters.toSpliced(at, 1));
      for (const step of meaning.steps(transition, values, this.valuesOf(letter))) {
        firings.push({ binding: [...step.written, rest], step, letter });
      }
    }
    return firings;
  }

  /** Whether the queue keeps a transition that has its control tokens from what the most general model allows. */
  holdsBack(transition: number, values: Int32Array): boolean {
    const used = this.usedBy[transition];
    if (used < 0) return false;
    const { sends, receives, carries } = this.composition.duties[transition];
    const { bound, ordered } = this.communication.queues[used];
    const letters = this.lettersIn(used, values);
    if (sends !== undefined) return letters.length >= bound;
    if (!ordered || letters.length < 2) return false;
    if (!carries && this.messageOf(letters[0]) === receives) return false;
    // Two letters whose values are not known may differ.
    const differs = (letter: Term): boolean => letter !== letters[0] || !this.terms.isConcrete(letter);
    return letters.some((letter, at) => at > 0 && differs(letter) && this.messageOf(letter) === receives);
  }

  private posted({ ordered }: Queue, letters: readonly Term[], letter: Term): Term {
    const all = [...letters, letter];
    return this.holding(ordered ? all : all.sort((a, b) => a - b));
  }

  private holding(letters: readonly Term[]): Term {
    return this.terms.structure("queue", letters);
  }
}
