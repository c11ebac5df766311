import { holdAtLeast } from "../logic/condition.js";
import { MAX_TOKENS, type Marking } from "../net/net.js";
import type { Asker } from "../query/portfolio/askers.js";
import type { Method } from "../query/portfolio/attempt.js";
import type { Portfolio } from "../query/portfolio/portfolio.js";
import { maximum } from "../query/symbolic/measures.js";

export interface Bound {
  readonly value: number;
  readonly methods: readonly Method[];
}

/**
 * The most tokens that the places hold together. It asks for one more than has been seen, and also for twice as
 * many or, once some number is refuted, for the middle of what is left.
 */
export function askBound(portfolio: Portfolio, places: readonly number[], asker: Asker<Bound>, key: number): void {
  const tokensIn = (marking: Marking): number => places.reduce((sum, place) => sum + marking[place], 0);
  const asked = new Set<number>();
  let seen: Bound = { value: tokensIn(portfolio.markingAfter([])!), methods: [] };
  let most: Bound = { value: Infinity, methods: [] };
  const narrow = (): void => {
    if (seen.value === most.value)
      return asker.onAnswer({ value: seen.value, methods: [...seen.methods, ...most.methods] });
    const leap = most.value === Infinity ? 2 * seen.value + 1 : Math.ceil((seen.value + most.value) / 2);
    for (const tokens of [seen.value + 1, leap]) {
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
  narrow();
}
