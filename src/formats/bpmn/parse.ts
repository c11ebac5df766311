import { unique } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { Origin } from "../../core/origin.js";
import { listed } from "../../core/wording.js";
import { child, children, errorAt, namespaceOf, requiredAttribute, type XmlElement } from "../xml/element.js";
import { readXml } from "../xml/reader.js";
import {
  isGateway,
  triggerOf,
  type Container,
  type Definitions,
  type FlowNode,
  type MessageFlow,
  type Pool,
} from "./elements.js";
import { ElementIndex, nameOf, NODE_KINDS, originOf, parseNode, SUB_PROCESSES } from "./parse-node.js";
import { refuseStrays } from "./placement.js";

/** Their content has no bearing on what a process does. */
const IGNORED = new Set(["BPMNDiagram", "extensionElements", "documentation", "incoming", "outgoing", "laneSet"]);
const DATA = new Set(["dataObject", "dataObjectReference", "dataStore", "dataStoreReference"]);

/** The processes, pools and flows of a BPMN 2.0 file. Throws `InputError` for a flow or a reference that leads nowhere. */
export async function parseBpmn(text: string, budget: Budget): Promise<Definitions> {
  let ignored: XmlElement | undefined;
  const index = new ElementIndex();
  const root = await readXml(text, budget, {
    open: (element) => {
      if (ignored) return;
      if (IGNORED.has(element.name)) ignored = element;
      else index.register(element);
    },
    take: (element) => {
      // A node's extensions tell which variables it may set.
      const isIgnored =
        ignored !== undefined && !(ignored.name === "extensionElements" && NODE_KINDS.has(ignored.parent?.name ?? ""));
      if (element === ignored) ignored = undefined;
      return isIgnored;
    },
  });
  if (root.name !== "definitions")
    throw errorAt(root, `This is no BPMN file: its root is <${root.name}>, and not <definitions>.`);
  return new Parser(root, index, budget).definitions();
}

class Parser {
  private readonly nodes = new Map<XmlElement | undefined, FlowNode>();
  private readonly processes = new Map<XmlElement | undefined, Container>();
  private readonly pools = new Map<XmlElement | undefined, Pool>();
  private readonly flows: XmlElement[] = [];
  private readonly associations: XmlElement[] = [];
  private readonly data = new Map<string, Origin>();

  constructor(
    private readonly root: XmlElement,
    private readonly index: ElementIndex,
    private readonly budget: Budget,
  ) {}

  definitions(): Definitions {
    const { root } = this;
    const choreography = children(root, "choreography").find((one) => child(one, "sequenceFlow"));
    if (choreography) throw errorAt(choreography, "Choreographies are not supported.");
    this.collect();
    if (this.nodes.size === 0) throw errorAt(root, "The file has no process with anything in it.");
    const collaborations = children(root, "collaboration");
    collaborations.forEach(refuseStrays);
    for (const element of collaborations.flatMap((one) => children(one, "participant"))) {
      const process = this.processes.get(this.index.find(element.attributes.processRef));
      this.pools.set(element, { origin: originOf(element), process });
    }
    for (const [element, node] of this.nodes) this.resolve(element!, node);
    this.budget.check();
    for (const node of this.nodes.values()) node.container.nodes.push(node);
    for (const node of this.nodes.values()) if (node.body?.nodes.length === 0) node.body = undefined;
    const messages = collaborations.flatMap((one) => children(one, "messageFlow"));
    const ends = this.flows.map((flow) => this.endsOf(flow).map((end) => this.nodes.get(end)));
    this.refuseDangling([...this.flows.filter((_, at) => ends[at].includes(undefined)), ...messages]);
    this.flows.forEach((flow, at) => this.connect(flow, ends[at][0]!, ends[at][1]!));
    for (const association of [...this.associations, ...collaborations.flatMap((one) => children(one, "association"))])
      this.associate(association);
    return {
      name: nameOf(root),
      processes: [...this.processes.values()].filter(({ nodes }) => nodes.length > 0),
      pools: [...this.pools.values()],
      messageFlows: messages.map((flow) => this.messageFlow(flow)),
      nodes: [...this.nodes.values()].sort((a, b) => a.origin.line! - b.origin.line!),
      data: [...this.data.values()],
    };
  }

