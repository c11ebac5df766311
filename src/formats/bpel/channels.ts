import { didYouMean } from "../../core/errors.js";
import type { FaultKind } from "../../process/bpel/faults.js";
import {
  OPAQUE,
  type Call,
  type Correlation,
  type DataType,
  type Declaration,
  type Inbound,
  type Payload,
  type Reply,
} from "../../process/bpel/tree.js";
import type { XmlElement } from "../xml/element.js";
import type { Operation, PortType } from "./definitions.js";
import { BPEL_2, localName, nameAttribute, namespaceIn, qname, type QName } from "./names.js";
import { useKey, type Reading } from "./reading.js";

/** The name of the message exchange that an activity uses if it names none. */
export const DEFAULT_EXCHANGE = "(default)";

const PATTERNS = ["request", "response", "request-response"];
const OLD_PATTERNS = ["out", "in", "out-in"];

export function declarePartnerLink(reading: Reading, element: XmlElement): void {
  const { partnerLinkTypes, portTypes } = reading.documents.definitions;
  const link = reading.declare("partnerLink", reading.required(element, "name"), element);
  const type = partnerLinkTypes.get(nameAttribute(element, "partnerLinkType") ?? "");
  const portType = (role: string): PortType | undefined =>
    portTypes.get(type?.roles.get(element.attributes[role]?.trim() ?? "") ?? "");
  reading.roles.set(link, { myRole: portType("myRole"), partnerRole: portType("partnerRole") });
}

/** The fault that an attribute names, with the standard faults of all versions in one namespace. */
export function faultNamed(reading: Reading, element: XmlElement): QName | undefined {
  const name = nameAttribute(element, "faultName");
  if (name === undefined) return undefined;
  const isStandard =
    namespaceIn(name) === reading.documents.namespace || namespaceIn(name).endsWith("/business-process/");
  return isStandard ? qname(BPEL_2, localName(name)) : name;
}

export function faultWith(name: QName, type: DataType | undefined): FaultKind {
  if (!type) return { name };
  return {
    name,
    data: { message: type.message, element: type.parts?.length === 1 ? type.parts[0].element : type.element },
  };
}

export function readInbound(reading: Reading, element: XmlElement, createsInstance: boolean): Inbound {
  const { known, ...channel } = channelOf(reading, element, "myRole");
  const isTwoWay = known ? known.output !== undefined : hasCounterpart(reading, element, ["reply"]);
  if (createsInstance) reading.starts++;
  // BPEL4WS 1.1 has no "join": each of several start activities says "yes".
  const joins = createsInstance && reading.documents.dialect === "1.1";
  const correlations = correlationsOf(reading, element).map((each) =>
    joins && each.initiate === "yes" ? ({ ...each, initiate: "join" } as const) : each,
  );
  const payload = payloadOf(reading, element, "variable", "from", known?.input, correlations);
  return { ...channel, payload, createsInstance, exchange: isTwoWay ? exchangeOf(reading, element) : undefined };
}

export function readReply(reading: Reading, element: XmlElement): Reply {
  const { known, ...channel } = channelOf(reading, element, "myRole");
  const fault = faultNamed(reading, element);
  const message = fault
    ? known?.faults.find(({ name }) => localName(name) === localName(fault))?.message
    : known?.output;
  const answers = known !== undefined || hasCounterpart(reading, element, ["receive", "onMessage", "onEvent"]);
  const payload = payloadOf(reading, element, "variable", "to", message, correlationsOf(reading, element));
  return { kind: "reply", ...channel, payload, fault, exchange: answers ? exchangeOf(reading, element) : undefined };
}

