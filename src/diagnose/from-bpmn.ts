import { indicesWhere, unique } from "../core/arrays.js";
import { displayName } from "../core/origin.js";
import { listed, quoted } from "../core/wording.js";
import { triggerOf, type Definitions, type FlowNode } from "../formats/bpmn/elements.js";
import { isControl, type Step } from "../formats/bpmn/net/draft.js";
import { translate } from "../formats/bpmn/net/translate.js";
import { whole } from "../formats/bpmn/read.js";
import { branchLabel, labelOf } from "../formats/bpmn/wording.js";
import type { TransitionData } from "../formats/model.js";
import type { Arc, Net } from "../net/net.js";
import { subjectOfNet } from "./from-net.js";
import type { Subject } from "./subject.js";

/**
 * A BPMN model for diagnosis. Tasks are the services, with their data associations as inputs and outputs; gateways
 * decide on data, and an error end event is a failed guard. Data that no task writes is the input.
 */
export function subjectOfBpmn(definitions: Definitions): Subject {
  const { net, steps, spots } = whole(translate(definitions, { counts: "none" }));
  const names = unique(definitions.data.map(displayName));
  const finishing = new Set(steps.flatMap(({ node, role }) => (role === "finish" ? [node] : [])));
  const isLogged = ({ node, role }: Step): boolean =>
    node?.kind === "activity"
      ? !node.body && role === (finishing.has(node) ? "finish" : "run")
      : node?.kind === "catch" && role === "run" && node.writes.length > 0;
  const failing = new Set(indicesWhere(steps, ({ node }) => node?.kind === "end" && !!triggerOf(node, "error")));
  const accesses = steps.map((step): TransitionData => {
    if (isLogged(step)) return { reads: step.node!.reads, writes: step.node!.writes };
    if (!step.chosen || step.node!.kind === "activity") return { reads: [], writes: [] };
    const guard = quoted(listed(step.chosen.map(branchLabel)).replaceAll('"', "'"));
    return { guard, reads: decidingData(step.node!, names), writes: [] };
  });
  const transitions = net.transitions.map((transition, index) =>
    isLogged(steps[index]) || failing.has(index)
      ? { ...transition, origin: steps[index].node!.origin }
      : { ...transition, silent: true },
  );
  const places = net.places.map((place, index) => {
    const { flow } = spots[index];
    return flow ? { ...place, origin: { ...flow.target.origin, name: labelOf(flow.target) } } : place;
  });
  const variables = definitions.data.map((origin) => ({ name: displayName(origin), origin }));
  const leftOver = indicesWhere(spots, (spot) => !isControl(spot));
  return subjectOfNet(
    withTidyEnd({ ...net, places, transitions }, leftOver),
    { variables, transitions: accesses },
    failing,
  );
}

/** The data that a gateway's conditions name. If they name none, what the nearest tasks before it wrote. */
function decidingData(gateway: FlowNode, names: readonly string[]): string[] {
  const words = (text: string): string =>
    ` ${text
      .toLowerCase()
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join(" ")} `;
  const conditions = words(gateway.outgoing.map(({ condition = "" }) => condition).join(" "));
  const named = names.filter((name) => conditions.includes(words(name)));
  if (named.length > 0) return named;
  const before = new Set([gateway]);
  for (const node of before) if (node.writes.length === 0) for (const { source } of node.incoming) before.add(source);
  return unique([...before].flatMap(({ writes }) => writes));
}

/** The net ends in the empty marking: once nothing runs, a last step clears the places that may keep tokens. */
function withTidyEnd(net: Net, leftOver: readonly number[]): Net {
  if (leftOver.length === 0) return { ...net, finalMarkings: [new Float64Array(net.places.length)] };
  const last = { id: "(end)", origin: { id: "(end)" } };
  const places = [...net.places, { ...last, tokens: 1 }];
  const cleared = new Set(leftOver);
  const arcs = places.map((_, place): Arc => {
    const kind = place === net.places.length ? "input" : cleared.has(place) ? "reset" : "inhibitor";
    return { kind, place, transition: net.transitions.length, weight: 1 };
  });
  const transitions = [...net.transitions, { ...last, silent: true }];
  return {
    ...net,
    places,
    transitions,
    arcs: [...net.arcs, ...arcs],
    finalMarkings: [new Float64Array(places.length)],
  };
}
