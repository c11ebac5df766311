import type { BpmnExplained } from "../../../check/bpmn/findings.js";
import type { Inquiry } from "../../../check/bpmn/inquiry.js";
import type { Finding } from "../../../check/finding.js";
import type { CheckResult } from "../../../check/result.js";
import { sumOf } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import { counted } from "../../../core/wording.js";
import type { Fault } from "../../../explain/fault.js";
import { waitOf } from "../../../explain/locate.js";
import { diagramOf, type Diagram } from "../../../formats/bpmn/diagram.js";
import type { BpmnModel } from "../../../formats/bpmn/read.js";
import { runOf } from "../../../net/net-run.js";
import { fire, tokensAfter } from "../../../net/structure.js";
import { propertiesText } from "../../text/check.js";
import { board, type Replay, type Scene, type Tokens } from "../board.js";
import { deadStepsScene, findingScene, LONGEST_TRACED } from "../findings.js";
import type { Highlight } from "../marks.js";
import { embedded, markup, type Html } from "../markup.js";
import { sharedScript } from "../shared-scripts.js";
import { viewer } from "../viewer.js";
import style from "./diagram.generated.js";
import { diagramSvg } from "./picture.js";

/** With more flow nodes bpmn-js holds the page up for seconds, so the plain drawing stays. */
const MOST_IN_NOTATION = 1_500;
/** Shapes and edges. */
const MOST_DRAWN = 15_000;
/** Characters. */
const LONGEST_DRAWN_FILE = 20_000_000;

const FAULT_WORDS = new Map([
  ["deadlock", { word: "✕ stuck", meaning: "waits for ever" }],
  ["lack-of-synchronization", { word: "✕ twice", meaning: "two tokens meet here" }],
  ["improper-completion", { word: "✕ twice", meaning: "this end is reached twice" }],
]);

/** The findings on the user's own diagram. */
export async function bpmnView(
  model: BpmnModel,
  explained: readonly BpmnExplained[],
  result: CheckResult,
  budget: Budget,
): Promise<Html> {
  const diagram = drawable(model);
  const scenes: Scene[] = [];
  let replayed = 0;
  for (const { finding, fault, inquiry } of explained) {
    if (!fault || !inquiry) continue;
    const scene = await findingScene(finding, budget);
    if (!diagram) {
      scenes.push(scene);
      continue;
    }
    const [strong, weak] = ownMarks(finding, fault, inquiry);
    replayed += fault.path.length;
    scenes.push({
      ...scene,
      highlights: [...strong, ...scene.highlights, ...weak],
      replay:
        replayed > LONGEST_TRACED
          ? { initial: Object.entries(finding.marking ?? {}), steps: [] }
          : replayOf(finding, fault, inquiry),
    });
  }
  const dead = result.findings.filter(({ kind }) => kind === "dead-transition");
  if (dead.length > 0)
    scenes.push(
      deadStepsScene(
        dead,
        dead.map(({ elements }) => elements[0]),
      ),
    );
  const heading = result.verdict === "holds" ? "No fault found" : "Not decided";
  if (scenes.length === 0) scenes.push({ title: "Diagram", story: markup`<h2>${heading}</h2>`, highlights: [] });

  const properties = propertiesText(result).map((line) => markup`<p class="aside">${line}</p>`);
  if (!diagram) {
    const excuse = `The diagram, with ${counted(model.bpmn.nodes.length, "node")}, is too large to draw.`;
    return markup`${properties}${board({ title: "Diagram" }, scenes)}<p class="aside">${excuse}</p>`;
  }
  const { planes, xml, isLaidOut } = diagram;
  const tokens = new Map(Object.entries(explained[0]?.finding.marking ?? {}));
  const drawing = viewer(diagramSvg(planes, scenes[0].highlights, tokens), "The BPMN diagram").needing(style);
  const notation =
    model.bpmn.nodes.length <= MOST_IN_NOTATION &&
    markup`<div class="bpmn-source" hidden>${embedded(xml)}</div>`.needing(await sharedScript("whynet-bpmn.js"));
  const title = isLaidOut ? "Diagram (laid out, since the file has none)" : "Diagram";
  return markup`${properties}${board({ title, picture: drawing }, scenes)}${notation}`;
}

function drawable({ text, bpmn }: BpmnModel): Diagram | undefined {
  if (bpmn.nodes.length > MOST_DRAWN / 2 || text.length > LONGEST_DRAWN_FILE) return undefined;
  const diagram = diagramOf(text, bpmn);
  const parts = sumOf(diagram.planes, ({ shapes, edges }) => shapes.length + edges.length);
  return parts <= MOST_DRAWN ? diagram : undefined;
}

/** Where the fault shows, and then the flows that were taken, passed over or waited for. */
function ownMarks(finding: Finding, fault: Fault, { space, translation }: Inquiry): [Highlight[], Highlight[]] {
  const { spots, steps } = translation;
  const run = runOf(space.structure, fault.path);
  const flowsAt = (places: readonly number[]): string[] =>
    places.flatMap((place) => (spots[place].flow ?? spots[place].message)?.origin.id ?? []);
  const words = FAULT_WORDS.get(finding.kind);
  const missing =
    fault.kind === "deadlock" && fault.join !== undefined
      ? waitOf(space.structure, fault.join, run.marking).missing
      : [];
  const witness = finding.explanation?.run;
  const taken = fault.path.flatMap((step, event) =>
    witness?.[event].stage === "unrelated" ? [] : flowsAt(steps[step].to),
  );
  const rivals = (finding.explanation?.steps ?? []).flatMap(({ instead, event }) =>
    instead ? run.events[event].alternatives : [],
  );
  const passedOver = rivals.flatMap((rival) => steps[rival].chosen ?? []).map(({ origin }) => origin.id);
  return [
    [
      ...(words ? [{ key: finding.elements[0], mark: "fault", ...words } as const] : []),
      ...flowsAt(missing).map((key): Highlight => ({
        key,
        mark: "passed-over",
        word: "missing",
        meaning: "the token that never comes",
      })),
    ],
    [
      ...taken.map((key): Highlight => ({ key, mark: "visited" })),
      ...passedOver.map((key): Highlight => ({ key, mark: "passed-over" })),
    ],
  ];
}

function replayOf({ loop }: Finding, { path }: Fault, { space, translation }: Inquiry): Replay {
  const tokens = space.initial.slice();
  const steps = path.map((step) => {
    const changing = space.structure.rules[step].changes.filter(
      (change) => tokensAfter(change, tokens) !== tokens[change.place],
    );
    fire(space.structure, step, tokens);
    const changes = changing.flatMap(({ place }): Tokens[] => {
      const { kind, suffix, origin } = translation.spots[place];
      return kind === "memory" || suffix === "start" ? [] : [[origin.id, tokens[place]]];
    });
    const { id, name = id } = translation.steps[step].origin;
    return { key: id, label: name, changes };
  });
  return { initial: [], steps, loop };
}
