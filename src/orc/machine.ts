import type { Budget } from "../core/budget.js";
import { Random } from "../core/random.js";
import { listed } from "../core/wording.js";
import { eventsOf, NO_CAUSE, united, type Causes } from "./causes.js";
import { dueClocks, Sleepers, VirtualClock } from "./clocks.js";
import { Environment, STOP, type IfNode, type Node, type PruneNode } from "./core.js";
import { EventLog, type OrcEvent } from "./event.js";
import { Output } from "./output.js";
import { Reduction } from "./reduction.js";
import { show } from "./show.js";
import {
  Forward,
  HALT,
  LATER,
  mismatch,
  Resource,
  type Answer,
  type Call,
  type Response,
  type Resume,
  type Site,
} from "./site.js";
import { Thread, type Group, type Lineage } from "./threads.js";
import { Closure, Failure, type Value } from "./values.js";

/** The places that an event names of those where it ended threads. */
const MOST_CUT_OFF = 3;

export interface MachineOptions {
  readonly lineage: Lineage;
  readonly budget?: Budget;
  /** For the sites that draw random numbers. */
  readonly seed: number;
  /** Later events are performed, but not kept. */
  readonly mostEvents: number;
  /** Is told of each thread that becomes ready. A pruning may end the thread before it is performed. */
  onReady(thread: Thread): void;
  /** Is told of each thread that a pruning is about to end. */
  onKilled?(thread: Thread): void;
}

/** Orc's instrumented semantics. Its user picks the next event from the ready threads, and lets time pass. */
export class Machine implements Call {
  private readonly log = new EventLog();
  readonly events = this.log.events;
  readonly output = new Output();
  readonly reduction: Reduction;
  /** The number of the latest event. */
  event = -1;
  now = 0;
  private readonly timers = new Sleepers<number, Thread>((a, b) => a - b);
  private readonly clocks = new Set<VirtualClock<Thread>>();
  /** Of the event under way. */
  private thread!: Thread;
  private record: OrcEvent | undefined;
  private needed: Causes = NO_CAUSE;
  private draws: Random | undefined;

  constructor(
    program: Node,
    private readonly options: MachineOptions,
  ) {
    const reduction = (this.reduction = new Reduction(options.lineage, options.onReady));
    const origin = { id: "1:1", line: 1, column: 1 };
    reduction.start(new Thread(program, undefined, reduction.root, 0, NO_CAUSE, origin, undefined), reduction.root);
    reduction.settle();
  }

  /** Performs the event that the thread is ready for. */
  perform(thread: Thread): void {
    this.thread = thread;
    this.event++;
    this.draws = undefined;
    this.needed = NO_CAUSE;
    this.record = this.event < this.options.mostEvents ? this.recordOf(thread) : undefined;
    const { causes } = thread;
    thread.causes = thread.last = this.record ? this.event : NO_CAUSE;
    if (this.record)
      for (let each = thread.clock; each; each = each.outer) each.events = united(each.events, this.event);
    try {
      this.act(thread, causes);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      this.say(this.output.fail(error, thread.origin));
      if (this.record) this.record.result = HALT;
      this.reduction.end(thread);
    }
    this.reduction.settle();
  }

  /** Moves the program's own clocks, or else real time to the next timer. False if nothing waits for either. */
  passTime(): boolean {
    const due = dueClocks(this.clocks);
    for (const clock of due) {
      const { root } = this.reduction;
      const thread = new Thread(STOP, undefined, root, clock.key, NO_CAUSE, this.thread.origin, clock.outer);
      root.add(thread);
      this.clocks.delete(clock);
      this.reduction.ready(thread, "tick", clock);
      clock.key = thread.key;
    }
    return due.length > 0 || this.ringTimers();
  }

  ringTimers(): boolean {
    const time = this.timers.earliest;
    if (time === undefined) return false;
    this.now = time;
    for (const thread of this.timers.wake()) {
      this.reduction.ready(thread, "return", thread.subject, thread.args);
    }
    return true;
  }

  get line(): number | undefined {
    return this.thread.origin.line;
  }

  needs(events: Causes): void {
    this.needed = united(this.needed, events);
  }

  accesses(writes: boolean, isHandover: boolean): void {
    if (this.record) this.log.markAccess(writes, isHandover);
  }

