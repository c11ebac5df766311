import { cached } from "../core/arrays.js";
import type { Composition, Message } from "./composition.js";

/** The named models, simplest first. */
export const MODELS = ["synchronous", "ordered", "pairwise", "unordered"] as const;
export type ModelName = (typeof MODELS)[number];

export interface Queue {
  readonly name: string;
  readonly messages: readonly number[];
  /** The most messages that it holds. It may be infinite. */
  readonly bound: number;
  readonly ordered: boolean;
}

/** A set of queues, in one of which each message travels. */
export interface Communication {
  readonly name: string;
  readonly queues: readonly Queue[];
}

export function isModelName(name: string): name is ModelName {
  return (MODELS as readonly string[]).includes(name);
}

/** `unordered` has a bag for each sender and receiver. Without a bound that is the same as one bag for all. */
export function namedModel({ messages, parties }: Composition, name: ModelName, bound = Infinity): Communication {
  const queueOf = ({ from, to }: Message): [key: string, name: string] => {
    if (name === "synchronous") return ["", "in transit"];
    if (name === "ordered") return [`${to}`, `to ${parties[to].name}`];
    return [`${from} ${to}`, `${parties[from].name} → ${parties[to].name}`];
  };
  const shape = { bound: name === "synchronous" ? 1 : bound, ordered: name !== "unordered" };
  const queues = new Map<string, Queue & { messages: number[] }>();
  messages.forEach((message, index) => {
    const [key, title] = queueOf(message);
    cached(queues, key, () => ({ name: title, messages: [] as number[], ...shape })).messages.push(index);
  });
  return { name, queues: [...queues.values()] };
}
