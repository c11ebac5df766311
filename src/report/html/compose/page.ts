import type { ComposeFinding, ComposeResult } from "../../../compose/result.js";
import type { Budget } from "../../../core/budget.js";
import { counted } from "../../../core/wording.js";
import {
  annotated,
  composeHeadline,
  describeCommunication,
  describeCompatibility,
  describeMeasure,
  describeProperty,
  describeWarning,
} from "../../text/compose.js";
import { KIND_TITLES } from "../../text/findings.js";
import { board, type Scene } from "../board.js";
import { findingScene } from "../findings.js";
import { markup, prose, type Content, type Html } from "../markup.js";
import { fileName, renderPage, SIGNS } from "../page.js";
import { eventKey } from "../marks.js";
import { sequenceChart } from "./chart.js";
import style from "./style.generated.js";

const MOST_SCENES = 40;

/** The answers, then each run as a sequence chart beside its essential path. */
export async function composePage(result: ComposeResult, budget: Budget): Promise<string> {
  const { model, verdict, parties, warnings, notes, stats } = result;
  const scenes: Scene[] = [];
  for (const [title, subtitle, finding] of runsOf(result).slice(0, MOST_SCENES)) {
    const scene = await findingScene(annotated(finding), budget, (_, event) => eventKey(event));
    scenes.push({ ...scene, title, subtitle: subtitle ?? scene.subtitle, closeUp: sequenceChart(finding, parties) });
  }
  return renderPage({
    subject: model,
    verdict,
    headline: `${fileName(model)}: ${composeHeadline(result)}`,
    body: [answers(result), scenes.length > 0 && board({ title: "Sequence chart" }, scenes)],
    notes: [...warnings.map((warning) => describeWarning(warning, model)), ...notes],
    facts: [counted(parties.length, "party", "parties"), counted(stats.states, "state")],
  });
}

type TitledRun = readonly [title: string, subtitle: string | undefined, finding: ComposeFinding];

function runsOf({ findings, properties, measures, communication }: ComposeResult): TitledRun[] {
  const run = (title: string, subtitle: string | undefined, finding?: ComposeFinding): TitledRun[] =>
    finding ? [[title, subtitle, finding]] : [];
  const models = communication ? [communication, ...(communication.rejected ?? [])] : [];
  return [
    ...findings.flatMap((each) =>
      run(each.property === undefined ? KIND_TITLES[each.kind] : "Counterexample", each.property, each),
    ),
    ...Object.entries(properties).flatMap(([name, { verdict, witness }]) =>
      verdict === "violated" ? [] : run(verdict === "holds" ? "Example" : "Open case", name, witness),
    ),
    ...Object.entries(measures).flatMap(([name, each]) => [
      ...run("Least time", name, each.minWitness),
      ...run("Greatest time", name, each.maxWitness),
    ]),
    ...models.flatMap(({ model, missed }) => run("Missed run", `under ${model}`, missed)),
  ];
}

function answers(result: ComposeResult): Html {
  const { communication, compatibility, properties, measures } = result;
  const row = (name: string, content: Content): Html => markup`<dt><bdi>${name}</bdi></dt><dd>${content}</dd>`;
  return markup`<dl class="answers">${[
    communication && row("Communication", describeCommunication(communication)),
    compatibility && row("Compatibility", describeCompatibility(result)),
    Object.entries(properties).map(([name, property]) =>
      row(
        name,
        markup`<b data-answer="${property.verdict}">${SIGNS[property.verdict]} ${property.verdict}.</b> ${prose(describeProperty(property))}`,
      ),
    ),
    Object.entries(measures).map(([name, measure]) => row(name, describeMeasure(measure))),
  ]}</dl>`.needing(style);
}
