import { didYouMean } from "../../core/errors.js";
import { child, children, errorAt, requiredAttribute, type XmlElement } from "../xml/element.js";

const MOST_MEMBERS = 1000;

/** One participant, or a set of participants of one type. */
export interface Group {
  readonly name: string;
  /** The name of the process that says what each does. */
  readonly process: string;
  readonly isSet: boolean;
  /** Undefined for a set that does not say. */
  readonly count?: number;
  /** The ids of the `forEach` activities that run over a set. */
  readonly loops: readonly string[];
  readonly line: number;
}

/** How a message link names one of its ends: a whole group, the member that a loop is at, or one that is selected. */
export interface Reference {
  readonly name: string;
  readonly group: Group;
  readonly kind: "any" | "current" | "selected";
}

export interface MessageLink {
  readonly message: string;
  readonly senders: readonly Reference[];
  readonly receiver: Reference;
  readonly sendActivities: readonly string[];
  readonly receiveActivities: readonly string[];
  /** The reference that names the sender from then on. */
  readonly bindsSenderTo?: string;
  readonly line: number;
}

export interface Topology {
  readonly groups: readonly Group[];
  readonly links: readonly MessageLink[];
}

/** A BPEL4Chor participant topology. The size of a set is its attribute `count`. */
export function readTopology(root: XmlElement): Topology {
  const types = new Map(
    children(child(root, "participantTypes"), "participantType").map((type) => [
      requiredAttribute(type, "name"),
      namesIn(requiredAttribute(type, "participantBehaviorDescription"))[0],
    ]),
  );
  const references = new Map<string, Reference>();
  const elements = child(root, "participants")?.children.filter(({ name }) => /^participant(Set)?$/.test(name)) ?? [];
  const groups = elements.map((element): Group => {
    const [name, type] = [requiredAttribute(element, "name"), requiredAttribute(element, "type")];
    if (!types.has(type))
      throw errorAt(element, `There is no participant type "${type}".${didYouMean(type, types.keys())}`);
    if (references.has(name)) throw errorAt(element, `There are two participants "${name}".`);
    const isSet = element.name === "participantSet";
    const written = isSet ? element.attributes.count : "1";
    const count = written === undefined ? undefined : Number(written);
    if (count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MOST_MEMBERS))
      throw errorAt(element, `The count of "${name}" must be a whole number from 1 to ${MOST_MEMBERS}.`);
    if (child(element, "participantSet")) throw errorAt(element, "A participant set inside another is not supported.");
    const members = children(element, "participant");
    const loops = [element, ...members].flatMap(({ attributes }) => namesIn(attributes.forEach));
    const group = { name, process: types.get(type)!, isSet, count, loops, line: element.line };
    references.set(name, { name, group, kind: "any" });
    for (const member of members) {
      const own = requiredAttribute(member, "name");
      references.set(own, { name: own, group, kind: member.attributes.forEach ? "current" : "selected" });
    }
    return group;
  });
  const links = children(child(root, "messageLinks"), "messageLink").map((element): MessageLink => {
    const { attributes, line } = element;
    const listed = (one: string, several: string): string[] => {
      const names = namesIn(attributes[several] ?? requiredAttribute(element, one));
      if (names.length > 0) return names;
      throw errorAt(
        element,
        `The attribute "${several in attributes ? several : one}" of this message link names nothing.`,
      );
    };
    const referenceTo = (name: string): Reference => {
      if (references.has(name)) return references.get(name)!;
      throw errorAt(element, `There is no participant "${name}".${didYouMean(name, references.keys())}`);
    };
    return {
      message: attributes.messageName ?? requiredAttribute(element, "name"),
      senders: listed("sender", "senders").map(referenceTo),
      receiver: referenceTo(requiredAttribute(element, "receiver")),
      sendActivities: listed("sendActivity", "sendActivities"),
      receiveActivities: listed("receiveActivity", "receiveActivities"),
      bindsSenderTo: attributes.bindSenderTo,
      line,
    };
  });
  return { groups, links };
}

/** The names in a list, without their prefixes. */
function namesIn(list = ""): string[] {
  return (list.match(/\S+/g) ?? []).map((name) => name.replace(/^.*:/, ""));
}
