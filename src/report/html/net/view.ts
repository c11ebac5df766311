import type { Finding } from "../../../check/finding.js";
import type { Explained } from "../../../check/findings.js";
import type { Budget } from "../../../core/budget.js";
import { counted } from "../../../core/wording.js";
import type { Fault } from "../../../explain/fault.js";
import { runOf } from "../../../net/net-run.js";
import { initialMarking, type Net } from "../../../net/net.js";
import { compile, type Structure } from "../../../net/structure.js";
import { board, type Scene } from "../board.js";
import { deadStepsScene, findingScene } from "../findings.js";
import { markup, type Html } from "../markup.js";
import { viewer } from "../viewer.js";
import { CloseUps } from "./close-up.js";
import { nodeKey, transitionNode, type NodeIndex } from "./geometry.js";
import { graphvizLayout } from "./graphviz-layout.js";
import { netSvg, type Look } from "./picture.js";
import { isDrawable, MOST_DRAWN, wholePicture } from "./whole.js";
import { contextNodes, nodeMarks, replayOf, tokensOf } from "./witness.js";

/** A net with more nodes cannot be read at a glance, so each finding gets a close-up. */
const MOST_AT_A_GLANCE = 24;
const MOST_AT_A_GLANCE_AS_DRAWN = 60;
/** Steps of all witnesses together that a page replays and traces on the model. */
const MOST_REPLAYED = 10_000;

type NetScene = Scene & Look;

/** The findings on a picture of their net. */
export async function netView(net: Net, explained: readonly Explained[], budget: Budget): Promise<Html> {
  const nodes = [...net.places, ...net.transitions];
  const isDrawn = nodes.every(({ origin }) => origin.position !== undefined);
  const isSmall = nodes.length <= (isDrawn ? MOST_AT_A_GLANCE_AS_DRAWN : MOST_AT_A_GLANCE);
  const scenes = await new Director(net, !isSmall, budget).scenes(explained);
  const picture = (await wholePicture(net, budget))?.(scenes[0]);
  const excuse = `The whole net, with ${counted(nodes.length, "node")}, is too large to draw in the time allowed.`;
  return markup`${board({ title: picture ? "Model" : "Surroundings", picture }, scenes)}${!picture && markup`<p class="aside">${excuse}</p>`}`;
}

/** Makes the scenes of one net. */
class Director {
  private replayed = 0;
  private compiled: Structure | undefined;
  private closeUps: CloseUps | undefined;

  constructor(
    private readonly net: Net,
    private readonly wantsCloseUps: boolean,
    private readonly budget: Budget,
  ) {}

  private get structure(): Structure {
    return (this.compiled ??= compile(this.net));
  }

  async scenes(explained: readonly Explained[]): Promise<NetScene[]> {
    const scenes: NetScene[] = [];
    const dead = explained.map(({ finding }) => finding).filter(({ kind }) => kind === "dead-transition");
    for (const one of explained) {
      if (one.fault !== undefined && this.isTooLate)
        scenes.push({ ...(await findingScene(one.finding, this.budget)), highlights: [], marking: [] });
      else if (one.fault !== undefined) scenes.push(await this.ofFault(one, one.fault));
      else if (one.finding.kind !== "dead-transition")
        scenes.push(this.atStart(await findingScene(one.finding, this.budget)));
    }
    if (dead.length > 0) scenes.push(await this.ofDeadSteps(dead));
    if (scenes.length > 0) return scenes;
    return [this.atStart({ title: "Model", story: markup`<h2>The model with its first tokens</h2>`, highlights: [] })];
  }

  /** Marking a finding on a net that is not drawn whole takes time, and serves only its close-up. */
  private get isTooLate(): boolean {
    return this.budget.secondsLeft <= 0 && !isDrawable(this.net);
  }

  private async ofFault(explained: Explained, fault: Fault): Promise<NetScene> {
    const { net, structure } = this;
    const run = runOf(structure, fault.path);
    const marks = nodeMarks(structure, explained, fault, run);
    const highlights = marks.map(({ node, ...mark }) => ({ key: nodeKey(net, node), ...mark }));
    const look = { highlights, marking: run.marking };
    const keyAt = (event: number): string => nodeKey(net, transitionNode(net, fault.path[event]));
    const scene = await findingScene(explained.finding, this.budget, (_, event) => keyAt(event));
    const wanted = marks.filter(({ mark }) => mark !== "visited").map(({ node }) => node);
    const visited = new Set(marks.filter(({ mark }) => mark === "visited").map(({ node }) => node));
    const closeUp = await this.closeUp(wanted, contextNodes(structure, explained, fault, run), visited, look);
    const isReplayed = this.replayed + fault.path.length <= MOST_REPLAYED;
    if (isReplayed) this.replayed += fault.path.length;
    const replay = isReplayed
      ? replayOf(structure, fault.path, explained.finding.loop)
      : { initial: tokensOf(net, run.marking), steps: [] };
    const kept = isReplayed ? highlights : highlights.filter(({ mark }) => mark !== "visited");
    return { ...scene, ...look, highlights: kept, closeUp, replay };
  }

  private async ofDeadSteps(findings: readonly Finding[]): Promise<NetScene> {
    const { net } = this;
    const byId = new Map(net.transitions.map(({ origin }, index) => [origin.id, transitionNode(net, index)]));
    const nodes = findings.map(({ elements }) => byId.get(elements[0]) ?? -1);
    const scene = this.atStart(
      deadStepsScene(
        findings,
        nodes.map((node) => nodeKey(net, node)),
      ),
    );
    const shown = nodes.filter((node) => node >= 0).slice(0, 4);
    const highlights = scene.highlights.slice(0, MOST_DRAWN);
    return { ...scene, highlights, closeUp: await this.closeUp(shown, [], new Set(), scene) };
  }

  private atStart(scene: Scene): NetScene {
    const marking = initialMarking(this.net);
    return { ...scene, marking, replay: { initial: tokensOf(this.net, marking), steps: [] } };
  }

  private async closeUp(
    wanted: readonly NodeIndex[],
    context: readonly NodeIndex[],
    visited: ReadonlySet<NodeIndex>,
    look: Look,
  ): Promise<Html | undefined> {
    if (!this.wantsCloseUps || wanted.length === 0 || this.budget.secondsLeft <= 0) return undefined;
    const excerpt = (this.closeUps ??= new CloseUps(this.net)).around(wanted, context, visited);
    const layout = await graphvizLayout(this.net, excerpt, this.budget);
    return layout && viewer(netSvg(this.net, excerpt, layout, look), "Close-up of the model");
  }
}
