import type { Net } from "../../src/net/net.js";
import { netOf } from "./nets.js";

/** A choice between two chains of this length, which a join closes. */
export function longChoice(length: number): Net {
  const chain = (name: string) =>
    Array.from({ length }, (_, index) => `${name}_step${index}: ${name}${index} -> ${name}${index + 1}`);
  return netOf(
    { start: 1 },
    "goLeft: start -> left0",
    "goRight: start -> right0",
    ...chain("left"),
    ...chain("right"),
    `join: left${length} right${length} -> end`,
  );
}