  private collect(): void {
    const pending = children(this.root, "process").map((element, count): [XmlElement, Container] => {
      const origin = originOf(element, element.attributes.id ?? `process ${count + 1}`);
      this.processes.set(element, { origin, nodes: [], flows: [] });
      return [element, this.processes.get(element)!];
    });
    for (const [parent, container] of pending) {
      refuseStrays(parent);
      for (const element of parent.children) {
        if (element.prefix !== parent.prefix && namespaceOf(element) !== namespaceOf(parent)) continue;
        if (element.name === "sequenceFlow") this.flows.push(element);
        else if (element.name === "association") this.associations.push(element);
        else if (NODE_KINDS.has(element.name)) {
          this.budget.check();
          const node = parseNode(element, container, this.index);
          this.nodes.set(element, node);
          if (element.name.endsWith("Event")) refuseStrays(element);
          if (!SUB_PROCESSES.includes(element.name)) continue;
          node.body = { origin: node.origin, nodes: [], flows: [] };
          pending.push([element, node.body]);
        }
      }
    }
  }

  private resolve(element: XmlElement, node: FlowNode): void {
    if (node.tag === "callActivity") node.body = this.calledBy(element);
    if (node.kind === "boundary") {
      const reference = requiredAttribute(element, "attachedToRef");
      node.host = this.nodes.get(this.index.find(reference));
      if (node.host?.kind !== "activity")
        throw errorAt(element, `This boundary event is attached to "${reference}", which is no activity in the file.`);
      node.host.boundaries.push(node);
      node.container = node.host.container;
    }
    if (element.children.length === 0) return;
    node.reads.push(...this.dataAt(element, "dataInputAssociation", "sourceRef"));
    node.writes.push(...this.dataAt(element, "dataOutputAssociation", "targetRef"));
  }

  /** Camunda 8 names the process in an extension. A prefix for an imported namespace means another file. */
  private calledBy(call: XmlElement): Container | undefined {
    const { root } = this;
    const extension = child(child(call, "extensionElements"), "calledElement");
    const reference = (call.attributes.calledElement || extension?.attributes.processId)?.trim() ?? "";
    const namespace = reference.includes(":") ? namespaceOf(call, reference.split(":")[0]) : undefined;
    const isImported =
      namespace !== undefined &&
      namespace !== root.attributes.targetNamespace &&
      children(root, "import").some(({ attributes }) => attributes.namespace === namespace);
    return isImported ? undefined : this.processes.get(this.index.find(reference));
  }

  /** References to one data object are one variable, which bears the object's name or else its first reference's. */
  private dataAt(owner: XmlElement, association: string, end: string): string[] {
    const names = children(owner, association).flatMap((one) =>
      children(one, end).flatMap(({ text }) => {
        const shown = this.index.find(text);
        const isProcessData = shown?.parent?.name === "process" || shown?.parent?.parent?.name === "process";
        if (!shown || shown.parent === owner || !(DATA.has(shown.name) || isProcessData)) return [];
        const held = this.index.find(shown.attributes.dataObjectRef ?? shown.attributes.dataStoreRef) ?? shown;
        const origin = originOf(held);
        const name = origin.name ?? nameOf(shown)?.replace(/\s*\[.*\]$/, "") ?? originOf(shown).id;
        if (!this.data.has(origin.id)) this.data.set(origin.id, { ...origin, name });
        return [this.data.get(origin.id)!.name!];
      }),
    );
    return unique(names);
  }

