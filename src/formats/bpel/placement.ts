import { listed } from "../../core/wording.js";
import type { XmlElement } from "../xml/element.js";
import { refusal } from "./names.js";
import type { Reading } from "./reading.js";

const HOLDS_ACTIVITIES = new Set(
  (
    "case catch catchAll compensationHandler else elseif flow forEach if onAlarm onEvent onMessage otherwise process " +
    "repeatUntil scope sequence terminationHandler then while"
  ).split(" "),
);

/** Where the parts that bear on a run belong, in any version of the language. */
const PARENTS = new Map(
  Object.entries({
    case: ["switch"],
    catch: ["faultHandlers", "invoke"],
    catchAll: ["faultHandlers", "invoke"],
    compensationHandler: ["scope", "invoke", "process"],
    copy: ["assign"],
    correlation: ["correlations"],
    else: ["if"],
    elseif: ["if"],
    eventHandlers: ["scope", "process"],
    faultHandlers: ["scope", "process"],
    onAlarm: ["pick", "eventHandlers"],
    onEvent: ["eventHandlers"],
    onMessage: ["pick", "eventHandlers"],
    otherwise: ["switch"],
    terminationHandler: ["scope", "process"],
  }),
);

const SINGLE = new Set(
  (
    "catchAll compensationHandler completionCondition condition else eventHandlers faultHandlers from joinCondition " +
    "otherwise terminationHandler to transitionCondition"
  ).split(" "),
);

/** Refuses an element that the reader would pass over, since it stands in the wrong place or repeats a single one. */
export function refuseMisplaced(reading: Reading, element: XmlElement, isActivity: boolean): void {
  const { name, parent } = element;
  // Editors leave an <empty/> in odd places, and nothing is lost by passing it over.
  if (!parent || (name === "empty" && element.children.length === 0)) return;
  if (isActivity && !HOLDS_ACTIVITIES.has(parent.name))
    throw refusal(element, `This <${name}> stands in a <${parent.name}>, which holds no activities.`);
  const parents = PARENTS.get(name);
  if (parents && !parents.includes(parent.name)) {
    const tags = parents.map((tag) => `<${tag}>`);
    throw refusal(element, `This <${name}> stands in a <${parent.name}>, but belongs in ${listed(tags, "or")}.`);
  }
  const first = SINGLE.has(name) ? reading.child(parent, name)! : element;
  if (first !== element)
    throw refusal(element, `The <${parent.name}> may have only one <${name}>, and has another in line ${first.line}.`);
}
