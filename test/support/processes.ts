import fc from "fast-check";
import type { Net } from "../../src/net/net.js";
import { netOf } from "./nets.js";

/**
 * Free-choice processes built from sequences, choices, forks and loops, as modellers draw them.
 * A block may close with the wrong kind of gateway, and a branch may run to an end of its own or into another branch.
 */
export function randomProcesses({ loops }: { loops: boolean }): fc.Arbitrary<Net> {
  return fc.array(fc.noBias(fc.nat(999)), { minLength: 60, maxLength: 60 }).map((dice) => {
    const roll = (sides: number) => (dice.pop() ?? 0) % sides;
    const lines: string[] = [];
    const finished: string[] = [];
    let places = 0;
    const place = () => `p${places++}`;
    const step = (inputs: string, outputs: string) => void lines.push(`t${lines.length}: ${inputs} -> ${outputs}`);
    const block = (from: string, to: string, depth: number): void => {
      const shape = depth === 0 ? 0 : roll(loops ? 7 : 6);
      if (shape === 0) {
        const stray = roll(12);
        const earlier = loops && finished.length > 0 ? finished[roll(finished.length)] : to;
        if (stray === 0) step(from, place());
        if (stray === 1) step(from, earlier);
        if (stray !== 1 || roll(2) === 0) step(from, to);
        finished.push(from);
        return;
      }
      const [a, b, c, d] = [place(), place(), place(), place()];
      if (shape === 1 || shape === 6) {
        step(from, a);
        block(a, b, depth - 1);
        if (shape === 6) step(b, a);
        step(b, c);
        return block(c, to, depth - 1);
      }
      const forks = shape >= 4;
      if (forks) step(from, `${a} ${b}`);
      else [a, b].forEach((branch) => step(from, branch));
      block(a, c, depth - 1);
      block(b, d, depth - 1);
      if (forks !== (roll(6) === 0)) step(`${c} ${d}`, to);
      else [c, d].forEach((branch) => step(branch, to));
    };
    block("start", "end", 3);
    return netOf({ start: 1 }, ...lines);
  });
}
