import { listed } from "../../core/wording.js";
import {
  awaitedMessages,
  sentMessages,
  startEventsOf,
  triggerOf,
  type Definitions,
  type FlowNode,
} from "./elements.js";
import type { Translation } from "./net/translate.js";
import { mention } from "./wording.js";

const MOST_DOUBTS = 10;

/** Sentences on where the specification or the file leaves room, and what was taken. Only those that bear on this model. */
export function readings(
  { text, bpmn }: { text: string; bpmn: Definitions },
  translation: Translation,
  remembers = false,
): string[] {
  const { nodes, processes } = bpmn;
  const notes = translation.doubts.slice(0, MOST_DOUBTS).map(({ message }) => message);
  const doubted = new Set(translation.doubts.map(({ node }) => node));
  const note = (some: Iterable<FlowNode>, sentence: (named: string) => string): void => {
    const named = [...some].map((node) => `${mention(node)} (line ${node.origin.line})`);
    if (named.length > 0) notes.push(sentence(listed([...new Set(named)])));
  };
  const damage = text.indexOf("\uFFFD");
  if (damage >= 0) {
    const line = text.slice(0, damage).split("\n").length;
    notes.push(`Line ${line} has a character that is not valid in the file's encoding; it is read as \uFFFD.`);
  }
  if (remembers)
    notes.push(
      "Conditions on one variable are taken to agree until a loop, or an element that can set the variable, may change it. --ignore-data lets each go either way.",
    );
  else if (
    translation.steps.some(({ chosen }) => chosen) ||
    nodes.some(({ triggers }) => triggers.some((one) => one.expression))
  )
    notes.push("Conditions and timers are not evaluated: any branch can be taken, and any timer can fire.");
  const receives = (node: FlowNode): boolean =>
    node.tag === "receiveTask" || ((node.kind === "catch" || node.kind === "boundary") && !!triggerOf(node, "message"));
  if (nodes.some((node) => receives(node) && awaitedMessages(node).length === 0))
    notes.push("A message that no element of the model sends can always arrive.");
  if (nodes.some((node) => sentMessages(node).length > 0))
    notes.push(
      "Messages wait until they are received, in any order. A process or an activity runs one instance at a time.",
    );
  if (processes.some((process) => startEventsOf(process).length > 1))
    notes.push("The start events of a process are alternatives: one of them starts it.");
  note(
    translation.firingOnce,
    (named) => `One firing stands for all of a non-interrupting event whose tokens meet no others: ${named}.`,
  );
  note(translation.uncaught, (named) => `Nothing catches ${named}, so the whole process ends there.`);
  note(
    nodes.filter(({ tag, body }) => tag === "callActivity" && !body),
    (named) => `A call to a process that the file does not hold runs like a task: ${named}.`,
  );
  note(
    nodes.filter((node) => node.kind === "complex" && !doubted.has(node)),
    (named) => `A complex gateway is read as an inclusive one: ${named}.`,
  );
  const counted = new Set(translation.spots.filter(({ suffix }) => suffix === "rounds").map(({ node }) => node));
  note(
    nodes.filter((node) => node.repetition?.kind === "instances" && !counted.has(node) && !doubted.has(node)),
    (named) => `One instance stands for all of a multi-instance activity: ${named}.`,
  );
  note(
    nodes.filter(({ tag, body }) => tag === "adHocSubProcess" && body),
    (named) => `In an ad-hoc sub-process each activity may run once or be left out: ${named}.`,
  );
  return notes;
}
