import { didYouMean } from "../../core/errors.js";
import { errorAt, namespaceOf, type XmlElement } from "../xml/element.js";
import { TRIGGER_KINDS } from "./elements.js";
import { NODE_KINDS, SUB_PROCESSES } from "./parse-node.js";

const ANYWHERE = "documentation extensionElements";
const ARTIFACTS = "association group textAnnotation";
const FLOW_ELEMENT = `${ANYWHERE} auditing monitoring categoryValueRef incoming outgoing property`;
const DATA_PORTS = "dataInputAssociation dataOutputAssociation";

const words = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/));

/** What the schema of BPMN 2.0 allows, less what has no token game. */
const IN_A_PROCESS = words(`${FLOW_ELEMENT} ${ARTIFACTS} ${DATA_PORTS} ${[...NODE_KINDS.keys()].join(" ")} sequenceFlow
  dataObject dataObjectReference dataStoreReference laneSet ioSpecification ioBinding supportedInterfaceRef supports
  correlationSubscription resourceRole performer humanPerformer potentialOwner completionCondition
  standardLoopCharacteristics multiInstanceLoopCharacteristics`);
const IN_A_COLLABORATION = words(`${ANYWHERE} ${ARTIFACTS} participant messageFlow participantAssociation
  messageFlowAssociation correlationKey choreographyRef conversation subConversation callConversation
  conversationAssociation conversationLink`);
const IN_AN_EVENT = words(`${FLOW_ELEMENT} ${DATA_PORTS} dataInput dataOutput inputSet outputSet eventDefinitionRef
  ${TRIGGER_KINDS.map((kind) => `${kind}EventDefinition`).join(" ")}`);

/** Refuses a child of a process, a collaboration or an event that would else be passed over. Extensions may stay. */
export function refuseStrays(parent: XmlElement): void {
  const { name } = parent;
  const isProcess = name === "process" || SUB_PROCESSES.includes(name);
  const [allowed, where] = isProcess
    ? [IN_A_PROCESS, "a process"]
    : name === "collaboration"
      ? [IN_A_COLLABORATION, "a collaboration"]
      : [IN_AN_EVENT, "an event"];
  const stray = parent.children.find((one) => !allowed.has(one.name) && namespaceOf(one) === namespaceOf(parent));
  if (stray)
    throw errorAt(stray, `The element <${stray.name}> is not supported in ${where}.${didYouMean(stray.name, allowed)}`);
}
