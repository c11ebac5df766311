import { OutOfBudget, withinBudget, type Budget } from "../../core/budget.js";
import { Heap } from "../../core/heap.js";
import type { History } from "../../core/history.js";
import { Random } from "../../core/random.js";
import { grouped } from "../../core/wording.js";
import { UNPLANNED, type Replay } from "../../explain/causality/other-order.js";
import { inSlices } from "../../explain/causality/slices.js";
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
const RANG_WHILE_BUSY = `A timer rang while the program was still busy, after ${grouped(EVENTS_AN_INSTANT)} events at one instant.`;
const OUTPUT_LIMITED = `The output is limited to ${grouped(MOST_LINES)} lines and ${grouped(MOST_CHARACTERS)} characters.`;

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
    const run = await this.execute(seed === undefined ? new Queue<Thread>() : randomAgenda(seed), budget);
    // The machine is out of reach by now, so its threads and values are freed before any replay.
    return { ...run, replay: (ranks) => this.replay(run.history, ranks, budget) };
  }

  explore(schedules: Schedules, budget: Budget): Promise<Explored> {
    return exploreSchedules(this.program, { lineage: this.lineage, seed: this.seed, budget }, schedules, budget);
  }

  private machine(mostEvents: number, onReady: (thread: Thread) => unknown, budget: Budget): Machine {
    const { program, lineage, seed } = this;
    return budget.interruptibly(() => new Machine(program, { lineage, seed, budget, mostEvents, onReady }));
  }

  private async execute(agenda: Agenda, budget: Budget): Promise<Omit<Played, "replay">> {
    const onReady = (thread: Thread): unknown => agenda.push(thread);
    const machine = this.machine(MOST_EVENTS, onReady, budget);
    const { output, events } = machine;
    const notes = new Set<string>();
    let [passedOn, busy] = [0, 0];
    const passOn = (): void => this.onLines?.(output.lines.slice(passedOn, (passedOn = output.lines.length)));
    const step = (): boolean => {
      const thread = agenda.shift();
      if (thread?.state === "ready") machine.perform(thread);
      else if (thread === undefined && !machine.passTime()) return false;
      busy = thread === undefined ? 0 : busy + 1;
      if (busy > 0 && busy % EVENTS_AN_INSTANT === 0 && machine.ringTimers()) notes.add(RANG_WHILE_BUSY);
      if (output.lines.length >= MOST_LINES || output.characters >= MOST_CHARACTERS)
        throw new OutOfBudget("bound", OUTPUT_LIMITED);
      return true;
    };
    const stopped = (await withinBudget(() => inSlices(budget, step, () => (passOn(), machine.event)))) ?? undefined;
    const lines = output.close();
    passOn();
    const steps = machine.event + 1;
    if (!stopped && machine.reduction.root.first)
      notes.add("At the end, some calls still waited for an answer that can never come.");
    if (stopped) events.length = Math.min(events.length, EVENTS_KEPT);
    const isPartial = events.length < steps || stopped !== undefined;
    return {
      history: { events },
      isPartial,
      lines,
      outcome: lines,
      steps,
      notes: [...output.errors, ...notes],
      stopped,
    };
  }

  private replay({ events }: History, ranks: Int32Array, budget: Budget): Replay<Ending> {
    const rankOf = new Int32Array(events.reduce((most, { step }) => Math.max(most, step + 1), 0)).fill(UNPLANNED);
    events.forEach(({ step }, event) => (rankOf[step] = ranks[event]));
    const agenda = new Heap<{ readonly rank: number; readonly thread: Thread }>((a, b) => a.rank - b.rank);
    let current = 0;
    const onReady = (thread: Thread): void => {
      const rank = rankOf[thread.step] ?? UNPLANNED;
      // A call that has to wait only in this run goes on as soon as it is answered.
      agenda.push({ rank: rank === UNPLANNED && thread.action === "return" ? current : rank, thread });
    };
    const machine = this.machine(0, onReady, budget);
    return {
      step(limit) {
        while (agenda.peek()?.thread.state === "ended") agenda.pop();
        if (agenda.peek() === undefined || agenda.peek()!.rank > limit) return undefined;
        const { rank, thread } = agenda.pop()!;
        current = rank;
        machine.perform(thread);
        return rank;
      },
      passTime: () => machine.passTime(),
      ending: () => ({ lines: machine.output.close(), outcome: machine.output.lines }),
    };
  }
}
