import type { ChartStep, ComposeFinding } from "../../../compose/result.js";
import { showSeconds } from "../../../compose/time/wording.js";
import { counted, shortened } from "../../../core/wording.js";
import { textWidth } from "../labels.js";
import { badgeShape, eventKey, MARKS, selectable, type Mark } from "../marks.js";
import { markup, type Content, type Html } from "../markup.js";
import { viewer } from "../viewer.js";
import style from "./style.generated.js";

const FONT = 13;
const ROW = 42;
const BOX = 24;
const TOP = 62;
const LONGEST_LABEL = 44;
/** A longer run is drawn without its inner steps, and then without the messages that are not essential. */
const MOST_ROWS = 60;
/** Of a longer essential path, the end is drawn. */
const MOST_ESSENTIAL_ROWS = 500;

interface Row {
  readonly party: string;
  readonly label: string;
  readonly step?: ChartStep;
  readonly mark?: Mark;
  /** The steps left out before it. */
  readonly skipped: number;
}

/** A run with a lifeline for each party, the times on the left and each queue's content on the right. */
export function sequenceChart(finding: ComposeFinding, everyone: readonly string[]): Html {
  const rows = rowsOf(finding);
  const involved = new Set(rows.flatMap(({ party, step }) => [party, step?.partner]));
  const parties = everyone.filter((party) => involved.has(party));
  const times = rows.map(({ step }, at) =>
    step?.time === undefined || step.time === rows[at - 1]?.step?.time
      ? ""
      : step.time === 0
        ? "start"
        : showSeconds(step.time),
  );
  const notes = rows.map(({ step }) => noteOf(step));
  let right = textWidth([" ", ...times], FONT) + 20;
  const lanes = new Map(
    parties.map((party) => {
      const labels = rows.flatMap((row) => (row.party === party ? row.label : []));
      const width = Math.max(110, textWidth([shortened(party, LONGEST_LABEL), ...labels], FONT) + 60);
      return [party, (right += width) - width / 2];
    }),
  );
  const [width, height] = [
    Math.ceil(right + textWidth(["Queues and values", ...notes], FONT) + 24),
    TOP + rows.length * ROW,
  ];
  const y = (row: number): number => TOP + row * ROW + BOX / 2;
  const half = (label: string): number => textWidth([label], FONT) / 2 + 9;
  const rowOf = new Map(rows.map(({ step }, at) => [step?.event, at]));
  const received = new Set(finding.chart.map(({ sentAt }) => sentAt));

  const arrows = rows.map(({ party, label, step }, at): Content => {
    const isUnread = step?.kind === "send" && !received.has(step.event);
    const from = isUnread ? at : step?.sentAt === undefined ? undefined : rowOf.get(step.sentAt);
    if (from === undefined) return undefined;
    const [source, target] = [lanes.get(rows[from].party)!, lanes.get(isUnread ? step.partner! : party)!];
    const way = Math.sign(target - source) || 1;
    const [x1, x2] = [
      source + way * half(rows[from].label),
      target - (source === target ? -1 : way) * (isUnread ? 8 : half(label)),
    ];
    const angle = (Math.atan2(y(at) - y(from), x2 - x1) * 180) / Math.PI;
    return markup`<g class="${isUnread ? "message unread" : "message"}"><path d="M${x1} ${y(from)}L${x2} ${y(at)}"/><path class="head" d="M0 0l-9 -4v8z" transform="translate(${x2} ${y(at)}) rotate(${angle.toFixed(1)})"/></g>`;
  });
  const boxes = rows.map(({ party, label, step, mark }, at) => {
    const [x, reach] = [lanes.get(party)!, half(label)];
    const word = step === undefined ? "✕ blocked" : mark ? MARKS[mark].word : "";
    const title = `${party}: ${step?.name ?? label}${step?.line ? ` (line ${step.line})` : ""}`;
    return markup`<g class="step ${step?.kind ?? "blocked"}"${selectable(step ? eventKey(step.event) : `blocked ${at}`, mark)} transform="translate(${x} ${y(at)})"><title>${title}</title><rect class="shape" x="${-reach}" y="${-BOX / 2}" width="${2 * reach}" height="${BOX}" rx="${step?.message ? BOX / 2 : 4}"/><text y="4.5">${label}</text><g transform="translate(${reach + 16} ${-BOX / 2 + 3})"><g class="badge">${badgeShape(word)}</g></g></g>`;
  });
  const loopRow = rows.findIndex(({ step }) => step !== undefined && step.event >= (finding.loop ?? Infinity));
  const margins = rows.map(({ skipped }, at) => {
    const above = [skipped > 0 && `${counted(skipped, "step")} left out`, at === loopRow && "repeats from here"]
      .filter(Boolean)
      .join("; ");
    return markup`${(times[at] !== "" || above !== "") && markup`<path class="rule" d="M0 ${y(at) - ROW / 2}H${width}"/>`}<text class="time" x="4" y="${y(at) + 4.5}">${times[at]}</text><text class="note" x="${right + 10}" y="${y(at) + 4.5}">${notes[at]}</text>${above !== "" && markup`<text class="aside" x="${right + 10}" y="${y(at) - 10}">${above}</text>`}`;
  });
  const lifelines = parties.map((party) => {
    const [x, reach] = [lanes.get(party)!, half(shortened(party, LONGEST_LABEL)) + 8];
    return markup`<g class="lifeline"><path d="M${x} 30V${height}"/><rect x="${x - reach}" y="2" width="${2 * reach}" height="28" rx="4"/><text x="${x}" y="21">${shortened(party, LONGEST_LABEL)}</text></g>`;
  });
  const svg = markup`<svg xmlns="http://www.w3.org/2000/svg" class="sequence" viewBox="0 0 ${width} ${height}" width="${width}" height="${height}">${margins}<text class="aside" x="${right + 10}" y="21">Queues and values</text>${lifelines}${arrows}${boxes}</svg>`;
  return viewer(svg, "Sequence chart").needing(style);
}