  wait(waiting: { push(resume: Resume): unknown }): typeof LATER {
    const { thread } = this;
    thread.state = "blocked";
    waiting.push((answer, causes = NO_CAUSE) => this.resume(thread, answer, causes));
    return LATER;
  }

  answerAfter(milliseconds: number, answer: Answer): typeof LATER {
    const { thread } = this;
    if (!Number.isFinite(milliseconds)) throw mismatch("a finite time", milliseconds);
    thread.state = "asleep";
    thread.answer = answer;
    this.timers.add(this.now + Math.max(0, milliseconds), thread);
    return LATER;
  }

  print(text: string): void {
    this.say(this.output.print(text));
  }

  afford(bytes: number): void {
    this.options.budget?.afford(bytes);
  }

  random(): number {
    if (!this.draws) {
      this.draws = new Random(Math.imul(this.options.seed, 0x85ebca6b) ^ Math.imul(this.thread.step, 0xc2b2ae35));
      this.draws.below(1);
    }
    return (this.draws.below(2 ** 26) * 2 ** 26 + this.draws.below(2 ** 26)) / 2 ** 52;
  }

  detach(target: Value): void {
    const { reduction } = this;
    const thread = reduction.fork(this.thread, STOP, reduction.root);
    reduction.root.add(thread);
    reduction.call(thread, target, []);
  }

  startClock(order: (a: Value, b: Value) => number): void {
    const { thread } = this;
    thread.count(-1);
    thread.clock = new VirtualClock(order, thread.clock, this.reduction.split(thread));
    thread.count(1);
  }

  awaitTime(time: Value): Response {
    const { thread } = this;
    const { clock } = thread;
    if (!clock) return HALT;
    const order = clock.sleepers.order(time, clock.time ?? time);
    if (clock.time !== undefined && order <= 0) return order === 0 ? false : HALT;
    thread.state = "blocked";
    clock.sleepers.add(time, thread);
    this.clocks.add(clock);
    return LATER;
  }

  virtualTime(): Answer {
    return this.thread.clock?.time ?? HALT;
  }

  private say(text: string): void {
    if (this.record) this.record.details = { says: text };
  }

  private resume(thread: Thread, answer: Answer, causes: Causes): void {
    if (thread.state === "ended") return;
    thread.answer = answer;
    thread.causes = united(united(thread.causes, this.event), causes);
    this.reduction.ready(thread, "return", thread.subject, thread.args);
  }

  private recordOf(thread: Thread): OrcEvent {
    const { action, origin, step, args, causes } = thread;
    const [subject, isOwn] = describe(thread);
    const event = this.log.add(action, origin, isOwn, this.now, step, subject, args);
    for (const cause of eventsOf(causes)) this.log.addCause(cause);
    if (action !== "call") event.result = thread.answer;
    return event;
  }

  private act(thread: Thread, causes: Causes): void {
    const { reduction } = this;
    const { subject, answer } = thread;
    switch (thread.action) {
      case "call":
        return subject instanceof Closure ? this.enter(thread, subject) : this.invoke(thread, subject as Site);
      case "return":
        return reduction.answer(thread, answer);
      case "decide":
        if (answer !== HALT && typeof answer !== "boolean") throw mismatch("true or false", answer);
        return reduction.proceed(thread, answer === true ? (subject as IfNode).yes : (subject as IfNode).no);
      case "bind":
        return this.bind(thread, subject as Group, causes);
      case "halt":
        if ((subject as Group).node!.kind === "otherwise") return reduction.proceed(thread, thread.node);
        reduction.bind(subject as Group, HALT, this.event);
        return reduction.end(thread);
      case "publish":
        this.print(`${show(answer as Value)}\n`);
        return reduction.end(thread);
      case "tick":
        return this.tick(thread, subject as VirtualClock<Thread>);
      case "fail":
        throw subject as Failure;
    }
  }

  private enter(thread: Thread, { definition, environment }: Closure): void {
    checkArity(definition.arity, definition.arity, thread.args.length);
    thread.environment = environment;
    for (const held of thread.args) thread.environment = new Environment(held, thread.environment);
    this.reduction.proceed(thread, definition.body);
  }

