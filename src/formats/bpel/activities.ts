import { unique } from "../../core/arrays.js";
import { didYouMean } from "../../core/errors.js";
import type { Origin } from "../../core/origin.js";
import {
  OPAQUE,
  type BpelActivity,
  type BpelProcess,
  type ForEach,
  type Link,
  type Linked,
} from "../../process/bpel/tree.js";
import { targetOf } from "../../process/bpel/uses.js";
import { namespaceOf, type XmlElement } from "../xml/element.js";
import { DEFAULT_EXCHANGE, faultNamed, faultWith, readCall, readInbound, readReply } from "./channels.js";
import { readCopy } from "./copies.js";
import { asCondition, expressionIn, readJoin, requiredExpression } from "./expressions.js";
import { refusal } from "./names.js";
import { ACTIVITIES, noteMisspeltAttributes, refuseMisplaced } from "./placement.js";
import { Names, type Reading } from "./reading.js";
import { readScope, readTimer } from "./scopes.js";

const MAX_BRANCHES = 500;

/** The other elements of the language. */
const PARTS = new Set(
  (
    "branches case catch catchAll compensationHandler completionCondition condition copy correlation correlations " +
    "correlationSet correlationSets else elseif eventHandlers expression extension extensionAssignOperation extensions " +
    "faultHandlers finalCounterValue for from fromPart fromParts import iterator joinCondition link links literal " +
    "messageExchange messageExchanges onAlarm onEvent onMessage opaqueFrom otherwise partner partnerLink partnerLinks " +
    "partners process query repeatEvery source sources startCounterValue target targets terminationHandler then to " +
    "toPart toParts transitionCondition until variable variables"
  ).split(" "),
);

/** The process tree of the documents. Throws an `InputError` at anything that it cannot give a meaning. */
export function readProcess(reading: Reading): BpelProcess {
  const { process } = reading.documents;
  for (const element of reading.elements) {
    if (!ACTIVITIES.has(element.name) && !PARTS.has(element.name)) {
      throw refusal(element, `BPEL has no <${element.name}>.${didYouMean(element.name, [...ACTIVITIES, ...PARTS])}`);
    }
    refuseMisplaced(reading, element);
    noteMisspeltAttributes(reading, element);
    if (element.name === "extension" && reading.flag(element, "mustUnderstand")) {
      throw refusal(
        element,
        `The extension "${element.attributes.namespace}" must be understood, but is not supported.`,
      );
    }
  }
  const reader = new ActivityReader(reading);
  reading.declare("messageExchange", DEFAULT_EXCHANGE, process);
  const scope = readScope(reading, process, reader.body, { names: reading.processNames });
  const activities = reading.activities.sort(
    (a, b) => a.origin.line! - b.origin.line! || a.origin.column! - b.origin.column!,
  );
  return { name: process.attributes.name ?? "process", scope, activities, origins: reading.byId };
}

class ActivityReader {
  /** The elements that are the source, and the target, of each link. */
  private readonly ends = { source: new Map<Link, XmlElement>(), target: new Map<Link, XmlElement>() };
  private readonly flows = new Map<Link, XmlElement>();

  constructor(private readonly reading: Reading) {}

  /** The one activity inside an element. */
  readonly body = (holder: XmlElement): BpelActivity => {
    const [element, second] = this.inside(holder);
    if (second) throw refusal(second, `A <${holder.name}> holds one activity; put several in a <sequence>.`);
    if (element) return this.activity(element);
    if (!this.reading.mayOmit) throw refusal(holder, `This <${holder.name}> holds no activity.`);
    return { kind: "skip", origin: { ...this.reading.origin(holder) } };
  };

  private inside(holder: XmlElement): XmlElement[] {
    return this.reading.children(holder).filter(({ name }) => ACTIVITIES.has(name));
  }

  private activity(given: XmlElement): BpelActivity {
    const { reading } = this;
    const isForeign = (inner: XmlElement): boolean => namespaceOf(inner) !== reading.documents.namespace;
    const element = (given.name === "extensionActivity" && given.children.find(isForeign)) || given;
    const origin = reading.record(element);
    if (given.name !== "extensionActivity") return this.linked(element, this.plain(element, origin));
    reading.notes.add(`The extension activity in line ${given.line} need not be understood, and counts as <empty>.`);
    return this.linked(element, { kind: "skip", origin });
  }

