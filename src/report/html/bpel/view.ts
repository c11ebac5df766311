import type { BpelFinding } from "../../../check/bpel/findings.js";
import type { Budget } from "../../../core/budget.js";
import type { Origin } from "../../../core/origin.js";
import type { BpelModel } from "../../../formats/bpel/model.js";
import { board, type Scene } from "../board.js";
import { deadStepsScene, findingScene } from "../findings.js";
import type { Highlight } from "../marks.js";
import { markup, type Html } from "../markup.js";
import { lineKey, sourceListing } from "../source-listing.js";

/** The process's source with each finding marked on its lines, beside the picture of the essential path. */
export async function bpelView(
  { documents, bpel }: BpelModel,
  findings: readonly BpelFinding[],
  budget: Budget,
): Promise<Html> {
  const keyOf = ({ line }: Origin): string => lineKey(line!);
  const dead = findings.filter(({ finding }) => finding.kind === "dead-transition");
  const scenes: Scene[] = [];
  for (const { finding, origins, witness } of findings) {
    if (finding.kind === "dead-transition") continue;
    const scene = await findingScene(finding, budget, (_, event) => keyOf(witness[event]));
    const faults = origins.map((origin): Highlight => ({ key: keyOf(origin), mark: "fault" }));
    const having = (isVisited: boolean): Highlight[] =>
      scene.highlights.filter(({ mark }) => (mark === "visited") === isVisited);
    scenes.push({ ...scene, highlights: [...having(false), ...faults, ...having(true)] });
  }
  if (dead.length > 0)
    scenes.push(
      deadStepsScene(
        dead.map(({ finding }) => finding),
        dead.map(({ origins }) => keyOf(origins[0])),
      ),
    );
  if (scenes.length === 0) scenes.push({ title: "Process", story: markup`<h2>${bpel.name}</h2>`, highlights: [] });
  const linked = findings.flatMap(({ origins, witness }) => [...origins, ...witness]).map(({ line }) => line!);
  return board(
    { title: "Source", picture: sourceListing({ text: documents.text, linked, highlights: scenes[0].highlights }) },
    scenes,
  );
}
