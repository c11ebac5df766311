import { eventsOf, NO_CAUSE, united, type Causes } from "./causes.js";
import { Environment, type CallNode, type Node, type Operand, type OtherwiseNode, type PruneNode } from "./core.js";
import { callable, memberOf } from "./members.js";
import { matches } from "./patterns.js";
import { Queue } from "./queue.js";
import { HALT, Resource, type Answer } from "./site.js";
import {
  Future,
  Group,
  Sequel,
  Thread,
  Unsettled,
  type Action,
  type Frame,
  type Held,
  type Lineage,
} from "./threads.js";
import { Closure, condensed, Failure, type Tuple, type Value } from "./values.js";
import { define, lookUp, use } from "./variables.js";

const NO_ARGS: readonly Held[] = [];
const WAITS = Symbol("waits");

/**
 * The rules of Orc that leave no choice and are no events. They carry each thread to its next event, and gather that
 * event's causes on the way: those of the variables that it uses, and of the halting that it waited for.
 */
export class Reduction {
  readonly root = new Group();
  /** A call halted for two reasons, of which its causes name only one. */
  hasEitherOr = false;
  private readonly running = new Queue<Thread>();

  constructor(
    private readonly lineage: Lineage,
    private readonly onReady: (thread: Thread) => void,
  ) {}

  start(thread: Thread, group: Group): void {
    group.add(thread);
    this.running.push(thread);
  }

  /** Reduces until every thread is ready for an event, or waits. */
  settle(): void {
    for (let thread; (thread = this.running.shift());) this.reduce(thread);
  }

  /** A new key that descends from the thread. */
  split(thread: Thread): number {
    const { key } = thread;
    thread.key = this.lineage.child(key, 0);
    return this.lineage.child(key, 1);
  }

  /** A new thread that begins where this one is. */
  fork(thread: Thread, node: Node, frame: Frame): Thread {
    return new Thread(node, thread.environment, frame, this.split(thread), thread.causes, thread.origin, thread.clock);
  }

  ready(thread: Thread, action: Action, subject: unknown, args: readonly Held[] = NO_ARGS): void {
    thread.state = "ready";
    thread.action = action;
    thread.subject = subject;
    thread.args = args;
    // An answer that had to be waited for leaves the later keys as they are without the wait.
    thread.step = action === "return" ? this.lineage.child(thread.step, 1) : thread.key;
    if (action !== "return") thread.key = this.lineage.child(thread.key, 0);
    this.onReady(thread);
  }

  /** Lets a thread that has performed an event go on with this node. */
  proceed(thread: Thread, node: Node): void {
    thread.node = node;
    thread.state = "running";
    this.reduce(thread);
  }

  /** Lets it go on with the answer to its call. */
  answer(thread: Thread, answer: Answer): void {
    thread.state = "running";
    if (answer === HALT) return this.end(thread);
    this.publish(thread, answer);
    this.reduce(thread);
  }

  /** Makes the thread ready to call with arguments that are values. */
  call(thread: Thread, target: Value, args: readonly Value[]): void {
    const callee = callable(target);
    if (callee instanceof Failure) this.ready(thread, "fail", callee);
    else this.ready(thread, "call", callee, args);
  }

  end(thread: Thread): void {
    thread.state = "ended";
    this.leave(thread, thread.causes, thread.last);
  }

  /** Gives a pruning's variables their values, or tells them that none will come. */
  bind({ node, futures }: Group, answer: Answer, causes: Causes): void {
    const { names } = node as PruneNode;
    if (futures instanceof Future) return this.settleFuture(futures, names[0], answer, causes);
    futures.forEach((future, index) =>
      this.settleFuture(future, names[index], answer === HALT ? HALT : (answer as Tuple).items[index], causes),
    );
  }

  /** Ends all threads in a group. Gives the last events that were performed in it. */
  kill(group: Group, onKilled: (thread: Thread) => void): number[] {
    let performed: Causes = NO_CAUSE;
    for (const groups = [group]; groups.length > 0;) {
      const each = groups.pop()!;
      performed = united(performed, each.performed);
      for (let member = each.first; member; member = member.next) {
        if (member instanceof Group) groups.push(member);
        if (!(member instanceof Thread)) continue;
        performed = united(performed, member.last);
        onKilled(member);
        member.count(-1);
        member.state = "ended";
      }
    }
    return eventsOf(performed);
  }

