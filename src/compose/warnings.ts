import { didYouMean } from "../core/errors.js";
import { quoted } from "../core/wording.js";
import type { Composition, Warning } from "./composition.js";

/** The warnings that look for a name that may have been meant. Each compares all names. */
const MOST_HINTS = 50;

/** The messages that nobody sends, or nobody receives, each at its first use. */
export function unmatchedMessages({ duties, messages, parties, net }: Composition): Warning[] {
  const firstUses = (duty: "sends" | "receives"): Map<number | undefined, number> =>
    new Map(duties.map((each, transition) => [each[duty], transition] as const).reverse());
  const [sent, received] = [firstUses("sends"), firstUses("receives")];
  let hints = MOST_HINTS;
  return messages.flatMap(({ name, from, to }, index) => {
    if (sent.has(index) === received.has(index)) return [];
    const transition = sent.get(index) ?? received.get(index)!;
    const [own, other] = sent.has(index) ? [sent, received] : [received, sent];
    const near = (hints-- > 0 ? messages : []).filter(
      (each, at) => each.from === from && each.to === to && other.has(at) && !own.has(at),
    );
    const [sender, receiver] = [parties[from].name, parties[to].name];
    const problem = sent.has(index)
      ? `${sender} sends ${quoted(name)}, but ${receiver} never receives it from ${sender}.`
      : `${receiver} receives ${quoted(name)}, but ${sender} never sends it to ${receiver}.`;
    const { line, column } = net.skeleton.transitions[transition].origin;
    const { file } = parties[duties[transition].party];
    return [
      {
        message:
          problem +
          didYouMean(
            name,
            near.map((each) => each.name),
          ),
        file,
        line,
        column,
      },
    ];
  });
}
