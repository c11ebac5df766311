import { cached, indicesWhere, unique } from "../../core/arrays.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { listed } from "../../core/wording.js";
import type { Arrow, SequenceChart } from "../../formats/sequence-chart/read.js";
import type { Composition } from "../composition.js";
import { Vocabulary } from "./atoms.js";
import { LtlWriter } from "./ltl.js";
import type { Atoms, Monitor } from "./monitor.js";
import { watchedFor, type Question } from "./questions.js";

/** In every run, in some run, or in none. */
export type ChartMode = "must" | "may" | "never";

/** The end of an arrow. It can be matched once the listed ends of its scenario have been. */
interface End {
  readonly atom: number;
  readonly after: readonly number[];
}

export function chartQuestion(composition: Composition, name: string, chart: SequenceChart, mode: ChartMode): Question {
  const writer = new LtlWriter(new Vocabulary(composition));
  const scenarios = chart.scenarios.map((arrows) => {
    const ends: End[] = [];
    const lastOn = new Map<number, number>();
    for (const arrow of arrows) {
      const meant = messagesOf(composition, arrow);
      for (const duty of ["sends", "receives"] as const) {
        const party = composition.messages[meant[0]][duty === "sends" ? "from" : "to"];
        const transitions = indicesWhere(composition.duties, (each) => meant.includes(each[duty] ?? -1));
        const { atom } = writer.atom({ kind: "event", transitions }) as { atom: number };
        const after = [lastOn.get(party), duty === "receives" ? ends.length - 1 : undefined];
        lastOn.set(party, ends.push({ atom, after: after.filter((end) => end !== undefined) }) - 1);
      }
    }
    return ends;
  });
  const [absent, present] = [false, true].map((occurs) =>
    watchedFor(occurs, writer, () => new ChartMonitor(scenarios), true),
  );
  const occursIf = (value: boolean): boolean => value !== (mode === "never");
  return {
    name,
    kind: mode === "may" ? "possible" : "assert",
    conditions: [],
    durations: [],
    describe: (value) => `The chart "${name}" ${occursIf(value) ? "occurs" : "does not occur"} in this run`,
    quarry: (wanted) => (occursIf(wanted) ? present : absent),
  };
}

function messagesOf({ parties, messages }: Composition, { from, to, label, line }: Arrow): number[] {
  const names = parties.map(({ name }) => name);
  const [sender, receiver] = [from, to].map((known) => {
    const party = known.map((name) => names.indexOf(name)).find((index) => index >= 0);
    if (party !== undefined) return party;
    throw new InputError(`There is no process "${known[0]}".${didYouMean(known[0], names)}`, { line });
  });
  const between = indicesWhere(messages, (each) => each.from === sender && each.to === receiver);
  const bare = label.replace(/\s*\(.*\)$/, "");
  const meant = between.filter((each) => [label, bare].includes(messages[each].name));
  if (meant.length > 0) return meant;
  const known = unique(between.map((each) => messages[each].name));
  const hint = didYouMean(bare, known) || (known.length > 0 ? ` It sends ${listed(known)}.` : "");
  throw new InputError(`${names[sender]} has no message "${bare}" for ${names[receiver]}.${hint}`, { line });
}

/** Matches each end with the first event that fits, which leaves the most room for the others. */
class ChartMonitor implements Monitor {
  readonly start: number;
  /** Per state and scenario, a 1 for each end that is matched. */
  private readonly states: string[][] = [];
  private readonly numbers = new Map<string, number>();

  constructor(private readonly scenarios: readonly (readonly End[])[]) {
    this.start = this.numbered(scenarios.map((ends) => "0".repeat(ends.length)));
  }

  accepts(state: number, holds: Atoms): boolean {
    return this.settled(this.next(state, holds)) === true;
  }

  settled(state: number): true | undefined {
    return this.states[state].some((matched) => !matched.includes("0")) || undefined;
  }

  next(state: number, holds: Atoms): number {
    const advanced = this.states[state].map((matched, scenario) => {
      const end = this.scenarios[scenario].findIndex(
        ({ atom, after }, at) =>
          matched[at] === "0" && holds(atom) && after.every((earlier) => matched[earlier] === "1"),
      );
      return end < 0 ? matched : `${matched.slice(0, end)}1${matched.slice(end + 1)}`;
    });
    return this.numbered(advanced);
  }

  private numbered(state: string[]): number {
    return cached(this.numbers, state.join(), () => this.states.push(state) - 1);
  }
}
