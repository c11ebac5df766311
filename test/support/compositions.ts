import type { Random } from "../../src/core/random.js";
import { compose, type ComposeOptions, type ComposeResult } from "../../src/index.js";
import { isBadInput } from "../../src/tasks/task.js";

export async function composed(text: string, options: ComposeOptions = {}, name = "test.proc"): Promise<ComposeResult> {
  const result = await compose({ name, content: text }, options);
  if (isBadInput(result)) throw new Error(`${result.error.message}\n${text}`);
  return result;
}

/** A move of an automaton. One with `least` and `most` takes that many days. */
export interface Move {
  to: number;
  sends?: string;
  receives?: string;
  partner?: number;
  mark?: string;
  least?: number;
  most?: number;
}

/** Per party and state, its moves. State 0 is the end. */
export interface Automata {
  moves: Move[][][];
  starts: number[];
}

/** Processes that mostly fit each other, as text and as automata. */
export function randomComposition(
  random: Random,
  { timed = false, loops = false, parallel = false } = {},
): Automata & { text: string } {
  const count = 2 + random.below(2);
  const scripts: Move[][] = Array.from({ length: count }, () => []);
  for (let left = 1 + random.below(4); left > 0; left--) {
    const from = random.below(count);
    const to = (from + 1 + random.below(count - 1)) % count;
    const name = "abc"[random.below(3)];
    scripts[from].push({ to: 0, sends: name, partner: to });
    scripts[to].splice(scripts[to].length - Number(random.below(4) === 0), 0, { to: 0, receives: name, partner: from });
  }
  for (const mark of ["p", "q"]) {
    const script = scripts[random.below(count)];
    script.splice(mark === "p" ? 0 : random.below(script.length + 1), 0, { to: 0, mark });
  }
  const span = (): { least: number; most: number } => {
    const least = random.below(3);
    return { least, most: least + random.below(3) };
  };
  const automata: Automata = { moves: [], starts: [] };
  const texts = scripts.map((script, party) => {
    const moves: Move[][] = [[]];
    const state = (...own: Move[]): number => moves.push(own) - 1;
    const words = ({ sends, receives, partner, mark }: Move): string =>
      mark ? `mark ${mark}` : sends ? `send ${sends} to P${partner}` : `receive ${receives} from P${partner}`;
    let [next, text] = [0, ""];
    for (const move of script.toReversed()) {
      const shape = random.below(9);
      const plain = { ...move, to: next };
      if (shape === 0) {
        next = state({ to: state(plain) }, { to: next });
        text = `choose { ${words(move)} } or {}\n${text}`;
      } else if (shape < 5 && move.receives && timed) {
        const days = random.below(4);
        next = state(plain, { to: next, least: days, most: days });
        text = `pick { on ${words(move).slice(8)} {} after ${days} days {} }\n${text}`;
      } else if (shape === 1 && move.receives) {
        const other = { ...plain, receives: "abc"[random.below(3)], partner: (party + 1) % count };
        next = state(plain, other);
        text = `pick { on ${words(move).slice(8)} {} on ${words(other).slice(8)} {} }\n${text}`;
      } else if (shape >= 7 && loops) {
        const head = state();
        const { least, most } = span();
        const again = timed ? state({ to: head, least, most }) : head;
        const ends = random.below(4) > 0;
        moves[head].push({ to: state({ ...move, to: again }) }, ...(ends ? [{ to: next }] : []));
        const body = `${words(move)}\n${timed ? `work ${least}..${most} days` : ""}`;
        text = `${ends ? `more = true\nwhile more { choose { ${body} } or { more = false } }` : `while true { ${body} }`}\n${text}`;
        next = head;
      } else if (shape === 6 && parallel) {
        text = `parallel { ${words(move)} } and { ${text} }`;
      } else {
        next = state(plain);
        text = `${words(move)}\n${text}`;
      }
      if (!timed || random.below(2) === 0) continue;
      const { least, most } = span();
      next = state({ to: next, least, most });
      text = `work ${least}..${most} days\n${text}`;
    }
    automata.moves.push(moves);
    automata.starts.push(next);
    return `process P${party} {\n${text}}\n`;
  });
  return { ...automata, text: texts.join("") };
}

export interface PlainState {
  at: number[];
  /** Per party, the days since it came to its state. */
  ages: number[];
  /** All messages in transit as "from to name", grouped by queue. */
  letters: string[];
  edges: { label: string; party: number; to: number }[];
  /** A queue holds back a move. */
  misses: boolean;
}

