import { holdAtLeast } from "../logic/condition.js";
import { MAX_TOKENS, type Marking } from "../net/net.js";
import type { Asker } from "../query/portfolio/askers.js";
import type { Attempt, Method } from "../query/portfolio/attempt.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import { StateEquation } from "../query/portfolio/state-equation.js";
import { maximum } from "../query/symbolic/measures.js";

const EQUATION_DELAY_MS = 10;
const LARGEST_TRIED = 2 ** 32;

export interface Bound {
  readonly value: number;
  readonly methods: readonly Method[];
}

/**
 * The most tokens that the places hold together. It asks for one more than has been seen, and also for twice as
 * many or, once some number is refuted, for the most that is left and for the middle.
 */
export function askBound(portfolio: Portfolio, places: readonly number[], asker: Asker<Bound>, key: number): void {
  const tokensIn = (marking: Marking): number => places.reduce((sum, place) => sum + marking[place], 0);
  const asked = new Set<number>();
  let seen: Bound = { value: tokensIn(portfolio.markingAfter([])!), methods: [] };
  let most: Bound = { value: Infinity, methods: [] };
  const narrow = (): void => {
    if (seen.value === most.value)
      return asker.onAnswer({ value: seen.value, methods: [...seen.methods, ...most.methods] });
    for (const tokens of [seen.value + 1, leapBetween(seen.value, most.value), most.value]) {
      const isOpen = (): boolean => seen.value < tokens && tokens <= most.value && asker.isOpen();
      if (asked.has(tokens) || tokens > MAX_TOKENS || !isOpen()) continue;
      asked.add(tokens);
      const onAnswer: Asker["onAnswer"] = ({ value, methods, path }) => {
        if (value) seen = { value: path ? tokensIn(portfolio.markingAfter(path)!) : tokens, methods };
        else most = { value: tokens - 1, methods };
        narrow();
      };
      portfolio.ask(holdAtLeast(places, tokens), { isOpen, onAnswer }, key);
    }
  };
  portfolio.diagrams.use(asker, function* (sets) {
    const value = yield* maximum(
      sets,
      places.map((place) => ({ place, factor: 1 })),
    );
    return { value, methods: ["decision-diagrams"] as const };
  });
  portfolio.scheduler.add({
    delay: EQUATION_DELAY_MS,
    isWanted: () => asker.isOpen(),
    start: (budget) => boundByEquation(new StateEquation(portfolio.structure, budget), places),
    onResult: (bound) => {
      if (bound.value < most.value) most = bound;
      narrow();
    },
  });
  narrow();
}

/** The least bound that the state equation proves, found by doubling and halving. */
async function* boundByEquation(equation: StateEquation, places: readonly number[]): Attempt<Bound> {
  let possible = 0;
  let most: Bound = { value: Infinity, methods: [] };
  while (possible < most.value) {
    const tokens = leapBetween(possible, most.value);
    if (tokens > LARGEST_TRIED) return undefined;
    const result = yield* equation.solve(holdAtLeast(places, tokens));
    if (result.kind === "excluded") most = { value: tokens - 1, methods: result.methods };
    else possible = tokens;
    yield;
  }
  return most;
}

function leapBetween(least: number, most: number): number {
  return most === Infinity ? 2 * least + 1 : Math.ceil((least + most) / 2);
}
