import { getHeapStatistics } from "node:v8";
import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { Heap } from "../../core/heap.js";
import { Random } from "../../core/random.js";
import { grouped } from "../../core/wording.js";
import { UNPLANNED, type Replay } from "../../explain/causality/other-order.js";
import type { Node } from "../../orc/core.js";
import { Machine } from "../../orc/machine.js";
import { Queue } from "../../orc/queue.js";
import { Lineage, type Thread } from "../../orc/threads.js";
import type { Ending } from "../result.js";
import { EVENTS_KEPT, type Explored, type Played, type Runnable, type Schedules } from "../runnable.js";
import { exploreSchedules } from "./schedules.js";

/** A longer run goes on untracked. */
const MOST_EVENTS = 2_000_000;
/** After so many events at one instant the next timer rings, so that a timeout can end a busy loop. */
const EVENTS_AN_INSTANT = 1_000_000;
const MOST_LINES = 5_000_000;
const MOST_CHARACTERS = 100_000_000;
/** The share of the JavaScript heap that a run may fill. */
const SHARE_OF_HEAP = 0.6;

interface Agenda {
  push(thread: Thread): unknown;
  shift(): Thread | undefined;
}

function randomAgenda(seed: number): Agenda {
  const random = new Random(seed);
  const threads: Thread[] = [];
  return {
    push: (thread) => threads.push(thread),
    shift() {
      if (threads.length === 0) return undefined;
      const index = random.below(threads.length);
      [threads[index], threads[threads.length - 1]] = [threads[threads.length - 1], threads[index]];
      return threads.pop();
    },
  };
}

export class OrcRunnable implements Runnable {
  private readonly lineage = new Lineage();
  private seed = 0;

  constructor(
    private readonly program: Node,
    /** Is given the lines of the first run as they come. */
    private readonly onLines?: (lines: readonly string[]) => void,
  ) {}

  async play(seed: number | undefined, budget: Budget): Promise<Played> {
    this.seed = seed ?? 0;
    const agenda = seed === undefined ? new Queue<Thread>() : randomAgenda(seed);
    const checkMemory = memoryGuard(budget);
    const machine = new Machine(this.program, {
      lineage: this.lineage,
      seed: this.seed,
      mostEvents: MOST_EVENTS,
      onReady: (thread) => agenda.push(thread),
    });
    const { output, events } = machine;
    const notes = new Set<string>();
    let passedOn = 0;
    const passOn = (): void => this.onLines?.(output.lines.slice(passedOn, (passedOn = output.lines.length)));
    const stopped = await withinBudget(async () => {
      for (let busy = 0; ;) {
        const thread = agenda.shift();
        if (thread?.state === "ready") machine.perform(thread);
        else if (thread === undefined && !machine.passTime()) return undefined;
        busy = thread === undefined ? 0 : busy + 1;
        if (busy > 0 && busy % EVENTS_AN_INSTANT === 0 && machine.ringTimers())
          notes.add(
            `A timer rang while the program was still busy, after ${grouped(EVENTS_AN_INSTANT)} events at one instant.`,
          );
        if (output.lines.length >= MOST_LINES || output.characters >= MOST_CHARACTERS)
          throw new OutOfBudget(
            "bound",
            `The output is limited to ${grouped(MOST_LINES)} lines and ${grouped(MOST_CHARACTERS)} characters.`,
          );
        if (!budget.check()) continue;
        passOn();
        checkMemory();
        await budget.breathe(machine.event);
      }
    });
    const lines = output.close();
    passOn();
    const steps = machine.event + 1;
    if (!stopped && machine.reduction.root.first)
      notes.add("At the end, some calls still waited for an answer that can never come.");
    if (stopped) events.length = Math.min(steps, EVENTS_KEPT);
    const replay = (ranks: Int32Array): Replay<Ending> => this.replay(events, ranks, checkMemory);
    return {
      history: { events },
      isPartial: events.length < steps,
      lines,
      outcome: lines,
      steps,
      notes: [...output.errors, ...notes],
      stopped,
      replay,
    };
  }

  explore(schedules: Schedules, budget: Budget): Promise<Explored> {
    return exploreSchedules(
      this.program,
      { lineage: this.lineage, seed: this.seed },
      schedules,
      budget,
      memoryGuard(budget),
    );
  }

  private replay(events: Machine["events"], ranks: Int32Array, checkMemory: () => void): Replay<Ending> {
    const rankOf = new Int32Array(events.reduce((most, { step }) => Math.max(most, step + 1), 0)).fill(UNPLANNED);
    events.forEach(({ step }, event) => (rankOf[step] = ranks[event]));
    const agenda = new Heap<{ readonly rank: number; readonly thread: Thread }>((a, b) => a.rank - b.rank);
    let current = 0;
    const onReady = (thread: Thread): void => {
      const rank = rankOf[thread.step] ?? UNPLANNED;
      // A call that has to wait only in this run goes on as soon as it is answered.
      agenda.push({ rank: rank === UNPLANNED && thread.action === "return" ? current : rank, thread });
    };
    const machine = new Machine(this.program, { lineage: this.lineage, seed: this.seed, mostEvents: 0, onReady });
    return {
      step(limit) {
        while (agenda.peek()?.thread.state === "ended") agenda.pop();
        if (agenda.peek() === undefined || agenda.peek()!.rank > limit) return undefined;
        const { rank, thread } = agenda.pop()!;
        current = rank;
        machine.perform(thread);
        if (machine.event % 65_536 === 65_535) checkMemory();
        return rank;
      },
      passTime: () => machine.passTime(),
      ending: () => ({ lines: machine.output.close(), outcome: machine.output.lines }),
    };
  }
}

/** Gives a function that throws `OutOfBudget` once the heap has grown too much. Values have no size of their own to count. */
function memoryGuard(budget: Budget): () => void {
  const before = getHeapStatistics().used_heap_size;
  return () => {
    const { used_heap_size: used, heap_size_limit: limit } = getHeapStatistics();
    budget.afford(used - before);
    if (used > SHARE_OF_HEAP * limit)
      throw new OutOfBudget("memory", "The program has filled the memory that Node gives it.");
  };
}
