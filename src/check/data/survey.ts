import { indicesWhere } from "../../core/arrays.js";
import { OutOfBudget, withinBudget } from "../../core/budget.js";
import type { Fault } from "../../explain/fault.js";
import type { Predicate } from "../../logic/formula.js";
import type { Marking } from "../../net/net.js";
import { coveredFinal } from "../../net/workflow.js";
import type { NetSpace } from "../../query/net-space.js";
import * as smt from "../../solver/smt-term.js";
import { faultsOfDeadEnd, finalTest } from "../dead-ends.js";
import type { Concerns } from "../survey.js";
import type { Region } from "./regions.js";
import type { DataNet } from "./data-net.js";
import { LoneChoices } from "./lone-choices.js";
import type { Node } from "./node.js";
import { pathTo } from "./paths.js";
import { SymbolicGraph, type SymbolicState, type Visit } from "./symbolic-graph.js";
import { valuedRun, type Aim, type ValuedRun } from "./valued-run.js";

/** A fault with the values that bring it about. */
export interface DataFault {
  readonly fault: Fault;
  readonly run: ValuedRun;
  /** In a deadlock, the transitions that have their tokens, and that only their guards stop. */
  readonly stopped?: readonly number[];
  /** The net has too many orders of steps to try, and the fault shows just as well in a few of them. */
  readonly isBroad?: boolean;
  /** For a goal, the valuations that satisfy it in the last marking. */
  readonly endsIn?: Region;
  /** The valuations of a marking that show this fault. Missing if no single state shows it. */
  readonly shownIn?: (node: Node) => Promise<Region> | Region;
}

export interface DataConcerns extends Concerns {
  /** End once no transition can be dead. */
  readonly untilAllFired?: boolean;
  /** End at the first state that satisfies it. */
  readonly goal?: { readonly predicate: Predicate; readonly claim: string };
}

export interface DataSurvey {
  readonly faults: readonly DataFault[];
  /** Undefined unless every state was seen, or every transition has fired. */
  readonly dead?: readonly number[];
  /** Why there may be further faults. */
  readonly gap?: OutOfBudget;
  readonly graph: SymbolicGraph;
}

/** Once the verdict is settled, further faults get this many more states, and questions to the solver. */
const STATES_FOR_MORE = 20_000;
const QUESTIONS_FOR_MORE = 1_500;
/** A livelock's witness looks this many steps for a round that also repeats its values. */
const STEPS_FOR_A_ROUND = 40;

/** A search of more states starts again, and spares itself orders of steps. */
const STATES_IN_EVERY_ORDER = 300;
/** Steps before a state among which a pump is always sought. */
const SHORT_PUMP = 64;

/** Looks for the faults of a data net. */
export async function surveyData(net: DataNet, space: NetSpace, concerns: DataConcerns): Promise<DataSurvey> {
  const mayReduce = space.reduces && concerns.deadEnds && LoneChoices.suits(net, concerns.completion);
  let surveyor = new Surveyor(net, space, concerns);
  let isTooBroad = false;
  const size = net.guards.length;
  const ended = await withinBudget(async () => {
    await surveyor.graph.explore(async (state) => {
      const { graph } = surveyor;
      isTooBroad = !!mayReduce && graph.states.length > STATES_IN_EVERY_ORDER && state.node.tokens.size > 1;
      return isTooBroad || (concerns.untilAllFired && graph.fired.size === size) ? "stop" : surveyor.visit(state);
    });
    if (!isTooBroad) return;
    surveyor = new Surveyor(net, space, concerns, new LoneChoices(net, space.clusters));
    await surveyor.graph.explore((state) => surveyor.visit(state));
  });
  const { graph } = surveyor;
  let gap = ended ?? graph.gap;
  const isWhole = gap === undefined && !surveyor.hasSkipped;
  if (isWhole && concerns.livelocks) gap = (await withinBudget(() => surveyor.findLivelocks())) ?? undefined;
  const dead =
    isWhole || graph.fired.size === size ? indicesWhere(net.guards, (_, at) => !graph.fired.has(at)) : undefined;
  return { faults: [...surveyor.faults.values()], dead, gap: gap ?? undefined, graph };
}

class Surveyor {
  readonly graph: SymbolicGraph;
  readonly faults = new Map<string, DataFault>();
  /** A state that shows a fault, and beyond which there may be no end of states, was not expanded. */
  hasSkipped = false;

  private readonly isFinal: (marking: Marking) => boolean;
  /** The places that a final marking may mark. */
  private readonly ends: ReadonlySet<number>;
  private readonly endsEmpty: boolean;
  private allowance = { states: Infinity, questions: Infinity };