export function readCall(reading: Reading, element: XmlElement): Call {
  const { known, ...channel } = channelOf(reading, element, "partnerRole");
  const portType = reading.roles.get(channel.partnerLink)?.partnerRole?.name ?? nameAttribute(element, "portType");
  const takesAnswer =
    element.attributes.outputVariable !== undefined || reading.child(element, "fromParts") !== undefined;
  const onRequest = correlationsOf(reading, element, (pattern) => pattern !== "response" && pattern !== "in");
  const onAnswer = correlationsOf(reading, element, (pattern) => /response|in/.test(pattern)).map((each) =>
    onRequest.some(({ set }) => set === each.set) ? ({ ...each, initiate: "no" } as const) : each,
  );
  const faults = (known?.faults ?? []).map(({ name, message }) => {
    const type = reading.messageType(message);
    return { kind: faultWith(name, type), type };
  });
  return {
    kind: "call",
    ...channel,
    payload: payloadOf(reading, element, "inputVariable", "to", known?.input, onRequest),
    answer: (known ? known.output !== undefined : takesAnswer)
      ? payloadOf(reading, element, "outputVariable", "from", known?.output, onAnswer)
      : undefined,
    faults,
    namespace: portType && namespaceIn(portType),
  };
}

function channelOf(
  reading: Reading,
  element: XmlElement,
  role: "myRole" | "partnerRole",
): Pick<Inbound, "origin" | "partnerLink" | "operation"> & { known?: Operation } {
  const origin = reading.origin(element);
  const partnerLink = reading.lookUp("partnerLink", reading.required(element, "partnerLink"), element);
  const written = reading.required(element, "operation");
  const portType =
    reading.roles.get(partnerLink)?.[role] ??
    reading.documents.definitions.portTypes.get(nameAttribute(element, "portType") ?? "");
  const known = portType?.operations.find(({ name }) => name === written);
  if (portType && !known && written !== OPAQUE) {
    const hint = didYouMean(
      written,
      portType.operations.map(({ name }) => name),
    );
    reading.mismatch(element, `The port type "${localName(portType.name)}" has no operation "${written}".${hint}`);
  }
  if (!known) {
    reading.notes.add("Some operations have no WSDL. Each is taken to need a reply if the process has one for it.");
  }
  return { origin, partnerLink, operation: written === OPAQUE ? origin.id : written, known };
}

function hasCounterpart(reading: Reading, { attributes }: XmlElement, tags: readonly string[]): boolean {
  const { operation } = attributes;
  return (
    operation !== undefined && operation !== OPAQUE && tags.some((tag) => reading.uses.has(useKey(tag, attributes)))
  );
}

function exchangeOf(reading: Reading, element: XmlElement): Declaration {
  return (
    reading.named("messageExchange", element, "messageExchange") ??
    reading.lookUp("messageExchange", DEFAULT_EXCHANGE, element)
  );
}

function correlationsOf(
  reading: Reading,
  element: XmlElement,
  applies: (pattern: string) => boolean = () => true,
): Correlation[] {
  return reading
    .items(element, "correlation")
    .filter((correlation) => applies(reading.oneOf(correlation, "pattern", PATTERNS, OLD_PATTERNS)))
    .map((correlation) => {
      const set = reading.lookUp("correlationSet", reading.required(correlation, "set"), correlation);
      const initiate = reading.oneOf(correlation, "initiate", ["no", "yes", "join"], ["rendezvous"]);
      return { set, initiate: initiate === "rendezvous" ? "join" : initiate };
    });
}

function payloadOf(
  reading: Reading,
  element: XmlElement,
  attribute: string,
  direction: "from" | "to",
  message: QName | undefined,
  correlations: readonly Correlation[],
): Payload {
  const variable = reading.named("variable", element, attribute);
  const parts = [...reading.items(element, `${direction}Part`), ...reading.children(element, `${direction}Part`)].map(
    (part) => ({
      part: reading.required(part, "part"),
      variable: reading.lookUp(
        "variable",
        reading.required(part, direction === "from" ? "toVariable" : "fromVariable"),
        part,
      ),
    }),
  );
  return { type: message ? reading.messageType(message) : (variable?.type ?? {}), variable, parts, correlations };
}
