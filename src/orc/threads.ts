import { withRoom } from "../core/arrays.js";
import type { Origin } from "../core/origin.js";
import { NO_CAUSE, type Causes } from "./causes.js";
import type { VirtualClock } from "./clocks.js";
import type { Environment, Node, OtherwiseNode, PruneNode, SequenceNode } from "./core.js";
import type { Answer } from "./site.js";
import type { Closure, Value } from "./values.js";

const NONE: readonly never[] = [];

/** Names threads by their descent, so that a step has the same key in every run that shares this table. */
export class Lineage {
  private children: Int32Array = new Int32Array(1024);
  private size = 1;

  child(key: number, branch: 0 | 1): number {
    this.children = withRoom(this.children, 2 * key + 2);
    return (this.children[2 * key + branch] ||= this.size++);
  }
}

/** A variable that a pruning will bind. */
export class Future {
  /** Undefined until it is bound, or known never to be. */
  answer: Answer | undefined;
  causes: Causes = NO_CAUSE;
  /** Most have one thread that waits, and deep recursion has millions of them. */
  waiting: Thread | Thread[] | undefined;
  /** A call that waited for it has halted for another operand. */
  isSecondReason = false;

  constructor(
    /** The group that counts it as loose, until one of its own threads has used the value. */
    public owner: Group | undefined,
  ) {}

  addWaiter(thread: Thread): void {
    if (Array.isArray(this.waiting)) this.waiting.push(thread);
    else this.waiting = this.waiting ? [this.waiting, thread] : thread;
  }
}

/** A function that can be called at once, but is a value only when the variables that it uses are settled. */
export class Unsettled {
  constructor(
    readonly closure: Closure,
    readonly needs: readonly Future[],
  ) {}
}

export type Held = Value | Future | Unsettled;

/** Where a publication goes: into the right side of a sequence, or out of a group. */
export type Frame = Group | Sequel;

export class Sequel {
  constructor(
    readonly node: SequenceNode,
    readonly environment: Environment | undefined,
    readonly origin: Origin,
    readonly outer: Frame,
  ) {}
}

abstract class Member {
  group!: Group;
  previous: Member | undefined;
  next: Member | undefined;

  /** Is called as it joins and leaves a group. */
  count(_change: number): void {}
}

/** The threads of the left side of an otherwise, of the right side of a pruning, or of the whole program. */
export class Group extends Member {
  first: Member | undefined;
  /** The nearest pruning's group, which may be this one, or else the program's. */
  readonly pruning: Group;
  /** Why its former members ended, and the last events that they performed. */
  halted: Causes = NO_CAUSE;
  performed: Causes = NO_CAUSE;
  hasPublished = false;
  /** Of a pruning, the branches whose events need not precede its first value. With none, that value has no rival. */
  loose = 0;
  /** Its variable, or all if it has not just one. */
  futures: Future | readonly Future[] = NONE;

  constructor(
    readonly node?: PruneNode | OtherwiseNode,
    /** The key of the thread that takes over if it halts without a value, and where that thread begins. */
    readonly key = 0,
    readonly origin?: Origin,
    readonly clock?: VirtualClock<Thread>,
    readonly environment?: Environment,
    readonly frame?: Frame,
    parent?: Group,
  ) {
    super();
    this.pruning = node?.kind === "otherwise" ? parent!.pruning : this;
    parent?.add(this);
  }

  add(member: Member): void {
    member.group = this;
    member.count(1);
    member.previous = undefined;
    member.next = this.first;
    if (this.first) this.first.previous = member;
    this.first = member;
  }

  remove(member: Member): void {
    const { previous, next } = member;
    member.count(-1);
    if (previous) previous.next = next;
    else this.first = next;
    if (next) next.previous = previous;
    // A dead member that the collector has yet to find would keep all later ones alive.
    member.previous = member.next = undefined;
  }
}

/** The kinds of event. */
export type Action = "call" | "return" | "decide" | "bind" | "halt" | "publish" | "fail" | "tick";

export class Thread extends Member {
  /** A ready thread has an `action` to perform. A waiting one needs a variable, and a blocked one an answer. */
  state: "running" | "ready" | "waiting" | "blocked" | "asleep" | "ended" = "running";
  action: Action = "call";
  /** What the action concerns: the callee, the group or the clock; the arguments; the answer or the value. */
  subject: unknown;
  args: readonly Held[] = NONE;
  answer: Answer = null;
  /** The key of its next event. */
  step = 0;
  /** The last event that it performed within its pruning. */
  last = NO_CAUSE;
  /** How many variables it waits for. */
  awaited = 0;

  constructor(
    public node: Node,
    public environment: Environment | undefined,
    public frame: Frame,
    public key: number,
    /** The direct causes of its next event. */
    public causes: Causes,
    /** Where it last was in the user's file. */
    public origin: Origin,
    public clock: VirtualClock<Thread> | undefined,
  ) {
    super();
  }

  override count(change: number): void {
    for (let each = this.clock?.outer; each; each = each.outer) each.nested += change;
  }
}
