import { NO_CAUSE, united, type Causes } from "../causes.js";
import { Queue } from "../queue.js";
import {
  asInteger,
  HALT,
  methodOf,
  Resource,
  sitesOf,
  type Call,
  type Methods,
  type Response,
  type Resume,
} from "../site.js";
import { hostFailure, listOf, SIGNAL, type Value } from "../values.js";

// Waiting calls are served in the order of their arrival. As in Orc, one that was pruned meanwhile keeps its turn.

function asCount(value: Value, site: string): number {
  if (asInteger(value) < 0) throw hostFailure("IllegalArgumentException", `${site} requires a non-negative argument`);
  return value as number;
}

/** Permits, or the free slots of a channel, each with the event that gave it back. */
class Permits {
  private readonly returned = new Queue<number>();

  constructor(private fresh: number) {}

  get count(): number {
    return this.fresh + this.returned.length;
  }

  take(call: Call): boolean {
    if (this.count === 0) return false;
    if (this.fresh > 0) this.fresh--;
    else call.needs(this.returned.shift()!);
    return true;
  }

  give(call: Call): void {
    if (this.fresh < Infinity) this.returned.push(call.event);
  }
}

class Semaphore extends Resource {
  private readonly waiting = new Queue<Resume>();
  private readonly snoopers: Resume[] = [];

  constructor(
    private readonly permits: Permits,
    line: number | undefined,
  ) {
    super("Semaphore", line);
  }

  member(name: string): Value | undefined {
    return methodOf(SEMAPHORE, name, this);
  }

  acquire(call: Call, waits: boolean): Response {
    if (this.permits.take(call)) return SIGNAL;
    if (!waits) return (call.needs(this.lastChange), HALT);
    for (const resume of this.snoopers.splice(0)) resume(SIGNAL);
    return call.wait(this.waiting);
  }

  release(call: Call): Response {
    if (this.waiting.length > 0) this.waiting.shift()!(SIGNAL);
    else this.permits.give(call);
    return SIGNAL;
  }

  snoop(call: Call, waits: boolean): Response {
    if (this.waiting.length > 0) return (call.needs(this.lastChange), SIGNAL);
    return waits ? call.wait(this.snoopers) : HALT;
  }
}

const SEMAPHORE: Methods<Semaphore> = {
  acquire: { arity: 0, effect: "changes", run: (_, call, self) => self.acquire(call, true) },
  acquireD: { arity: 0, effect: "changes", run: (_, call, self) => self.acquire(call, false) },
  release: { arity: 0, effect: "changes", run: (_, call, self) => self.release(call) },
  snoop: { arity: 0, effect: "reads", run: (_, call, self) => self.snoop(call, true) },
  snoopD: { arity: 0, effect: "reads", run: (_, call, self) => self.snoop(call, false) },
};

interface Item {
  readonly value: Value;
  readonly put: number;
  /** Of a `put` that still waits for a slot. */
  resume?: Resume;
}

class Channel extends Resource {
  readonly slots: Permits;
  /** The event that closed it. */
  closing = NO_CAUSE;
  private readonly items = new Queue<Item>();
  /** Those of the items that have no slot yet. */
  private readonly overflow = new Queue<Item>();
  private readonly getters = new Queue<Resume>();
  private readonly closers: Resume[] = [];
  private gets: Causes = NO_CAUSE;

  constructor(
    readonly bound: number,
    line: number | undefined,
  ) {
    super("Channel", line);
    this.slots = new Permits(bound);
  }

  member(name: string): Value | undefined {
    return methodOf(this.bound < Infinity ? BOUNDED_CHANNEL : CHANNEL, name, this);
  }

  put(call: Call, value: Value, waits: boolean): Response {
    if (this.closing !== NO_CAUSE) return (call.needs(this.closing), HALT);
    if (this.getters.length > 0) return (this.getters.shift()!(value), SIGNAL);
    const item: Item = { value, put: call.event };
    if (this.slots.take(call)) return (this.items.push(item), SIGNAL);
    if (!waits) return (call.needs(this.lastChange), HALT);
    this.items.push(item);
    this.overflow.push(item);
    return call.wait({ push: (resume) => (item.resume = resume) });
  }