  constructor(
    private readonly net: DataNet,
    private readonly space: NetSpace,
    private readonly concerns: DataConcerns,
    lone?: LoneChoices,
  ) {
    const { completion } = concerns;
    this.graph = new SymbolicGraph(net, undefined, lone);
    this.isFinal = finalTest(completion);
    const finals = completion?.by === "marking" ? completion.markings.map((final) => indicesWhere(final, Boolean)) : [];
    this.ends = completion?.by === "ends" ? completion.ends : new Set(finals.flat());
    this.endsEmpty = finals.some(({ length }) => length === 0);
  }

  private hasEnded(node: Node): boolean {
    return [...node.tokens.keys()].every((place) => this.ends.has(place)) && this.isFinal(node.marking());
  }

  private coveredAt(node: Node): Marking | undefined {
    const mayCover = this.endsEmpty || [...node.tokens.keys()].some((place) => this.ends.has(place));
    return mayCover ? coveredFinal(this.concerns.completion!, node.marking()) : undefined;
  }

  async visit(state: SymbolicState): ReturnType<Visit> {
    const { completion, overfills, deadEnds, livelocks } = this.concerns;
    const { states, questions } = this.allowance;
    if (this.graph.states.length > states || this.net.regions.formulas.questions > questions)
      throw new OutOfBudget("bound");
    if (await this.isGoal(state)) return "stop";
    const place = overfills ? ([...state.node.tokens].find(([, tokens]) => tokens > 1)?.[0] ?? -1) : -1;
    if (place >= 0 && !this.faults.has(`twice ${place}`)) {
      const fault = { kind: "lack-of-synchronization", path: await pathTo(this.net, state), place } as const;
      await this.record(`twice ${place}`, { fault, shownIn: (node) => smt.truth((node.tokens.get(place) ?? 0) > 1) });
    }
    if (place >= 0 || (await this.isPump(state))) {
      this.hasSkipped = true;
      return "skip";
    }
    const final = livelocks && completion ? this.coveredAt(state.node) : undefined;
    if (final && !this.faults.has(`covers ${final}`)) {
      const shownIn = (node: Node): Region => smt.truth(this.coveredAt(node) === final);
      await this.record(`covers ${final}`, {
        fault: { kind: "improper-completion", path: await pathTo(this.net, state), final },
        shownIn,
      });
    }
    if (deadEnds && !this.hasEnded(state.node)) await this.inspectEnd(state);
    return "expand";
  }

  /** The states that can neither finish nor stop go round for ever. */
  async findLivelocks(): Promise<void> {
    const { graph, net } = this;
    const canEnd = await graph.leadingTo(async (node) =>
      this.hasEnded(node) || this.coveredAt(node) ? smt.TRUE : net.regions.of(smt.not(await graph.live(node))),
    );
    const explained = new Set<Node>();
    for (const state of graph.states) {
      const { node, region } = state;
      if (explained.has(node) || !(await net.regions.exceeds(region, canEnd.get(node)!))) continue;
      const later = new Set([node]);
      for (const at of later) for (const next of at.successors.values()) later.add(next);
      for (const at of later) explained.add(at);
      const into = smt.not(canEnd.get(node)!);
      const entry = (await valuedRun(net, await pathTo(net, state, into), { into }))!;
      const { run, loop } = await this.walkedRound(entry, node);
      const key = `round ${[...new Set(run.path.slice(loop))].sort((a, b) => a - b)}`;
      const shownIn = (at: Node): Region =>
        at.successors.has(run.path[loop]) && canEnd.has(this.twinOf(at))
          ? net.regions.of(smt.not(canEnd.get(this.twinOf(at))!))
          : smt.FALSE;
      // A reduced graph does not tell which of the other states can end.
      if (!this.faults.has(key))
        this.faults.set(key, {
          fault: { kind: "livelock", path: run.path, loop },
          run,
          shownIn: graph.lone ? undefined : shownIn,
        });
    }
  }

  /** The node of this graph for one of a graph with fewer runs. */
  private twinOf({ tokens }: Node): Node {
    return this.graph.nodeOf(tokens);
  }

