import "bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css";
import "bpmn-js/dist/assets/bpmn-js.css";
import "bpmn-js/dist/assets/diagram-js.css";
import Modeler from "bpmn-js/lib/Modeler";
import type Canvas from "diagram-js/lib/core/Canvas";
import type ElementRegistry from "diagram-js/lib/core/ElementRegistry";
import type Overlays from "diagram-js/lib/features/overlays/Overlays";
import type { BadInput, CheckResult, Finding } from "whynet/browser";
import trip from "../../nets/trip.bpmn";
import type { Answer, Question } from "./worker.js";

const VERDICTS = { holds: "Sound", violated: "Not sound", unknown: "Undecided" };

const modeler = new Modeler({ container: "#canvas" });
const canvas = modeler.get<Canvas>("canvas");
const elements = modeler.get<ElementRegistry>("elementRegistry");
const overlays = modeler.get<Overlays>("overlays");
const [verdict, list] = [
  document.querySelector<HTMLElement>("#verdict")!,
  document.querySelector<HTMLElement>("#findings")!,
];

const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
/** Counts the edits, so that an answer about an earlier drawing is dropped. */
let version = 0;
let xml = "";

modeler.on(["import.done", "commandStack.changed"], async ({ error }: { error?: Error }) => {
  const edited = ++version;
  if (error) return;
  // The repairs on the page are for the earlier drawing.
  [verdict.ariaBusy, list.inert] = ["true", true];
  xml = (await modeler.saveXML()).xml!;
  worker.postMessage({ version: edited, xml } satisfies Question);
});

worker.onmessage = async ({ data }: MessageEvent<Answer>) => {
  if (data.version !== version) return;
  if ("repaired" in data) await modeler.importXML(data.repaired);
  else show(data.result);
};

function show(result: CheckResult | BadInput): void {
  [verdict.ariaBusy, list.inert] = ["false", false];
  if ("error" in result) {
    [verdict.className, verdict.textContent] = ["unknown", "Not checked"];
    list.replaceChildren(make("li", result.error.message));
    return mark(result.error.element ? [result.error.element] : []);
  }
  [verdict.className, verdict.textContent] = [result.verdict, VERDICTS[result.verdict]];
  const notes = result.verdict === "unknown" ? result.notes.map((note) => make("li", note)) : [];
  list.replaceChildren(...result.findings.map(itemOf), ...notes);
  mark(result.findings[0]?.elements ?? [], result.findings[0]?.explanation);
}

function itemOf({ message, elements: involved, explanation, repairs = [] }: Finding): HTMLElement {
  const item = make("li", `${message}.`);
  item.append(make("button", "Show", () => mark(involved, explanation)));
  for (const repair of repairs)
    item.append(
      make("button", repair.description, () => worker.postMessage({ version, xml, repair } satisfies Question)),
    );
  return item;
}

/** Colours the elements of a finding, and numbers the steps of its essential path. */
function mark(involved: readonly string[], explanation?: Finding["explanation"]): void {
  const steps = explanation?.steps ?? [];
  overlays.remove({ type: "step" });
  for (const { id } of elements.getAll()) {
    const markers = { fault: involved.includes(id), path: steps.some(({ transition }) => transition === id) };
    for (const [marker, isOn] of Object.entries(markers)) canvas[isOn ? "addMarker" : "removeMarker"](id, marker);
  }
  steps.forEach(({ transition, role }, index) => {
    const html = Object.assign(make("span", `${index + 1} ${role}`), { className: `step ${role}` });
    if (elements.get(transition)) overlays.add(transition, "step", { html, position: { top: -20, left: 0 } });
  });
}

/** The names in a message are the user's, so they are set as text. */
function make(tag: string, textContent: string, onclick: (() => void) | null = null): HTMLElement {
  return Object.assign(document.createElement(tag), { textContent, onclick });
}

document.querySelector<HTMLInputElement>("#open")!.onchange = async ({ target }) => {
  const [file] = (target as HTMLInputElement).files!;
  if (file) await modeler.importXML(await file.text()).catch((error: Error) => show({ model: file.name, error }));
};

await modeler.importXML(trip);
canvas.scroll({ dx: 110, dy: 60 });