  /** Takes a member out of its group. A group that is left empty halts. */
  leave(leaver: Thread | Group, halted: Causes, performed: Causes): void {
    for (let member = leaver; ; member = member.group) {
      const { group } = member;
      group.remove(member);
      if (group === this.root) return;
      halted = group.halted = united(group.halted, halted);
      performed = group.performed = united(group.performed, performed);
      if (group.first) return;
      if (group.hasPublished) continue;
      const { node, environment, frame, key, origin, clock } = group;
      const heir = new Thread(node!.right, environment, frame!, key, halted, origin!, clock);
      group.group.performed = group.group === this.root ? NO_CAUSE : united(group.group.performed, performed);
      group.group.add(heir);
      group.group.remove(group);
      return this.ready(heir, "halt", group);
    }
  }

  private settleFuture(future: Future, name: string | undefined, answer: Answer, causes: Causes): void {
    const { waiting } = future;
    if (name !== undefined && answer instanceof Resource) answer.nameAfter(name, true);
    this.hasEitherOr ||= answer === HALT && future.isSecondReason;
    future.answer = answer;
    future.causes = causes;
    future.waiting = undefined;
    if (Array.isArray(waiting)) for (const thread of waiting) this.wake(thread, answer);
    else if (waiting) this.wake(waiting, answer);
  }

  /** A thread looks at its operands again once all have come, or one never will. */
  private wake(thread: Thread, answer: Answer): void {
    if (thread.state !== "waiting" || (--thread.awaited > 0 && answer !== HALT)) return;
    thread.state = "running";
    this.running.push(thread);
  }

  private reduce(thread: Thread): void {
    while (thread.state === "running") {
      const { node } = thread;
      switch (node.kind) {
        case "stop":
          return this.end(thread);
        case "publish":
        case "field": {
          thread.origin = node.origin ?? thread.origin;
          const values = this.force(thread, node.operands);
          if (values === WAITS) return;
          if (values === HALT) return this.end(thread);
          const value = node.kind === "field" ? memberOf(values[0], node.name) : condensed(values);
          if (value instanceof Failure) return this.ready(thread, "fail", value);
          this.publish(thread, value);
          break;
        }
        case "call":
          return this.prepare(thread, node);
        case "parallel":
          thread.group.pruning.loose = Infinity;
          for (let index = 1; index < node.branches.length; index++)
            this.start(this.fork(thread, node.branches[index], thread.frame), thread.group);
          thread.node = node.branches[0];
          break;
        case "sequence":
          thread.frame = new Sequel(node, thread.environment, thread.origin, thread.frame);
          thread.node = node.left;
          break;
        case "prune":
          this.prune(thread, node);
          break;
        case "otherwise":
          this.attempt(thread, node);
          break;
        case "if": {
          thread.origin = node.origin ?? thread.origin;
          const values = this.force(thread, node.operands);
          if (values === WAITS) return;
          if (values === HALT && !node.isGuard) return this.end(thread);
          thread.answer = values === HALT ? HALT : values[0];
          return this.ready(thread, "decide", node);
        }
        case "match": {
          const values = this.force(thread, node.operands);
          if (values === WAITS) return;
          const { environment } = thread;
          const fits = values !== HALT && node.shapes.every((shape, index) => matches(shape, values[index], thread));
          if (!fits) thread.environment = environment;
          thread.node = fits ? node.yes : node.no;
          break;
        }
        case "define":
          define(thread, node);
          break;
        case "forget":
          for (let count = node.count; count > 0; count--) thread.environment = thread.environment!.outer;
          thread.node = node.body;
      }
    }
  }

  private prune(thread: Thread, node: PruneNode): void {
    const right = this.fork(thread, node.right, thread.frame);
    right.origin = node.origin ?? right.origin;
    const group = this.groupFor(right, node, thread.group);
    const owner = thread.group.pruning;
    const futures = node.names.length === 1 ? new Future(owner) : node.names.map(() => new Future(owner));
    group.futures = futures;
    owner.loose += node.names.length || 1;
    right.frame = group;
    this.start(right, group);
    if (futures instanceof Future) thread.environment = new Environment(futures, thread.environment);
    else for (const held of futures) thread.environment = new Environment(held, thread.environment);
    thread.node = node.left;
  }