  private plain(element: XmlElement, origin: Origin): BpelActivity {
    const { reading } = this;
    const condition = (): ReturnType<typeof asCondition> =>
      asCondition(requiredExpression(reading, element, "condition"));
    switch (element.name) {
      case "sequence":
        return { kind: "sequence", origin, body: this.inside(element).map((inner) => this.activity(inner)) };
      case "flow":
        return this.flow(element, origin);
      case "if":
      case "switch":
        return this.choice(element, origin);
      case "while":
        return { kind: "while", origin, condition: condition(), invariants: [], body: [this.body(element)] };
      case "repeatUntil":
        return { kind: "repeatUntil", origin, body: this.body(element), condition: condition() };
      case "forEach":
        return this.forEach(element, origin);
      case "pick":
        return this.pick(element, origin);
      case "scope":
        return readScope(reading, element, this.body);
      case "receive":
        return {
          kind: "accept",
          origin,
          inbound: readInbound(reading, element, reading.flag(element, "createInstance")),
        };
      case "reply":
        return readReply(reading, element);
      case "invoke": {
        const call = readCall(reading, element);
        const hasHandlers = ["catch", "catchAll", "compensationHandler"].some((name) => reading.child(element, name));
        return hasHandlers ? readScope(reading, element, this.body, { body: () => call }) : call;
      }
      case "assign": {
        for (const { line } of reading.children(element, "extensionAssignOperation")) {
          reading.notes.add(`The extension operation in line ${line} need not be understood, and is left out.`);
        }
        const copies = reading.children(element, "copy").map((copy) => readCopy(reading, copy));
        const changed = reading.flag(element, "validate") ? copies.flatMap(({ to }) => targetOf(to) ?? []) : [];
        return { kind: "copy", origin, copies, validates: unique(changed).filter(({ kind }) => kind === "variable") };
      }
      case "validate": {
        const names = reading.required(element, "variables").split(/\s+/);
        return {
          kind: "copy",
          origin,
          copies: [],
          validates: names.map((name) => reading.lookUp("variable", name, element)),
        };
      }
      case "wait":
        return { kind: "sleep", origin, timer: readTimer(reading, element) };
      case "throw": {
        const variable = reading.named("variable", element, "faultVariable");
        const name = faultNamed(reading, element) ?? reading.required(element, "faultName");
        return { kind: "throw", origin, fault: faultWith(name, variable?.type), variable };
      }
      case "rethrow":
        this.requireHandler(element, ["catch", "catchAll"]);
        return { kind: "rethrow", origin };
      case "compensate":
      case "compensateScope":
        this.requireHandler(element, ["catch", "catchAll", "compensationHandler", "terminationHandler"]);
        return { kind: "compensate", origin, target: this.compensated(element) };
      case "exit":
      case "terminate":
        return { kind: "exit", origin };
      default:
        return { kind: "skip", origin };
    }
  }

  private requireHandler(element: XmlElement, handlers: readonly string[]): void {
    for (let outer = element.parent; outer; outer = outer.parent) {
      if (handlers.includes(outer.name)) return;
      if (outer.name === "compensationHandler") break;
    }
    throw refusal(element, `A <${element.name}> can only stand inside <${handlers.join(">, <")}>.`);
  }

  private compensated(element: XmlElement): string | undefined {
    const { reading } = this;
    const target = element.name === "compensate" ? element.attributes.scope : reading.required(element, "target");
    if (!target || target === OPAQUE) return undefined;
    if (reading.scopeNames.has(target)) return target;
    throw refusal(element, `There is no scope "${target}" to compensate.${didYouMean(target, reading.scopeNames)}`);
  }

  private flow(element: XmlElement, origin: Origin): BpelActivity {
    const { reading } = this;
    const names = new Names(reading.names);
    const declared = reading.items(element, "link");
    const links = declared.map((link) => ({ name: reading.required(link, "name"), origin: reading.origin(link) }));
    for (const link of links) {
      names.links.set(link.name, link);
      this.flows.set(link, element);
    }
    const branches = reading.inside(names, () => this.inside(element).map((inner) => this.activity(inner)));
    links.forEach((link, index) => {
      for (const end of ["source", "target"] as const) {
        if (!this.ends[end].has(link)) throw refusal(declared[index], `The link "${link.name}" has no ${end}.`);
      }
    });
    return { kind: "flow", origin, links, branches };
  }

  private linked(element: XmlElement, body: BpelActivity): BpelActivity {
    const { reading } = this;
    const [sources, targets] = (["source", "target"] as const).map((end) =>
      [...reading.items(element, end), ...reading.children(element, end)].map((use) => ({
        use,
        link: this.link(use, end),
      })),
    );
    if (sources.length + targets.length === 0) return body;
    const links = targets.map(({ link }) => link);
    const wrapper = reading.child(element, "targets");
    const joiner = wrapper && reading.child(wrapper, "joinCondition") ? wrapper : element;
    return {
      kind: "linked",
      origin: body.origin,
      body,
      targets: links,
      join: links.length === 0 ? { kind: "literal", value: true } : readJoin(reading, joiner, links),
      suppressJoinFailure: reading.flag(element, "suppressJoinFailure", true),
      sources: sources.map(({ use, link }): Linked["sources"][number] => {
        const xpath = expressionIn(reading, use, "transitionCondition");
        return {
          link,
          condition: xpath && asCondition(xpath),
          origin: { ...link.origin, line: use.line, column: use.column },
        };
      }),
    };
  }

