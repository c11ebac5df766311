import { listed, quoted } from "../core/wording.js";
import { isEnabled } from "../net/structure.js";
import { E } from "../process/action.js";
import { termOf } from "../process/evaluate.js";
import type { Visitor } from "../search/exploration.js";
import type { Replay } from "./replay.js";
import type { Deviation } from "./result.js";

/** The states to search, beside those up to the deviation, for what was possible there. */
const MOST_STATES = 1000;

/** Where a case that does not fit leaves the process. `searched` is the size of the search that found no fit. */
export async function deviationOf(replay: Replay, searched: number): Promise<Deviation> {
  const { subject, furthest, terms, matcher } = replay;
  const { system, steps } = subject;
  const { events } = replay.trace;
  const next = events.at(furthest);
  const used = new Set(events.map(({ operation }) => operation));
  const loggable = [...subject.operations.values()].filter((one) => one.kind === "service" || used.has(one));
  const candidates = loggable.flatMap(({ transitions }) => transitions);
  const possible = new Set<string>();
  let canEnd = false;
  let detail: string | undefined;

  const look = (): void => {
    const { marking, structure } = system.control;
    canEnd ||= subject.isComplete();
    for (const transition of candidates) {
      if (!isEnabled(structure.rules[transition], marking)) continue;
      const step = steps[transition];
      possible.add(step.operation!.name);
      if (next === undefined || next.operation !== step.operation) continue;
      const index = replay.misfit(next, step, system.values);
      if (index === undefined) detail ??= "has an answer that its values rule out";
      else if (index >= 0) {
        const logged = terms.show(termOf(matcher.input(next.event, step, index)!, terms));
        const held = terms.show(step.args[index](system.values, terms));
        const variable = step.argVariables[index];
        const name = variable === undefined ? `input ${index + 1}` : subject.variableName(variable);
        const types = logged === held ? ", one as text and one not" : "";
        detail = `got ${logged} for ${name}, where the process had ${held}${types}`;
      }
    }
  };
  const outcome = await replay
    .explore({
      visit: () => (system.values[E] === furthest && look(), "expand"),
      select: (enabled, count) => (system.values[E] === furthest ? count : replay.select(enabled, count)),
    })
    .run(searched + MOST_STATES);
  if (outcome === "paused") {
    // Parallel branches have too many orders: ask for each activity whether the case could go on with it.
    const fitting = events.slice(0, furthest);
    canEnd ||= (await replay.of(fitting).search("paths")).goals.length > 0;
    for (const operation of loggable.filter(({ name }) => !possible.has(name) || name === next?.operation.name)) {
      const event = { id: "", activity: operation.name, line: 0, attributes: new Map(), failed: false };
      const visit: Visitor = () => (
        system.values[E] === furthest && look(),
        system.values[E] > furthest ? "stop" : "expand"
      );
      await replay
        .of([...fitting, { event, operation, raised: false }])
        .explore({ visit })
        .run(searched + MOST_STATES);
    }
  }

  const expected = [...possible];
  const previous = furthest > 0 ? events[furthest - 1].event : undefined;
  const after = previous === undefined ? "at the start" : `after ${quoted(previous.activity)}`;
  const options = [...expected.map(quoted), ...(canEnd ? ["the end"] : [])];
  const instead = options.length === 0 ? "The process is stuck there" : `The process expects ${listed(options, "or")}`;
  if (next === undefined) {
    return { index: furthest, line: previous?.line, expected, canEnd, message: `The case stops ${after}. ${instead}.` };
  }
  const { id, activity, line } = next.event;
  const message = `${quoted(activity)} (${id}) ${detail ?? `cannot come ${after}. ${instead}`}.`;
  return { event: id, activity, index: furthest, line, expected, canEnd, message };
}
