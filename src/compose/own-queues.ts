import { indicesWhere, unique } from "../core/arrays.js";
import { didYouMean, InputError } from "../core/errors.js";
import { listed, quoted } from "../core/wording.js";
import { lineOf } from "../formats/located-json.js";
import { readQueues } from "../formats/wiring/queues.js";
import type { Communication } from "./communication.js";
import type { Composition } from "./composition.js";

/** The model in a file of queues. A message travels in the first queue that selects it. */
export function ownModel(
  { messages, parties }: Composition,
  name: string,
  text: string,
  usualBound = Infinity,
): Communication {
  const known = { message: messages.map((each) => each.name), process: parties.map((each) => each.name) };
  const matcher = (what: keyof typeof known, wanted = "*"): ((actual: string) => boolean) => {
    if (wanted === "*" || known[what].includes(wanted)) return (actual) => wanted === "*" || actual === wanted;
    throw new InputError(`There is no ${what} "${wanted}".${didYouMean(wanted, known[what])}`, {
      line: lineOf(text, wanted),
    });
  };
  const placed = new Set<number>();
  const queues = readQueues(text).map((queue, index) => {
    const own = queue.messages.flatMap((selection) => {
      const [isNamed, isFrom, isTo] = [
        matcher("message", selection.message),
        matcher("process", selection.from),
        matcher("process", selection.to),
      ];
      const selected = indicesWhere(
        messages,
        (each, at) =>
          !placed.has(at) && isNamed(each.name) && isFrom(parties[each.from].name) && isTo(parties[each.to].name),
      );
      for (const message of selected) placed.add(message);
      return selected;
    });
    return {
      name: queue.name ?? `queue ${index + 1}`,
      messages: own,
      bound: queue.bound ?? usualBound,
      ordered: queue.ordered,
    };
  });
  const left = unique(messages.flatMap((each, at) => (placed.has(at) ? [] : quoted(each.name))));
  if (left.length > 0)
    throw new InputError(`No queue takes ${listed(left)}. A queue with "*" takes all the rest.`, { line: 1 });
  return { name, queues };
}
