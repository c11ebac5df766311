import type { Explained } from "../../../check/findings.js";
import { indicesWhere, unique } from "../../../core/arrays.js";
import type { Fault } from "../../../explain/fault.js";
import { sparePlaces, waitOf } from "../../../explain/locate.js";
import { transitionName } from "../../../net/names.js";
import type { NetRun } from "../../../net/net-run.js";
import { initialMarking, type Net } from "../../../net/net.js";
import { fire, type Structure } from "../../../net/structure.js";
import type { Replay, Tokens } from "../board.js";
import type { Highlight } from "../marks.js";
import { nodeKey, transitionNode, type NodeIndex } from "./geometry.js";

export type NodeMark = Omit<Highlight, "key"> & { readonly node: NodeIndex };

/** What a finding marks on its net, the most telling first. */
export function nodeMarks(structure: Structure, { finding }: Explained, fault: Fault, run: NetRun): NodeMark[] {
  const { net, rules } = structure;
  const { steps = [], run: witness } = finding.explanation ?? {};
  const nodeAt = (event: number): NodeIndex => transitionNode(net, fault.path[event]);
  const passedOver = steps
    .filter(({ instead }) => instead !== undefined)
    .flatMap(({ event }) => run.events[event].alternatives.slice(0, 3))
    .map((transition): NodeMark => ({ node: transitionNode(net, transition), mark: "passed-over" }));
  const visited = fault.path.flatMap((transition, event) => {
    if (witness?.[event]?.stage === "unrelated") return [];
    const { inputs, outputs } = rules[transition];
    return [nodeAt(event), ...[...inputs, ...outputs].map(({ place }) => place)];
  });
  return [
    ...faultMarks(structure, fault, run, finding.elements),
    ...steps.map(({ event, role }): NodeMark => ({ node: nodeAt(event), mark: role })),
    ...passedOver,
    ...unique(visited).map((node): NodeMark => ({ node, mark: "visited" })),
  ];
}

/** Where the fault shows in the last marking. */
function faultMarks(structure: Structure, fault: Fault, { marking }: NetRun, elements: readonly string[]): NodeMark[] {
  const { net } = structure;
  const marked = (nodes: readonly NodeIndex[], word: string, meaning: string): NodeMark[] =>
    nodes.map((node) => ({ node, mark: "fault", word, meaning }));
  switch (fault.kind) {
    case "deadlock": {
      if (fault.join === undefined)
        return marked(
          indicesWhere(marking, (tokens) => tokens > 0),
          "✕ stuck",
          "no step takes this token",
        );
      const { missing, blocking } = waitOf(structure, fault.join, marking);
      return [
        ...marked([transitionNode(net, fault.join)], "✕ stuck", "waits for ever"),
        ...missing.map((node): NodeMark => ({
          node,
          mark: "passed-over",
          word: "missing",
          meaning: "the token that never comes",
        })),
        ...marked(blocking, "✕ blocks", "its tokens hold the step back"),
      ];
    }
    case "lack-of-synchronization":
      return marked([fault.place], "✕ twice", "two tokens meet here");
    case "improper-completion":
      return marked(sparePlaces(fault.final, marking), "✕ left over", "work that remains at the end");
    case "unbounded":
      return marked(fault.places, "✕ piles up", "gets more tokens each round");
    case "livelock":
      return [];
    default: {
      const ids = new Set(elements);
      if (fault.kind === "behaviour" && fault.finding === "interference") {
        const leaking = indicesWhere(net.places, ({ origin }) => origin.id === elements[0]);
        return marked(leaking, "✕ leaks", "the secret shows here");
      }
      return marked(
        indicesWhere(net.places, ({ origin }) => ids.has(origin.id)),
        "◎ asked",
        "a place that the question names",
      );
    }
  }
}

/** Nodes without a mark that a close-up needs to make sense: what the message names, and where decisions are made. */
export function contextNodes(structure: Structure, { finding }: Explained, fault: Fault, run: NetRun): NodeIndex[] {
  const decisions = finding.explanation?.steps.filter(({ instead }) => instead !== undefined) ?? [];
  const choices = decisions.flatMap(({ event }) => structure.rules[fault.path[event]].inputs.slice(0, 1));
  return [...namedNodes(structure, fault, run), ...choices.map(({ place }) => place)];
}

function namedNodes(structure: Structure, fault: Fault, run: NetRun): NodeIndex[] {
  const { net, producers, consumers } = structure;
  const nodes = (transitions: readonly number[]): NodeIndex[] => transitions.map((index) => transitionNode(net, index));
  if (fault.kind === "deadlock" && fault.join !== undefined) {
    const { ready, missing } = waitOf(structure, fault.join, run.marking);
    return [...ready.slice(0, 3), ...nodes(missing.flatMap((place) => producers[place]).slice(0, 3))];
  }
  if (fault.kind === "lack-of-synchronization") {
    const arrivals = run.deliveries[fault.place].filter(({ left, producer }) => left > 0 && producer >= 0);
    return nodes([...arrivals.map(({ producer }) => fault.path[producer]), ...consumers[fault.place].slice(0, 2)]);
  }
  return "loop" in fault ? nodes(fault.path.slice(fault.loop)) : [];
}

export function tokensOf(net: Net, marking: ArrayLike<number>): Tokens[] {
  return indicesWhere(marking, (tokens) => tokens > 0).map((place) => [nodeKey(net, place), marking[place]]);
}

export function replayOf(structure: Structure, path: readonly number[], loop: number | undefined): Replay {
  const { net, rules } = structure;
  const marking = initialMarking(net);
  const initial = tokensOf(net, marking);
  const steps = path.map((transition) => {
    fire(structure, transition, marking);
    return {
      key: nodeKey(net, transitionNode(net, transition)),
      label: transitionName(structure, transition),
      changes: rules[transition].changes.map(({ place }): Tokens => [nodeKey(net, place), marking[place]]),
    };
  });
  return { initial, steps, loop };
}
