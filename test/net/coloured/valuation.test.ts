import { expect, test } from "vitest";
import { Random } from "../../../src/core/random.js";
import { Valuation } from "../../../src/net/coloured/valuation.js";

test.each([5, 49, 1000])("states of %i variables are equal just if their values are, and read back", (count) => {
  const random = new Random(count);
  const valuation = new Valuation(count);
  const wordsByValues = new Map<string, string>();
  const states: { words: Int32Array; values: number[] }[] = [];
  valuation.reset(new Int32Array(count));
  for (let step = 0; step < 500; step++) {
    const variables = [0, 1].map(() => ((count - 1) * random.below(5)) >> 2);
    const written = variables.map(() => random.below(3) - 1);
    const before = [...valuation.values];
    const state = { words: new Int32Array(valuation.width), values: [...before] };
    variables.forEach((variable, at) => (state.values[variable] = written[at]));
    valuation.write(variables, written, state.words, 0);
    expect(valuation.values.join()).toBe(before.join());
    expect(wordsByValues.get(state.values.join()) ?? state.words.join()).toBe(state.words.join());
    wordsByValues.set(state.values.join(), state.words.join());
    const next = states[random.below(states.push(state))];
    valuation.read(next.words, 0);
    expect(valuation.values.join()).toBe(next.values.join());
  }
  expect(new Set(wordsByValues.values()).size).toBe(wordsByValues.size);
});