  private link(use: XmlElement, end: "source" | "target"): Link {
    const { names } = this.reading;
    const name = this.reading.required(use, "linkName");
    const link = names.link(name);
    if (!link) throw refusal(use, `No flow around declares a link "${name}".${didYouMean(name, names.known("link"))}`);
    const other = this.ends[end].get(link);
    if (other) throw refusal(use, `The link "${name}" already has a ${end}, in line ${other.line}.`);
    const activity = use.parent!.name === `${end}s` ? use.parent!.parent! : use.parent!;
    for (let outer = activity.parent!; outer !== this.flows.get(link); outer = outer.parent!) {
      if (/^(while|repeatUntil|forEach|eventHandlers|compensationHandler)$/.test(outer.name)) {
        throw refusal(use, `The link "${name}" crosses the border of the <${outer.name}> in line ${outer.line}.`);
      }
    }
    this.ends[end].set(link, use);
    return link;
  }

  /** An `<if>` or `<switch>` as nested two-way choices. Each branch first gives up the links of the others. */
  private choice(element: XmlElement, origin: Origin): BpelActivity {
    const { reading } = this;
    const cases =
      element.name === "if" ? [element, ...reading.children(element, "elseif")] : reading.children(element, "case");
    if (cases.length === 0 || cases.length > MAX_BRANCHES)
      throw refusal(element, `A <${element.name}> needs from 1 to ${MAX_BRANCHES} conditions.`);
    const { size } = this.ends.source;
    const branches = cases.map((each) => ({
      condition: asCondition(requiredExpression(reading, each, "condition")),
      body: this.body(reading.child(each, "then") ?? each),
    }));
    const last = reading.child(element, "else") ?? reading.child(element, "otherwise");
    let rest = last ? [this.body(last)] : [];
    const taking = (taken: BpelActivity[], skipped: BpelActivity[]): BpelActivity[] =>
      this.ends.source.size > size && skipped.length > 0 ? [{ kind: "bypass", origin, skipped }, ...taken] : taken;
    for (let index = branches.length - 1; index >= 0; index--) {
      const { condition, body } = branches[index];
      const at = index === 0 ? origin : reading.origin(cases[index]);
      rest = [{ kind: "if", origin: at, condition, body: taking([body], rest), otherwise: taking(rest, [body]) }];
    }
    return rest[0];
  }

  private pick(element: XmlElement, origin: Origin): BpelActivity {
    const { reading } = this;
    const triggers = [...reading.children(element, "onMessage"), ...reading.children(element, "onAlarm")];
    if (triggers.length === 0) throw refusal(element, "This <pick> has no <onMessage>.");
    const { size } = this.ends.source;
    const createsInstance = reading.flag(element, "createInstance");
    const branches = triggers.map((each) => ({
      trigger: each.name === "onAlarm" ? readTimer(reading, each) : readInbound(reading, each, createsInstance),
      body: this.body(each),
    }));
    if (this.ends.source.size === size) return { kind: "select", origin, branches };
    const giveUp = ({ trigger, body }: (typeof branches)[number]): (typeof branches)[number] => {
      const skipped = branches.map((branch) => branch.body).filter((other) => other !== body);
      return {
        trigger,
        body: { kind: "sequence", origin: trigger.origin, body: [{ kind: "bypass", origin, skipped }, body] },
      };
    };
    return { kind: "select", origin, branches: branches.map(giveUp) };
  }

  private forEach(element: XmlElement, origin: Origin): ForEach {
    const { reading } = this;
    const iterator = reading.child(element, "iterator") ?? element;
    const [first, last] = ["startCounterValue", "finalCounterValue"].map((name) =>
      requiredExpression(reading, iterator, name),
    );
    const completion = reading.child(element, "completionCondition");
    const branches = completion && expressionIn(reading, completion, "branches");
    const successfulOnly =
      branches !== undefined &&
      reading.flag(reading.child(completion, "branches") ?? element, "successfulBranchesOnly");
    const parallel = reading.flag(element, "parallel");
    const given = reading.child(element, "scope");
    if (!given) throw refusal(element, "This <forEach> has no <scope>.");
    const names = new Names(reading.names);
    const counter = reading.inside(names, () => {
      if (parallel) reading.declare("messageExchange", DEFAULT_EXCHANGE, element);
      const type = { type: "{http://www.w3.org/2001/XMLSchema}unsignedInt" };
      return reading.declare("variable", reading.required(element, "counterName"), element, { type });
    });
    reading.record(given);
    const scope = readScope(reading, given, this.body, { names });
    return { kind: "forEach", origin, parallel, counter, first, last, branches, successfulOnly, scope };
  }
}
