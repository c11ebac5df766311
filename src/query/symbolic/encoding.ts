import type { Rule } from "../../net/structure.js";

/** What a transition asks of one level, `least ≤ value < limit`, and adds to it. */
export interface Effect {
  readonly level: number;
  least: number;
  limit: number;
  change: number;
}

/** A level's value stays below this. A place that passes it is likely to be unbounded. */
export const VALUE_LIMIT = 2 ** 16;

/**
 * Markings as rows of values. A level holds the count of one place, or tells which of several places has the one token
 * that they ever hold together. Level 1 is the lowest.
 */
export class Encoding {
  private readonly levelOf: number[] = [];
  /** In a shared level, the value that means a token on this place; else 0. */
  private readonly codeOf: number[] = [];

  /** @param levels The places of each level, from the lowest. No inhibitor arc may concern a shared level. */
  constructor(readonly levels: readonly (readonly number[])[]) {
    levels.forEach((places, index) =>
      places.forEach((place, position) => {
        this.levelOf[place] = index + 1;
        this.codeOf[place] = places.length > 1 ? position + 1 : 0;
      }),
    );
  }

  level(place: number): number {
    return this.levelOf[place];
  }

  /** The tokens on the place when its level has this value. */
  tokens(place: number, value: number): number {
    return this.codeOf[place] === 0 ? value : Number(value === this.codeOf[place]);
  }

  value(level: number, marking: ArrayLike<number>): number {
    return this.levels[level - 1].reduce((value, place) => value + marking[place] * (this.codeOf[place] || 1), 0);
  }

  /** The effects of a rule without resets, from the lowest level; nothing if the encoding shows it never to fire. */
  effects({ inputs, limits, changes }: Rule): Effect[] | undefined {
    const effects = new Map<number, Effect>();
    const at = (place: number): Effect => {
      const level = this.levelOf[place];
      if (!effects.has(level))
        effects.set(level, { level, least: 0, limit: this.codeOf[place] ? 1 : VALUE_LIMIT, change: 0 });
      return effects.get(level)!;
    };
    for (const { place, tokens } of inputs) {
      const effect = at(place);
      const code = this.codeOf[place];
      if (code !== 0 && (tokens > 1 || effect.least > 0)) return undefined;
      effect.least = code || tokens;
      if (code !== 0) effect.limit = code + 1;
    }
    for (const { place, tokens } of limits) at(place).limit = Math.min(tokens, VALUE_LIMIT);
    for (const { place, tokens } of changes) at(place).change += tokens * (this.codeOf[place] || 1);
    const all = [...effects.values()].sort((left, right) => left.level - right.level);
    if (all.some(({ least, limit }) => least >= limit)) return undefined;
    return all.length > 0 ? all : [{ level: 1, least: 0, limit: VALUE_LIMIT, change: 0 }];
  }
}

/** The effects that undo these. */
export function reversed(effects: readonly Effect[]): Effect[] {
  return effects.map(({ level, least, limit, change }) => ({
    level,
    least: least + change,
    limit: limit + change,
    change: -change,
  }));
}