  private groupFor(thread: Thread, node: PruneNode | OtherwiseNode, parent: Group): Group {
    const { origin, clock, environment, frame } = thread;
    return new Group(node, this.split(thread), node.origin ?? origin, clock, environment, frame, parent);
  }

  private attempt(thread: Thread, node: OtherwiseNode): void {
    const group = this.groupFor(thread, node, thread.group);
    thread.group.remove(thread);
    group.add(thread);
    thread.frame = group;
    thread.node = node.left;
  }

  private publish(thread: Thread, value: Value): void {
    for (;;) {
      const { frame } = thread;
      if (!(frame instanceof Group)) {
        thread.environment = frame.environment;
        thread.frame = frame.outer;
        thread.origin = frame.origin;
        thread.node = frame.node.right;
        return matches(frame.node.shape, value, thread) ? undefined : this.end(thread);
      }
      if (frame.node?.kind === "otherwise") {
        frame.hasPublished = true;
        const { previous, next } = thread;
        frame.remove(thread);
        frame.group.add(thread);
        thread.frame = frame.frame!;
        if (!previous && !next) this.leave(frame, frame.halted, frame.performed);
        continue;
      }
      thread.answer = value;
      if (frame === this.root) return this.ready(thread, "publish", undefined);
      if (frame.loose > 0) return this.ready(thread, "bind", frame);
      thread.state = "ended";
      thread.count(-1);
      this.bind(frame, value, thread.causes);
      return this.leave(frame, thread.causes, thread.last === NO_CAUSE ? frame.performed : thread.last);
    }
  }

  private prepare(thread: Thread, node: CallNode): void {
    thread.origin = node.origin ?? thread.origin;
    const held = lookUp(thread.environment, node.target);
    let target: Value | Failure;
    if (held instanceof Unsettled) target = held.closure;
    else if (held instanceof Future) {
      const values = this.force(thread, [node.target]);
      if (values === WAITS) return;
      if (values === HALT) return this.end(thread);
      [target] = values;
    } else target = held;
    if (node.method !== undefined) target = memberOf(target, node.method);
    const callee = target instanceof Failure ? target : callable(target);
    if (callee instanceof Failure) return this.ready(thread, "fail", callee);
    const args =
      callee instanceof Closure
        ? node.operands.map((each) => lookUp(thread.environment, each))
        : this.force(thread, node.operands);
    if (args === HALT) this.end(thread);
    else if (args !== WAITS) this.ready(thread, "call", callee, args);
  }

  /** The operands' values. It halts as soon as one is known never to come. */
  private force(thread: Thread, operands: readonly Operand[]): Value[] | typeof HALT | typeof WAITS {
    const values = operands.map((operand) => lookUp(thread.environment, operand));
    let missing: Future[] | undefined;
    let stopped: Future | undefined;
    for (const held of values) {
      if (held instanceof Unsettled) {
        for (const future of held.needs) if (future.answer === undefined) (missing ??= []).push(future);
      } else if (held instanceof Future) {
        if (held.answer === undefined) (missing ??= []).push(held);
        if (held.answer !== HALT) continue;
        this.hasEitherOr ||= stopped !== undefined && stopped !== held;
        stopped = held;
      }
    }
    if (stopped) {
      thread.causes = united(thread.causes, stopped.causes);
      for (const future of missing ?? []) future.isSecondReason = true;
      return HALT;
    }
    if (missing) {
      thread.state = "waiting";
      thread.awaited = missing.length;
      // What it last did is over, and need not be kept while it waits.
      thread.args = NO_ARGS;
      for (const future of missing) future.addWaiter(thread);
      return WAITS;
    }
    for (let index = 0; index < values.length; index++) {
      const held = values[index];
      if (held instanceof Future) values[index] = use(thread, held) as Value;
      else if (held instanceof Unsettled) {
        for (const future of held.needs) use(thread, future);
        values[index] = held.closure;
      }
    }
    return values as Value[];
  }
}