  private invoke(thread: Thread, { behaviour, self }: Site): void {
    const { arity, effect } = behaviour;
    const args = thread.args as readonly Value[];
    if (typeof arity === "number") checkArity(arity, arity, args.length);
    else checkArity(arity[0], arity[1], args.length);
    const response = behaviour.run(args, this, self as never);
    if (this.record && effect && self instanceof Resource) this.follow(self, effect === "changes", this.record.causes);
    if (response instanceof Forward) return this.reduction.call(thread, response.target, response.args);
    if (this.record) this.record.result = response;
    if (response !== LATER) this.reduction.answer(thread, response);
  }

  /** Notes what a resource has passed on, and the order in which it was used. Readers need none among themselves. */
  private follow(resource: Resource, changes: boolean, causes: readonly number[]): void {
    const known = new Set(causes).add(NO_CAUSE);
    for (const event of eventsOf(this.needed)) {
      if (!known.has(event)) this.log.addSource(event);
      known.add(event);
    }
    if (!known.has(resource.lastChange)) this.log.addFollowed(resource.lastChange);
    for (const reader of (changes && resource.readers) || []) if (!known.has(reader)) this.log.addFollowed(reader);
    if (changes) [resource.lastChange, resource.readers] = [this.event, undefined];
    else if (resource.readers) resource.readers.push(this.event);
    else resource.readers = [this.event];
  }

  /** The first value of a pruning ends its group, so whatever was done there can only have come before. */
  private bind(thread: Thread, group: Group, causes: Causes): void {
    const { reduction, record } = this;
    const cutOff = new Map<number | undefined, Thread["origin"]>();
    thread.last = NO_CAUSE;
    const performed = reduction.kill(group, (killed) => {
      if (killed === thread) return;
      this.options.onKilled?.(killed);
      if (cutOff.size < MOST_CUT_OFF) cutOff.set(killed.origin.line, killed.origin);
    });
    if (record) {
      const needed = new Set(eventsOf(causes));
      const weakCauses = performed.filter((event) => !needed.has(event)).slice();
      record.details = { weakCauses, cutOff: cutOff.size > 0 ? [...cutOff.values()] : undefined, slot: group.key };
    }
    reduction.bind(group, thread.answer, this.event);
    reduction.leave(group, this.event, this.event);
  }

  /** Of the threads that wait for the new time, one is told that it has moved the clock. */
  private tick(thread: Thread, clock: VirtualClock<Thread>): void {
    if (this.record) this.record.details = { weakCauses: eventsOf(clock.events) };
    clock.events = this.event;
    if (clock.sleepers.earliest !== undefined) {
      clock.time = clock.sleepers.earliest;
      clock.sleepers.wake().forEach((sleeper, index) => this.resume(sleeper, index === 0, NO_CAUSE));
      this.clocks.add(clock);
    }
    if (this.record) this.record.result = clock.time;
    this.reduction.end(thread);
  }
}

function checkArity(least: number, most: number, given: number): void {
  if (given < least || given > most)
    throw new Failure(
      "ArityMismatchException",
      `Arity mismatch, expected ${given < least ? least : most} arguments, got ${given} arguments.`,
    );
}

/** What the thread's next event concerns, and whether it stands in the user's own code. */
function describe({ action, subject, node }: Thread): [Value, boolean] {
  if (action === "call" || action === "return")
    return [subject as Value, "origin" in node && node.origin !== undefined];
  if (action === "decide")
    return [(subject as IfNode).isGuard ? "guard" : "if", (subject as IfNode).origin !== undefined];
  if (action === "fail") return [`error: ${(subject as Failure).message}`, true];
  if (action === "publish" || action === "tick") return ["the virtual clock moves to", true];
  const own = (subject as Group).node!;
  if (own.kind === "otherwise") return ['the left of ";" halts', own.origin !== undefined];
  const name = nameOf(own);
  return [
    action === "bind" ? name : `${name} gets no value`,
    own.origin !== undefined && (own.names[0] !== undefined || (subject as Group).loose === Infinity),
  ];
}

function nameOf({ names }: PruneNode): string {
  return names.length > 1 && names[0] !== undefined
    ? `(${listed(names as string[])})`
    : (names[0] ?? "the first value");
}