/** Every state under a named model, from the definitions, with time going by one day at a time. */
export function plainStates(
  { moves, starts }: Automata,
  model: string,
  bound = Infinity,
  limit = 4000,
): PlainState[] | undefined {
  const queueOf = (letter: string): string =>
    model === "synchronous" ? "" : model === "ordered" ? letter[2] : letter.slice(0, 3);
  const states: PlainState[] = [];
  const numbers = new Map<string, number>();
  const numberOf = (at: number[], ages: number[], unsorted: string[]): number => {
    const key = model === "unordered" ? (letter: string) => letter : queueOf;
    const letters = unsorted.toSorted((a, b) => key(a).localeCompare(key(b)));
    const text = JSON.stringify([at, ages, letters]);
    if (!numbers.has(text)) numbers.set(text, states.push({ at, ages, letters, edges: [], misses: false }) - 1);
    return numbers.get(text)!;
  };
  numberOf(
    starts,
    starts.map(() => 0),
    [],
  );
  for (const state of states) {
    if (states.length > limit) return undefined;
    const { at, ages, letters, edges } = state;
    let isUrgent = false;
    at.forEach((own, party) => {
      for (const { to, sends, receives, partner, mark, least, most } of moves[party][own]) {
        const letter = sends ? `${party} ${partner} ${sends}` : `${partner} ${party} ${receives}`;
        const queue = letters.filter((each) => queueOf(each) === queueOf(letter));
        if (receives && !queue.includes(letter)) continue;
        if (
          sends
            ? queue.length >= (model === "synchronous" ? 1 : bound)
            : receives && model !== "unordered" && queue[0] !== letter
        ) {
          state.misses = true;
          continue;
        }
        if (ages[party] < (least ?? 0)) continue;
        isUrgent ||= most === undefined || ages[party] === most;
        const after = sends ? [...letters, letter] : receives ? letters.toSpliced(letters.indexOf(letter), 1) : letters;
        const label = mark ?? (sends ? `!${letter}` : receives ? `?${letter}` : "");
        edges.push({ label, party, to: numberOf(at.with(party, to), ages.with(party, 0), after) });
      }
    });
    const running = at.map((own, party) => moves[party][own].some(({ most }) => most !== undefined));
    if (!isUrgent && running.includes(true))
      edges.push({
        label: "tick",
        party: -1,
        to: numberOf(
          at,
          ages.map((age, party) => age + Number(running[party])),
          letters,
        ),
      });
  }
  return states;
}

export function reachableFrom(
  states: PlainState[],
  from: number,
  follows: (edge: PlainState["edges"][number]) => boolean = () => true,
): PlainState[] {
  const seen = new Set([from]);
  for (const state of seen) for (const edge of states[state].edges) if (follows(edge)) seen.add(edge.to);
  return [...seen].map((state) => states[state]);
}

export function plainFaults(states: PlainState[]): string[] {
  const kinds = new Set<string>();
  const canEnd = new Set(states.filter(({ edges }) => edges.length === 0));
  for (const { at, letters } of canEnd) {
    if (at.some((own) => own !== 0)) kinds.add("deadlock");
    else if (letters.length > 0) kinds.add("orphan-message");
  }
  for (let size = -1; size < canEnd.size;) {
    size = canEnd.size;
    for (const state of states.toReversed())
      if (state.edges.some(({ to }) => canEnd.has(states[to]))) canEnd.add(state);
  }
  if (canEnd.size < states.length) kinds.add("livelock");
  return [...kinds].sort();
}

/** The sequences of visible labels up to a length. One after which the composition can be stuck is also listed with "stuck". */
export function plainRuns(states: PlainState[], depth: number): string[] {
  const runs = new Set<string>();
  const open = new Map([["0|", { state: 0, run: [] as string[] }]]);
  for (const { state, run } of open.values()) {
    const { edges, at } = states[state];
    runs.add([...run, ...(edges.length === 0 ? [at.some((own) => own !== 0) ? "stuck" : "end"] : [])].join());
    for (const { label, to } of edges) {
      const longer = label === "" ? run : [...run, label];
      if (longer.length <= depth) open.set(`${to}|${longer}`, { state: to, run: longer });
    }
  }
  return [...runs].sort();
}