function rowsOf({ chart, explanation, blocked }: ComposeFinding): Row[] {
  const roles = new Map(explanation.steps.map(({ event, role }) => [event, role]));
  const sources = new Set(chart.flatMap(({ event, sentAt }) => (roles.has(event) ? (sentAt ?? []) : [])));
  const isEssential = ({ event, sentAt }: ChartStep): boolean =>
    roles.has(event) || sources.has(event) || roles.has(sentAt ?? -1);
  const filters = [(): boolean => true, (step: ChartStep): boolean => isEssential(step) || step.message !== undefined];
  const isShown = filters.find((filter) => chart.filter(filter).length <= MOST_ROWS) ?? isEssential;
  let previous = -1;
  let room = MOST_ESSENTIAL_ROWS;
  const first = chart.findLastIndex((step) => isShown(step) && --room < 0) + 1;
  const rows = chart.flatMap((step, at): Row[] => {
    if (at < first || !isShown(step)) return [];
    const skipped = isShown === isEssential ? at - previous - 1 : 0;
    previous = at;
    const label = shortened(step.message === undefined ? step.name : `${step.kind} ${step.message}`, LONGEST_LABEL);
    return [{ party: step.party, label, step, mark: roles.get(step.event), skipped }];
  });
  const stuck = blocked
    .slice(0, MOST_ROWS)
    .map(({ party, name }): Row => ({ party, label: shortened(name, LONGEST_LABEL), mark: "fault", skipped: 0 }));
  return [...rows, ...stuck];
}

function noteOf(step?: ChartStep): string {
  const values = Object.entries(step?.values ?? {}).map(([name, value]) => `${name} = ${value}`);
  const queue = step?.queue && `${step.queue.name}: ${step.queue.messages.join(", ") || "empty"}`;
  return shortened([...(queue ? [queue] : []), ...values].join("; "), 2 * LONGEST_LABEL);
}
