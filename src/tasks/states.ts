import { OutOfBudget, withinBudget } from "../core/budget.js";
import { displayName } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import type { Net } from "../net/net.js";
import { hasTokens, markSources } from "../net/workflow.js";
import { stateSpace } from "../query/state-space.js";
import type { StatesResult } from "../query/states-result.js";
import { censusCrew } from "./census-crew.js";
import { loadModel } from "./input.js";
import { runTask, sourceName, type BadInput, type Source, type TaskOptions } from "./task.js";

export interface StatesOptions extends TaskOptions {
  /** For a net saved without tokens, start with one on each source place. */
  readonly fromSource?: boolean;
}

const INFINITE = "+inf";

/** Counts the markings that are reachable from the one in the file. */
export function states(source: Source, options: StatesOptions = {}): Promise<StatesResult | BadInput> {
  return runTask(source, options, async (budget): Promise<StatesResult> => {
    const model = sourceName(source);
    const notes: string[] = [];
    const run = (states: number): Pick<StatesResult, "notes" | "stats"> => ({
      notes,
      stats: { states, seconds: Number(budget.seconds.toFixed(3)) },
    });
    const unknown = ({ stoppedBy, message }: OutOfBudget, states: number): StatesResult => ({
      model,
      verdict: "unknown",
      stoppedBy,
      message,
      ...run(states),
    });

    const loaded = await withinBudget(() => loadModel(source, options, budget));
    if (loaded instanceof OutOfBudget) return unknown(loaded, 0);
    notes.push(...loaded.notes);
    const net = startingNet(loaded.net, options, notes);
    const space = await stateSpace(net, budget, { crew: censusCrew(options.threads) });
    if (space.kind === "unknown") return unknown(space.stop, space.states);
    if (space.kind === "infinite") {
      return {
        model,
        states: INFINITE,
        edges: INFINITE,
        maxTokenInPlace: INFINITE,
        maxTokenPerMarking: INFINITE,
        unboundedPlaces: space.pump.places.map((place) => net.places[place].id),
        ...run(space.states),
      };
    }
    return {
      model,
      states: String(space.states),
      edges: String(space.tally.edges),
      maxTokenInPlace: String(space.tally.mostInPlace),
      maxTokenPerMarking: String(space.tally.mostPerMarking),
      deadMarkings: String(space.tally.deadMarkings),
      ...run(space.states),
    };
  });
}

function startingNet(net: Net, { fromSource }: StatesOptions, notes: string[]): Net {
  if (hasTokens(net)) return net;
  const marked = markSources(net);
  const sources = listed(
    marked.places.filter(({ tokens }) => tokens > 0).map(({ origin }) => quoted(displayName(origin))),
  );
  if (sources === "") notes.push("The net was saved without tokens, and has no source place to start from.");
  else if (fromSource) notes.push(`The net was saved without tokens; the count starts with one on ${sources}.`);
  else notes.push(`The net was saved without tokens; --from-source starts with one on ${sources}.`);
  return fromSource ? marked : net;
}
