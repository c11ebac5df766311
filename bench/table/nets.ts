/* Nets of a given size, as lines that `netOf` reads. Each starts on the place `i`. */
import { Random } from "../../src/core/random.js";
import { netOf } from "../../test/support/nets.js";
import { pnmlOf } from "../../test/support/reports.js";
import { times } from "../../test/support/times.js";

export function pnml(lines: readonly string[], tokens: Record<string, number> = { i: 1 }): string {
  return pnmlOf(netOf(tokens, lines));
}

/** A choice whose two ways then wait for each other. */
export function deadlockAfter(place: string): string[] {
  return [`left: ${place} -> l`, `right: ${place} -> r`, "meet: l r -> end"];
}

export function chain(steps: number): string[] {
  return times(steps, (n) => `t${n}: ${n === 0 ? "i" : `p${n}`} -> ${n === steps - 1 ? "o" : `p${n + 1}`}`);
}

/** With a fault, the middle branch can leave before the join. */
export function branches(count: number, withFault = false): string[] {
  return [
    `fork: i -> ${times(count, (n) => `a${n}`).join(" ")}`,
    ...times(count, (n) => `t${n}: a${n} -> b${n}`),
    `join: ${times(count, (n) => `b${n}`).join(" ")} -> o`,
    ...(withFault ? [`leave: a${count >> 1} -> o`] : []),
  ];
}

/** A random nest of sequences, choices, forks and loops, of about `size` transitions. With a fault, one fork's branches merge. */
export function blocks(size: number, seed: number, withFault = false): string[] {
  const random = new Random(seed);
  const lines: string[] = [];
  const waiting = [{ from: "i", to: "o", size }];
  let [places, lacksFault] = [0, withFault];
  const place = (): string => `p${places++}`;
  const step = (from: string, to: string): number => lines.push(`t${lines.length}: ${from} -> ${to}`);
  for (const { from, to, size: left } of waiting) {
    const first = Math.ceil((left * (1 + random.below(3))) / 4);
    const kind = left < 6 ? -1 : random.below(8);
    if (left <= 1) step(from, to);
    else if (kind < 3) {
      const between = place();
      const head = Math.min(first, left - 1);
      waiting.push({ from, to: between, size: head }, { from: between, to, size: left - head });
    } else if (kind < 5) waiting.push({ from, to, size: first }, { from, to, size: left - first });
    else {
      const [a, b, c, d] = [place(), place(), place(), place()];
      if (kind === 5)
        [
          [from, a],
          [b, c],
          [d, a],
          [b, to],
        ].forEach(([source, target]) => step(source, target));
      else if (lacksFault && left < size / 4) {
        lacksFault = false;
        [
          [from, `${a} ${c}`],
          [b, to],
          [d, to],
        ].forEach(([source, target]) => step(source, target));
      } else
        [
          [from, `${a} ${c}`],
          [`${b} ${d}`, to],
        ].forEach(([source, target]) => step(source, target));
      waiting.push({ from: a, to: b, size: first - 1 }, { from: c, to: d, size: left - first - 1 });
    }
  }
  return lines;
}

/** Philosophers who take one fork at a time, and so can starve. */
export function philosophers(count: number): string {
  const lines = times(count, (n) => {
    const [own, other] = [`fork${n}`, `fork${(n + 1) % count}`];
    return `take${n}: think${n} ${own} -> wait${n};eat${n}: wait${n} ${other} -> busy${n};rest${n}: busy${n} -> think${n} ${own} ${other}`;
  }).flatMap((three) => three.split(";"));
  const marked = [...times(count, (n) => `think${n}`), ...times(count, (n) => `fork${n}`)];
  return pnml(lines, Object.fromEntries(marked.map((id) => [id, 1])));
}

/** Rings of ten places with a token each, so 10 to the power of `count` markings. */
export function rings(count: number): string {
  const lines = times(count * 10, (n) => `t${n}: p${n} -> p${n % 10 === 9 ? n - 9 : n + 1}`);
  return pnml(lines, Object.fromEntries(times(count, (n) => `p${n * 10}`).map((id) => [id, 1])));
}