  get(call: Call, waits: boolean): Response {
    if (this.items.length > 0) return this.take(call);
    call.needs(this.closing);
    return waits && this.closing === NO_CAUSE ? call.wait(this.getters) : HALT;
  }

  getAll(call: Call): Response {
    return listOf(Array.from({ length: this.items.length }, () => this.take(call)));
  }

  close(call: Call, waits: boolean): Response {
    if (this.closing === NO_CAUSE) this.closing = call.event;
    for (const resume of this.getters.drain()) resume(HALT);
    if (waits && this.items.length > 0) return call.wait(this.closers);
    if (waits) call.needs(this.gets);
    return SIGNAL;
  }

  private take(call: Call): Value {
    const { value, put } = this.items.shift()!;
    call.needs(put);
    if (this.overflow.length > 0) this.overflow.shift()!.resume!(SIGNAL);
    else this.slots.give(call);
    if (this.items.length === 0) for (const resume of this.closers.splice(0)) resume(SIGNAL, this.gets);
    this.gets = united(this.gets, call.event);
    return value;
  }
}

const CHANNEL: Methods<Channel> = {
  put: { arity: 1, effect: "changes", run: ([value], call, self) => self.put(call, value, true) },
  get: { arity: 0, effect: "changes", run: (_, call, self) => self.get(call, true) },
  getD: { arity: 0, effect: "changes", run: (_, call, self) => self.get(call, false) },
  getAll: { arity: 0, effect: "changes", run: (_, call, self) => self.getAll(call) },
  close: { arity: 0, effect: "changes", run: (_, call, self) => self.close(call, true) },
  closeD: { arity: 0, effect: "changes", run: (_, call, self) => self.close(call, false) },
  isClosed: {
    arity: 0,
    effect: "reads",
    run: (_, call, self) => (call.needs(self.closing), self.closing !== NO_CAUSE),
  },
};

const BOUNDED_CHANNEL: Methods<Channel> = {
  ...CHANNEL,
  putD: { arity: 1, effect: "changes", run: ([value], call, self) => self.put(call, value, false) },
  getOpen: { arity: 0, effect: "reads", run: (_, call, self) => (call.needs(self.lastChange), self.slots.count) },
  getBound: { arity: 0, run: (_, __, self) => self.bound },
};

class Counter extends Resource {
  private readonly waiting: Resume[] = [];
  /** The events that the count stems from. */
  private changes: Causes = NO_CAUSE;

  constructor(
    private count: number,
    line: number | undefined,
  ) {
    super("Counter", line);
  }

  member(name: string): Value | undefined {
    return methodOf(COUNTER, name, this);
  }

  add(call: Call, amount: number): Response {
    if (this.count + amount < 0) return (this.value(call), HALT);
    this.count += amount;
    if (this.count === 0) for (const resume of this.waiting.splice(0)) resume(SIGNAL, this.changes);
    this.changes = united(this.changes, call.event);
    return SIGNAL;
  }

  /** The event stands for the changes from now on, so that polling does not pile up causes. */
  value(call: Call): number {
    call.needs(this.changes);
    if (typeof this.changes !== "number") this.changes = call.event;
    return this.count;
  }

  onZero(call: Call): Response {
    return this.count > 0 ? call.wait(this.waiting) : (this.value(call), SIGNAL);
  }
}

const COUNTER: Methods<Counter> = {
  inc: { arity: 0, effect: "changes", run: (_, call, self) => self.add(call, 1) },
  dec: { arity: 0, effect: "changes", run: (_, call, self) => self.add(call, -1) },
  value: { arity: 0, effect: "reads", run: (_, call, self) => self.value(call) },
  onZero: { arity: 0, effect: "reads", run: (_, call, self) => self.onZero(call) },
};

export const SYNCHRONISATION_SITES = sitesOf({
  Semaphore: { arity: 1, run: ([count], call) => new Semaphore(new Permits(asCount(count, "Semaphore")), call.line) },
  Channel: { arity: 0, run: (_, call) => new Channel(Infinity, call.line) },
  BoundedChannel: { arity: 1, run: ([bound], call) => new Channel(asCount(bound, "BoundedChannel"), call.line) },
  Counter: { arity: [0, 1], run: ([count = 0], call) => new Counter(asCount(count, "Counter"), call.line) },
});