  /** Goes on from a state without a way out until it comes round, taking the steps that have waited longest. */
  private async walkedRound(entry: ValuedRun, start: Node): Promise<{ run: ValuedRun; loop: number }> {
    const [path, valuations] = [[...entry.path], [...entry.valuations]];
    const nodes = [start];
    for (;;) {
      const [node, from] = [nodes.at(-1)!, valuations.at(-1)!];
      const walked = path.slice(entry.path.length);
      const turns = [...node.successors.keys()].sort((a, b) => walked.lastIndexOf(a) - walked.lastIndexOf(b));
      for (const transition of turns) {
        const step =
          (await valuedRun(this.net, [transition], { from, repeatsFrom: 0 })) ??
          (await valuedRun(this.net, [transition], { from }));
        if (step === undefined) continue;
        path.push(transition);
        valuations.push(step.valuations[1]);
        nodes.push(node.successors.get(transition)!);
        break;
      }
      if (path.length === entry.path.length + walked.length) throw new Error("A state without a way out is dead.");
      const earlier = indicesWhere(nodes.slice(0, -1), (at) => at === nodes.at(-1)).map((at) => at + entry.path.length);
      const same = earlier.find((at) => String(valuations[at]) === String(valuations.at(-1)));
      const loop = same ?? (walked.length >= STEPS_FOR_A_ROUND ? earlier.at(-1) : undefined);
      if (loop !== undefined) return { run: { path, valuations }, loop };
    }
  }

  private async isGoal(state: SymbolicState): Promise<boolean> {
    const { goal } = this.concerns;
    if (goal === undefined) return false;
    const into = await this.graph.where(goal.predicate, state.node);
    if (!(await this.net.regions.exceeds(state.region, this.net.regions.of(smt.not(into))))) return false;
    const fault = { kind: "goal", path: await pathTo(this.net, state, into), ...goal } as const;
    const shownIn = (node: Node): Promise<Region> => this.graph.where(goal.predicate, this.twinOf(node));
    await this.record("goal", { fault, shownIn, endsIn: into }, { into });
    return true;
  }

  private async inspectEnd(state: SymbolicState): Promise<void> {
    const { node, region } = state;
    const live = await this.graph.live(node);
    if (!(await this.net.regions.exceeds(region, live))) return;
    const { isFinal } = this;
    const path = await pathTo(this.net, state, smt.not(live));
    const stopped = node.candidates;
    const faults: Fault[] =
      stopped.length > 0
        ? [{ kind: "deadlock", path, join: stopped[0], isFinal }]
        : faultsOfDeadEnd(this.space, this.concerns.completion, node.marking(), path);
    for (const fault of faults) {
      if (fault.kind === "improper-completion" && this.concerns.livelocks) continue;
      const join = fault.kind === "deadlock" ? fault.join : undefined;
      const { rules } = this.net.structure;
      const shownIn = async (at: Node): Promise<Region> => {
        const waits = join === undefined || rules[join].inputs.some(({ place }) => at.tokens.has(place));
        const twin = this.twinOf(at);
        return waits && !this.hasEnded(at) ? this.net.regions.of(smt.not(await this.graph.live(twin))) : smt.FALSE;
      };
      await this.record(`${fault.kind} ${join}`, { fault, stopped, shownIn }, { into: smt.not(live) });
    }
  }

  /** An earlier state with fewer tokens proves the net unbounded if its valuations, or one of them, come back. */
  private async isPump(state: SymbolicState): Promise<boolean> {
    const { structure, regions } = this.net;
    const { tokens } = state.node;
    if (!this.concerns.pumps) return false;
    const grownSince = (earlier: Node): number[] | undefined => {
      for (const [place, count] of earlier.tokens) if (count > (tokens.get(place) ?? 0)) return undefined;
      const grown = [...tokens.keys()].filter((place) => tokens.get(place) !== earlier.tokens.get(place));
      return grown.length > 0 && grown.every((place) => structure.monotone[place]) ? grown : undefined;
    };
    // A state whose depth is a power of two looks all the way back, which is enough to find some pump of an endless run.
    const farthest = SHORT_PUMP * (state.depth & -state.depth);
    let steps = 0;
    for (
      let later = state, tried = 0;
      later.parent && !later.loop && tried < 3 && steps < farthest;
      later = later.parent
    ) {
      const at = later.parent;
      steps++;
      const places = grownSince(at.node);
      if (!places) continue;
      tried++;
      const path = await pathTo(this.net, state);
      const loop = path.length - steps;
      const run = await valuedRun(this.net, path, { repeatsFrom: loop });
      if (!run && (await regions.exceeds(at.region, state.region))) continue;
      await this.record(
        `grows ${places}`,
        { fault: { kind: "unbounded", path, loop, places } },
        run && { repeatsFrom: loop },
      );
      return true;
    }
    return false;
  }

  private async record(key: string, found: Omit<DataFault, "run">, aim?: Aim): Promise<void> {
    if (this.faults.has(key)) return;
    const run = await valuedRun(this.net, found.fault.path, aim);
    if (run === undefined) throw new Error("A symbolic state has no run with values.");
    if (this.faults.size === 0) {
      const questions = this.net.regions.formulas.questions + QUESTIONS_FOR_MORE;
      this.allowance = { states: this.graph.states.length + STATES_FOR_MORE, questions };
    }
    this.faults.set(key, { ...found, run, isBroad: this.graph.lone !== undefined });
  }
}
