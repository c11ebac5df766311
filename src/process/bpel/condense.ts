/**
 * Replaces the parts of a process that keep to themselves by all that the rest can see of them: they complete or raise
 * a fault, and compensating them may raise one. Such a part takes no request, sends no reply, does not exit, has both
 * ends of its links, and can always end. The result can do all that the process can, and is often far smaller.
 */
import type { Budget } from "../../core/budget.js";
import type { Origin } from "../../core/origin.js";
import { isEndless, Summaries, united, type Faults, type Summary } from "./summary.js";
import { allActivities, type BpelActivity, type BpelProcess, type Condition, type Scope } from "./tree.js";

const NEVER: Condition = {
  kind: "foreign",
  text: "0",
  args: [],
  xpath: {
    text: "0",
    syntax: { kind: "literal", value: 0 },
    opaque: false,
    modern: false,
    variables: new Map(),
    namespaceOf: () => undefined,
  },
};

/**
 * Undefined if the result could hide that the process hangs. A fault that only a summary raises may end an endless
 * loop, or the events of a scope that waits for a link; and a summary lacks the variables for which isolated scopes wait.
 * @param hasAcyclicLinks The static rules have shown it.
 */
export function condensed(process: BpelProcess, hasAcyclicLinks: boolean, budget: Budget): BpelProcess | undefined {
  const scope = new Condenser(new Summaries(process, hasAcyclicLinks, budget)).scope(process.scope);
  const kept = allActivities([scope]);
  const hasScope = (test: (node: Scope) => boolean): boolean =>
    kept.some((node) => node.kind === "scope" && test(node));
  const hasLinks = kept.some(({ kind }) => kind === "linked");
  const mayHang =
    kept.some(isEndless) || (hasLinks && hasScope(({ isolated, events }) => isolated || events.length > 0));
  return mayHang ? undefined : { ...process, scope };
}

class Condenser {
  constructor(private readonly summaries: Summaries) {}

  scope(node: Scope): Scope {
    return {
      ...node,
      body: this.one(node.body),
      catches: node.catches.map((handler) => ({ ...handler, body: this.one(handler.body) })),
      events: node.events.map((handler) => ({ ...handler, scope: this.scope(handler.scope) })),
      compensation: node.compensation && this.one(node.compensation),
      termination: node.termination && this.one(node.termination),
    };
  }

  private one(node: BpelActivity): BpelActivity {
    return this.block([node])[0];
  }

  /** Neighbours that keep to themselves become one summary. */
  private block(nodes: readonly BpelActivity[]): BpelActivity[] {
    const result: BpelActivity[] = [];
    let neighbours: Summary[] = [];
    nodes.forEach((node, index) => {
      const summary = this.summaries.ofWhole(node);
      if (summary) neighbours.push(summary);
      if (summary && index < nodes.length - 1) return;
      if (neighbours.length > 0) result.push(standIn(united(neighbours), { ...node.origin }));
      neighbours = [];
      if (!summary) result.push(this.inside(node));
    });
    return result;
  }

  private inside(node: BpelActivity): BpelActivity {
    switch (node.kind) {
      case "scope":
        return this.scope(node);
      case "forEach":
        return { ...node, scope: this.scope(node.scope) };
      case "flow": {
        // The order of branches means nothing, so all that keep to themselves are neighbours.
        const isLoud = new Set(node.branches.filter((branch) => !this.summaries.ofWhole(branch)));
        return { ...node, branches: this.block([...isLoud, ...node.branches.filter((each) => !isLoud.has(each))]) };
      }
      case "select":
        return { ...node, branches: node.branches.map(({ trigger, body }) => ({ trigger, body: this.one(body) })) };
      case "linked":
      case "repeatUntil":
        return { ...node, body: this.one(node.body) };
      case "if":
        return { ...node, body: this.block(node.body), otherwise: this.block(node.otherwise) };
      case "sequence":
      case "while":
        return { ...node, body: this.block(node.body) };
      default:
        return node;
    }
  }
}

/** A scope in a loop counts as compensable at any time and any number of times, even if that loop never runs. */
function standIn({ faults, undoing }: Summary, origin: Origin): BpelActivity {
  const throws = (kinds: Faults): BpelActivity[][] =>
    [...kinds.values()].map((fault) => [{ kind: "throw", origin, fault }]);
  const scopes = [...undoing].map(([name, kinds]): Scope => ({
    kind: "scope",
    origin,
    name,
    declarations: [],
    initializers: [],
    body: { kind: "skip", origin },
    catches: [],
    events: [],
    compensation: { kind: "choose", origin, branches: throws(kinds) },
    isolated: false,
    exitOnStandardFault: false,
    enclosesStart: false,
  }));
  const ending: BpelActivity = { kind: "choose", origin, branches: [[], ...throws(faults)] };
  if (scopes.length === 0) return ending;
  const loop: BpelActivity = { kind: "while", origin, condition: NEVER, invariants: [], body: scopes };
  return { kind: "sequence", origin, body: [loop, ending] };
}
