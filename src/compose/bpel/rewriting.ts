import type { Budget } from "../../core/budget.js";
import { readProcess } from "../../formats/bpel/activities.js";
import type { BpelDocuments } from "../../formats/bpel/documents.js";
import { refusal } from "../../formats/bpel/names.js";
import { Reading } from "../../formats/bpel/reading.js";
import { durationAttribute, readDuration } from "../../formats/wiring/duration.js";
import { child, type XmlElement } from "../../formats/xml/element.js";
import { controlNet, type ControlNet } from "../../process/bpel/control.js";
import { rememberingBpel } from "../../process/memory/of-bpel.js";

const TAKES_TIME = new Set([
  "empty",
  "opaqueActivity",
  "assign",
  "invoke",
  "reply",
  "receive",
  "validate",
  "extensionActivity",
]);
const LINKS = new Set(["targets", "sources", "target", "source"]);

/** The id by which a topology knows an activity. */
function idOf({ attributes }: XmlElement): string | undefined {
  return attributes["wsu:id"] ?? attributes.name;
}

/** The name of an activity in one round of an unrolled loop. Rounds count from 0. */
export function inRound(id: string, round: number): string {
  return `${id}[${round + 1}]`;
}

/**
 * The net of a process in which an activity with a `duration` attribute has a wait beside it, and each `forEach` for
 * which `roundsOf` has a number is written out that many times.
 */
export function rewrittenNet(
  documents: BpelDocuments,
  budget: Budget,
  roundsOf?: (id?: string) => number | undefined,
): ControlNet {
  const adopted = (
    element: XmlElement,
    parent: XmlElement | undefined,
    childrenOf: (own: XmlElement) => XmlElement[],
  ): XmlElement => {
    const own = { ...element, parent, children: [] as XmlElement[] };
    own.children = childrenOf(own);
    return own;
  };
  const copy = (element: XmlElement, parent: XmlElement | undefined, round?: number): XmlElement => {
    budget.check();
    const copies = (elements: readonly XmlElement[], own: XmlElement): XmlElement[] =>
      elements.map((each) => copy(each, own, round));
    const links = element.children.filter(({ name }) => LINKS.has(name));
    const rounds = element.name === "forEach" ? roundsOf?.(idOf(element)) : undefined;
    const scope = child(element, "scope");
    if (rounds !== undefined && scope !== undefined) {
      if (round !== undefined || child(element, "completionCondition"))
        throw refusal(
          element,
          "A <forEach> over participants is not supported inside another, nor with a completion condition.",
        );
      const name = element.attributes.parallel === "yes" ? "flow" : "sequence";
      return adopted({ ...element, name }, parent, (own) => [
        ...copies(links, own),
        ...Array.from({ length: rounds }, (_, each) => copy(scope, own, each)),
      ]);
    }
    const id = /^(receive|reply|invoke|onMessage|onEvent)$/.test(element.name) && roundsOf ? idOf(element) : undefined;
    const attributes = id
      ? { ...element.attributes, name: round === undefined ? id : inRound(id, round) }
      : element.attributes;
    const duration = durationAttribute(element);
    if (duration === undefined || element.name === "literal") {
      return adopted({ ...element, attributes }, parent, (own) =>
        own.name === "literal" ? [...element.children] : copies(element.children, own),
      );
    }
    if (!TAKES_TIME.has(element.name))
      throw refusal(element, `A duration belongs on a basic activity, not on <${element.name}>.`);
    readDuration(duration, { line: element.line, column: element.column });
    const bare = (name: string, more = {}): XmlElement => {
      const kept = Object.entries(attributes).filter(([key]) => /^(xmlns|suppressJoinFailure|joinCondition)/.test(key));
      return { ...element, name, attributes: { ...Object.fromEntries(kept), ...more } };
    };
    return adopted(bare("sequence"), parent, (own) => {
      const name = `${idOf(element) ?? element.name} takes ${duration}`;
      const wait = adopted(bare("wait", { name, for: `'${duration}'`, joinCondition: undefined }), own, () => []);
      const activity = adopted({ ...element, attributes }, own, (inner) =>
        copies(
          element.children.filter((each) => !links.includes(each)),
          inner,
        ),
      );
      return [...copies(links, own), ...(element.name === "receive" ? [activity, wait] : [wait, activity])];
    });
  };
  const control = controlNet(
    readProcess(new Reading({ ...documents, process: copy(documents.process, undefined) })),
    budget,
  );
  return rememberingBpel(control, budget) ?? control;
}
