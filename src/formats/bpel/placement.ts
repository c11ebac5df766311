import { didYouMean } from "../../core/errors.js";
import { listed } from "../../core/wording.js";
import type { XmlElement } from "../xml/element.js";
import { refusal } from "./names.js";
import type { Reading } from "./reading.js";

/** Those of all versions of the language. */
export const ACTIVITIES = new Set(
  (
    "assign compensate compensateScope empty exit extensionActivity flow forEach if invoke opaqueActivity pick " +
    "receive repeatUntil reply rethrow scope sequence switch terminate throw validate wait while"
  ).split(" "),
);

const HOLDS_ACTIVITIES = new Set(
  (
    "case catch catchAll compensationHandler else elseif flow forEach if onAlarm onEvent onMessage otherwise process " +
    "repeatUntil scope sequence terminationHandler then while"
  ).split(" "),
);

/** Where the parts that bear on a run belong, in any version of the language. */
const PARENTS = new Map(
  Object.entries({
    branches: ["completionCondition"],
    case: ["switch"],
    catch: ["faultHandlers", "invoke"],
    catchAll: ["faultHandlers", "invoke"],
    compensationHandler: ["scope", "invoke", "process"],
    completionCondition: ["forEach"],
    condition: ["if", "elseif", "while", "repeatUntil", "case"],
    copy: ["assign"],
    correlation: ["correlations"],
    correlations: ["receive", "reply", "invoke", "onMessage", "onEvent"],
    else: ["if"],
    elseif: ["if"],
    eventHandlers: ["scope", "process"],
    faultHandlers: ["scope", "process"],
    for: ["wait", "onAlarm"],
    fromParts: ["receive", "invoke", "onMessage", "onEvent"],
    links: ["flow"],
    onAlarm: ["pick", "eventHandlers"],
    onEvent: ["eventHandlers"],
    onMessage: ["pick", "eventHandlers"],
    otherwise: ["switch"],
    repeatEvery: ["onAlarm"],
    terminationHandler: ["scope", "process"],
    toParts: ["reply", "invoke"],
    transitionCondition: ["source"],
    until: ["wait", "onAlarm"],
  }),
);

const SINGLE = new Set(
  (
    "branches catchAll compensationHandler completionCondition condition else eventHandlers faultHandlers " +
    "finalCounterValue for from joinCondition otherwise repeatEvery startCounterValue terminationHandler to " +
    "transitionCondition until"
  ).split(" "),
);

/** Those that bear on a run, and have a default that a slip in their name would silently select. */
const OPTIONAL_ATTRIBUTES = (
  "createInstance exitOnStandardFault expressionLanguage faultElement faultMessageType faultName faultVariable " +
  "ignoreMissingFromData initiate inputVariable isolated keepSrcElementName messageExchange outputVariable parallel " +
  "pattern queryLanguage successfulBranchesOnly suppressJoinFailure validate variable"
).split(" ");
const OTHER_ATTRIBUTES = new Set([
  "name",
  "part",
  "partnerLink",
  "operation",
  "linkName",
  "messageType",
  "variables",
  "partner",
]);

/** Engines add attributes of their own, so an unknown one is not refused. */
export function noteMisspeltAttributes({ notes }: Reading, element: XmlElement): void {
  for (const name in element.attributes) {
    if (name.includes(":") || OTHER_ATTRIBUTES.has(name) || OPTIONAL_ATTRIBUTES.includes(name)) continue;
    const hint = didYouMean(name, OPTIONAL_ATTRIBUTES);
    if (hint) notes.add(`Line ${element.line}: BPEL has no attribute "${name}", so it is passed over.${hint}`);
  }
}

/** Refuses an element that the reader would pass over, since it stands in the wrong place or repeats a single one. */
export function refuseMisplaced(reading: Reading, element: XmlElement): void {
  const { name, parent } = element;
  const isActivity = ACTIVITIES.has(name);
  // Editors leave an <empty/> in odd places, and nothing is lost by passing it over.
  if (!parent || (name === "empty" && element.children.length === 0)) return;
  if (isActivity && !HOLDS_ACTIVITIES.has(parent.name))
    throw refusal(element, `This <${name}> stands in a <${parent.name}>, which holds no activities.`);
  const parents = PARENTS.get(name);
  if (parents && !parents.includes(parent.name)) {
    const tags = parents.map((tag) => `<${tag}>`);
    throw refusal(element, `This <${name}> stands in a <${parent.name}>, but belongs in ${listed(tags, "or")}.`);
  }
  if ((name === "sources" || name === "targets") && !ACTIVITIES.has(parent.name))
    throw refusal(element, `These <${name}> stand in a <${parent.name}>, but only an activity has links.`);
  if (name === "repeatEvery" && parent.parent?.name === "pick")
    throw refusal(element, "The <onAlarm> of a <pick> rings once, so it has no <repeatEvery>.");
  if (name === "until" && reading.child(parent, "for"))
    throw refusal(element, `The <${parent.name}> has both <for> and <until>, but takes only one of them.`);
  const scope = isActivity && ["forEach", "onEvent"].includes(parent.name) ? reading.child(parent, "scope") : undefined;
  if (scope && scope !== element)
    throw refusal(element, `This <${name}> stands beside the <scope> of its <${parent.name}>, but belongs in it.`);
  const first = SINGLE.has(name) ? reading.child(parent, name)! : element;
  if (first !== element)
    throw refusal(element, `The <${parent.name}> may have only one <${name}>, and has another in line ${first.line}.`);
}
