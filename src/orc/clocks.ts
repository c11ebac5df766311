import { Heap } from "../core/heap.js";
import { NO_CAUSE, type Causes } from "./causes.js";
import type { Value } from "./values.js";

interface Sleeper {
  readonly state: string;
}

/** Threads that wait for a time. Those that were pruned are dropped when their turn comes. */
export class Sleepers<Time, Thread extends Sleeper> {
  private readonly heap: Heap<{ readonly time: Time; readonly thread: Thread }>;

  constructor(readonly order: (a: Time, b: Time) => number) {
    this.heap = new Heap((a, b) => order(a.time, b.time));
  }

  add(time: Time, thread: Thread): void {
    this.heap.push({ time, thread });
  }

  get earliest(): Time | undefined {
    while (this.heap.peek()?.thread.state === "ended") this.heap.pop();
    return this.heap.peek()?.time;
  }

  /** Takes out all that wait for the earliest time. */
  wake(): Thread[] {
    const [time, threads] = [this.earliest!, [] as Thread[]];
    while (this.earliest !== undefined && this.order(this.earliest, time) === 0) threads.push(this.heap.pop()!.thread);
    return threads;
  }
}

/** A clock that a program has made with `Vclock`. It moves when nothing in its scope can do anything else. */
export class VirtualClock<Thread extends Sleeper> {
  time: Value | undefined;
  readonly sleepers: Sleepers<Value, Thread>;
  /** The threads that run on clocks within it. */
  nested = 0;
  /** The events in its scope since it last moved. */
  events: Causes = NO_CAUSE;

  constructor(
    order: (a: Value, b: Value) => number,
    readonly outer: VirtualClock<Thread> | undefined,
    /** Its key in the `Lineage`, which names it alike in every schedule. */
    public key: number,
  ) {
    this.sleepers = new Sleepers(order);
  }
}

/** Those of the clocks that can move now. A clock waits for those within it to end. Idle ones are taken out of the set. */
export function dueClocks<Thread extends Sleeper>(clocks: Set<VirtualClock<Thread>>): VirtualClock<Thread>[] {
  for (const clock of clocks) if (clock.sleepers.earliest === undefined) clocks.delete(clock);
  return [...clocks].filter((clock) => clock.nested === 0);
}
