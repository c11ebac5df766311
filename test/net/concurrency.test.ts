import fc from "fast-check";
import { expect, test } from "vitest";
import { Concurrency } from "../../src/net/concurrency.js";
import { compile } from "../../src/net/structure.js";
import { boundedCases } from "../support/conditions.js";
import { netOf } from "../support/nets.js";

test("all tokens that lie together in a reachable marking may meet", () => {
  for (const { net, states } of boundedCases(3000, () => fc.constant(0), 6)) {
    const concurrency = new Concurrency(compile(net));
    const missed = states.filter(({ marking }) =>
      marking.some(
        (tokens, place) =>
          tokens > 0 &&
          (!concurrency.mayBeMarked(place) ||
            marking.some((others, other) => others > Number(other === place) && !concurrency.mayMeet(place, other))),
      ),
    );
    expect(missed).toEqual([]);
  }
});

test("branches meet, and the steps of one branch do not", () => {
  const net = netOf({ start: 1, a: 0, b: 0, c: 0, end: 0 }, "fork: start -> a c", "step: a -> b", "join: b c -> end");
  const concurrency = new Concurrency(compile(net));
  const pairs = net.places.flatMap((one, place) =>
    net.places.filter((_, other) => other >= place && concurrency.mayMeet(place, other)).map(({ id }) => one.id + id),
  );
  expect(pairs).toEqual(["ac", "bc"]);
});
