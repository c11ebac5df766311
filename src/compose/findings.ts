import { indicesWhere, unique } from "../core/arrays.js";
import { pastOf } from "../core/run.js";
import { essentialSteps, witnessSteps } from "../explain/essential-path.js";
import type { Account } from "./accounts.js";
import { findCauses, type Judge } from "./causes.js";
import type { ComposeFinding } from "./result.js";
import type { Story } from "./story.js";

/** @param full Add every step of the witness to the explanation. */
export async function findingOf(story: Story, account: Account, full: boolean, judge?: Judge): Promise<ComposeFinding> {
  const { composition, run, moments, marking } = story;
  const { places, transitions } = composition.net.skeleton;
  const { origin = [], symptom = [], milestone = [], kind, message } = account;
  const anchors = [...origin, ...symptom, ...milestone];
  const { causes, forced } = await findCauses(story, anchors, judge);
  const past = pastOf(run, anchors);
  const delays = indicesWhere(
    moments,
    ({ transition }, event) => past[event] > 0 && !!composition.duties[transition].delay,
  );
  const first = anchors.reduce((earliest, event) => Math.min(earliest, event), Infinity);
  const timed = account.isTimed ? delays.filter((event) => event >= first || anchors.length === 1) : [];
  const chosen = timed.filter((event) => {
    const { least, most } = composition.duties[moments[event].transition].delay!;
    return least < most && !forced;
  });
  const nameOf = (transition: number): string => `${story.partyOf(transition)}: ${story.wordsOf(transition)}`;
  const casting = { cause: [...causes, ...chosen], origin, symptom, milestone: [...milestone, ...timed] };
  const steps = essentialSteps(run, casting, nameOf);
  const tokens = new Map<string, number>();
  places.forEach(
    ({ origin: { id } }, place) => marking[place] > 0 && tokens.set(id, (tokens.get(id) ?? 0) + marking[place]),
  );
  const { loop } = story.evidence.lasso;
  return {
    kind,
    message,
    elements: unique(account.involved.map((transition) => transitions[transition].origin.id)),
    witness: moments.map(({ transition }) => transitions[transition].origin.id),
    ...(loop !== undefined && { loop }),
    marking: Object.fromEntries(tokens),
    queues: story.unread.flatMap((events, queue) => (events.length > 0 ? [story.contentOf(queue)] : [])),
    blocked: (account.blocked ?? []).map((each) => ({ party: story.partyOf(each), name: story.wordsOf(each) })),
    chart: story.chart(),
    explanation: {
      steps,
      forced,
      ...(full && { run: witnessSteps(run, steps, pastOf(run, [...anchors, ...causes]), nameOf) }),
    },
  };
}
