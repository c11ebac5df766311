export interface Node {
  id: string;
  type: string;
  /** The event definition, and the name of its error, escalation, signal or link. */
  on?: string;
  key?: string;
  host?: string;
  keepsRunning?: boolean;
  body?: Level;
}

export interface Level {
  nodes: Node[];
  flows: { id: string; from: string; to: string; mode: string }[];
}

export interface Sketch {
  pools: Level[];
  messages: { id: string; from: string; to: string }[];
  handlers: [event: string, activity: string][];
}

/**
 * A model in shorthand. `id:type/definition=key@host!` is a node, where `!` means that it does not interrupt, and
 * `{ … }` after it its inside. `a>b>c` are flows, which may declare nodes; an unknown id is a task. `>?` has a
 * condition and `>*` is a default. `a~b` is a message flow, `a..b` an association, and `|` begins the next pool.
 */
export function sketch(text: string): Sketch {
  const model: Sketch = { pools: [{ nodes: [], flows: [] }], messages: [], handlers: [] };
  const levels = [model.pools[0]];
  const known = new Map<string, Node>();
  let last: Node | undefined;
  let flows = 0;
  const declare = (word: string) => {
    const [, id, type = "task", on, key, host, bang] = /^(\w+)(?::(\w+))?(?:\/(\w+))?(?:=(\w+))?(?:@(\w+))?(!)?$/.exec(
      word,
    )!;
    if (!known.has(id)) {
      known.set(id, { id, type: host ? "boundary" : type, on, key, host, keepsRunning: !!bang });
      levels.at(-1)!.nodes.push(known.get(id)!);
    }
    return (last = known.get(id)!).id;
  };
  for (const word of text.trim().split(/\s+/)) {
    if (word === "|") model.pools.push((levels[0] = { nodes: [], flows: [] }));
    else if (word === "{") levels.push((last!.body = { nodes: [], flows: [] }));
    else if (word === "}") levels.pop();
    else if (word.includes("~"))
      model.messages.push({ id: word.replace("~", "_"), from: word.split("~")[0], to: word.split("~")[1] });
    else if (word.includes("..")) model.handlers.push(word.split("..").map(declare) as [string, string]);
    else {
      const parts = word.split(/>([?*]?)/);
      let from = declare(parts[0]);
      for (let index = 1; index < parts.length; index += 2) {
        const to = declare(parts[index + 1]);
        levels.at(-1)!.flows.push({ id: `f${++flows}`, from, to, mode: parts[index] });
        from = to;
      }
    }
  }
  return model;
}

const TAGS: Record<string, string> = {
  start: "startEvent",
  end: "endEvent",
  catch: "intermediateCatchEvent",
  throw: "intermediateThrowEvent",
  boundary: "boundaryEvent",
  xor: "exclusiveGateway",
  and: "parallelGateway",
  or: "inclusiveGateway",
  race: "eventBasedGateway",
  sub: "subProcess",
  handler: "subProcess",
  loop: "task",
  thrice: "task",
  call: "callActivity",
};

const EXTRAS: Record<string, string> = {
  loop: "<standardLoopCharacteristics/>",
  thrice: "<multiInstanceLoopCharacteristics><loopCardinality>3</loopCardinality></multiInstanceLoopCharacteristics>",
};

/** The file of a sketch. Activities and events are named by their ids in capitals, and the processes are p0, p1, … */
export function bpmnOf(text: string): string {
  const { pools, messages, handlers } = sketch(text);
  const levelXml = ({ nodes, flows }: Level): string => {
    const defaults = new Map(flows.filter(({ mode }) => mode === "*").map(({ from, id }) => [from, id]));
    const nodeXml = ({ id, type, on, key, host, keepsRunning, body }: Node) => {
      const tag = TAGS[type] ?? type;
      const attributes = Object.entries({
        id,
        name: tag.endsWith("Gateway") ? undefined : id.toUpperCase(),
        attachedToRef: host,
        default: defaults.get(id),
        triggeredByEvent: type === "handler" || undefined,
        calledElement: type === "call" ? key : undefined,
        [host ? "cancelActivity" : "isInterrupting"]: keepsRunning ? false : undefined,
      }).flatMap(([name, value]) => (value === undefined ? [] : ` ${name}="${value}"`));
      const reference = on === "link" ? "name" : on === "compensate" ? "activityRef" : `${on}Ref`;
      const definition = on ? `<${on}EventDefinition${key ? ` ${reference}="${key}"` : ""}/>` : "";
      return `<${tag}${attributes.join("")}>${definition}${EXTRAS[type] ?? ""}${body ? `\n${levelXml(body)}\n` : ""}</${tag}>`;
    };
    const flowXml = ({ id, from, to, mode }: Level["flows"][number]) =>
      `<sequenceFlow id="${id}" sourceRef="${from}" targetRef="${to}">${mode === "?" ? "<conditionExpression>x</conditionExpression>" : ""}</sequenceFlow>`;
    return [...nodes.map(nodeXml), ...flows.map(flowXml)].join("\n");
  };
  const links = [
    ...messages.map(({ id, from, to }) => `<messageFlow id="${id}" sourceRef="${from}" targetRef="${to}"/>`),
    ...handlers.map(([from, to]) => `<association id="${from}_${to}" sourceRef="${from}" targetRef="${to}"/>`),
  ];
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">
${pools.map((pool, index) => `<process id="p${index}">\n${levelXml(pool)}\n</process>`).join("\n")}
<collaboration id="all">${links.join("\n")}</collaboration>
</definitions>`;
}