  private refuseDangling(flows: readonly XmlElement[]): void {
    const looseEnd = (flow: XmlElement): string | undefined =>
      ["sourceRef", "targetRef"].find((end) => {
        const element = this.index.find(flow.attributes[end]);
        return !this.nodes.has(element) && !(flow.name === "messageFlow" && this.pools.has(element));
      });
    const [first, ...others] = flows.filter(looseEnd);
    if (!first) return;
    const end = looseEnd(first)!;
    const reference = first.attributes[end];
    const found = this.index.find(reference);
    const verb = end === "sourceRef" ? "comes from" : "leads to";
    const ids = [...this.nodes.values()].map(({ origin }) => origin.id);
    const fault = !reference
      ? `has no ${end === "sourceRef" ? "source" : "target"}.`
      : found
        ? `${verb} "${reference}", a <${found.name}>, which no such flow can connect.`
        : `${verb} "${reference}", which is not in the file.${didYouMean(reference, ids)}`;
    const named = others.map((flow) => `"${originOf(flow).id}" (line ${flow.line})`);
    const also = named.length === 0 ? "" : ` Also loose: ${listed(named)}.`;
    const kind = first.name === "messageFlow" ? "message" : "sequence";
    throw errorAt(first, `The ${kind} flow "${originOf(first).id}" ${fault}${also}`);
  }

  private endsOf({ attributes }: XmlElement): (XmlElement | undefined)[] {
    return [this.index.find(attributes.sourceRef), this.index.find(attributes.targetRef)];
  }

  private connect(element: XmlElement, source: FlowNode, target: FlowNode): void {
    this.budget.check();
    const origin = originOf(element);
    const fault = misconnection(source, target);
    if (fault) throw errorAt(element, `The sequence flow "${origin.id}" ${fault}.`);
    const isDefault = this.index.find(source.source.attributes.default) === element;
    const flow = { origin, source, target, isDefault, condition: child(element, "conditionExpression")?.text.trim() };
    source.outgoing = appended(source.outgoing, flow);
    target.incoming = appended(target.incoming, flow);
    source.container.flows.push(flow);
  }

  private associate(element: XmlElement): void {
    const ends = this.endsOf(element).map((end) => this.nodes.get(end));
    const event = ends.find((end) => end?.host && triggerOf(end, "compensate"));
    const handler = ends.find((end) => end?.kind === "activity");
    if (!event || !handler) return;
    event.host!.compensation = handler;
    handler.isForCompensation = true;
  }

  private messageFlow(element: XmlElement): MessageFlow {
    const ends = this.endsOf(element);
    const [source, target] = ends.map((end) => this.nodes.get(end));
    const [sourcePool, targetPool] = ends.map((end) => this.pools.get(end));
    const origin = originOf(element);
    const gateway = [source, target].find((end) => end && isGateway(end));
    if (gateway) {
      const message = `The message flow "${origin.id}" touches the gateway "${gateway.origin.id}", which can neither send nor receive.`;
      throw new InputError(message, { line: origin.line, column: origin.column, element: origin.id });
    }
    const name = origin.name ?? nameOf(this.index.find(element.attributes.messageRef));
    const flow = { origin: { ...origin, name }, source, target, sourcePool, targetPool };
    source?.messagesOut.push(flow);
    target?.messagesIn.push(flow);
    return flow;
  }
}

/** Most nodes have one flow a side, and a first push would take room for 17. */
function appended<T>(list: T[], item: T): T[] {
  if (list.length === 0) return [item];
  list.push(item);
  return list;
}

function misconnection(source: FlowNode, target: FlowNode): string | undefined {
  if (source.container !== target.container) return "crosses the border of a pool or a sub-process";
  if (source.kind === "end") return `leaves the end event "${source.origin.id}"`;
  if (target.kind === "start" || target.kind === "boundary")
    return `enters the ${target.kind} event "${target.origin.id}"`;
  const handler = [source, target].find((node) => node.isEventSubProcess);
  return handler && `touches the event sub-process "${handler.origin.id}", which only its event can start`;
}
