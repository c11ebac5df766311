import { didYouMean } from "../../../core/errors.js";
import { listed, quoted } from "../../../core/wording.js";
import type { XmlElement } from "../../xml/element.js";
import type { Operation } from "../definitions.js";
import { localName, namespaceIn, type QName } from "../names.js";
import { given, type Inspection, present, titled } from "./inspection.js";
import { namesIn, requireAlias } from "./references.js";
import { describeTyping, givenName, isKnown, MESSAGING, type Resolver } from "./resolver.js";

/** One message of an activity: where its data may be, and the rules against both at once and against a wrong type. */
interface Side {
  readonly variable: string;
  readonly parts: "toPart" | "fromPart";
  readonly both: number;
  readonly mistyped: number;
  readonly isRequest: boolean;
}

const receiving = (both: number, mistyped: number): Side[] => [
  { variable: "variable", parts: "fromPart", both, mistyped, isRequest: true },
];
const SIDES: Record<string, readonly Side[]> = {
  receive: receiving(55, 58),
  onMessage: receiving(63, 58),
  onEvent: receiving(85, 87),
  reply: [{ variable: "variable", parts: "toPart", both: 59, mistyped: 58, isRequest: false }],
  invoke: [
    { variable: "inputVariable", parts: "toPart", both: 51, mistyped: 48, isRequest: true },
    { variable: "outputVariable", parts: "fromPart", both: 52, mistyped: 48, isRequest: false },
  ],
};

/** The rules on what an activity sends and receives. */
export function checkMessages(inspection: Inspection, resolver: Resolver): void {
  for (const activity of inspection.all(...MESSAGING)) {
    const check = new MessageCheck(inspection, resolver, activity);
    check.portType();
    for (const side of SIDES[activity.name]) check.side(side);
    for (const correlation of inspection.items(activity, "correlation")) check.correlation(correlation);
    if (activity.name === "onEvent") check.event();
  }
}

class MessageCheck {
  private readonly operation: Operation | undefined;

  constructor(
    private readonly inspection: Inspection,
    private readonly resolver: Resolver,
    private readonly activity: XmlElement,
  ) {
    this.operation = resolver.operation(activity);
  }

  private report(rule: number, fault: string, at = this.activity): void {
    this.inspection.report(rule, at, `The ${titled(this.activity)} ${fault}`);
  }

  portType(): void {
    const { activity, resolver } = this;
    const [link, role] = [resolver.named("partnerLink", activity), resolver.roleOf(activity)];
    const [stated, implied] = [givenName(activity, "portType"), resolver.portTypeName(link, role)];
    const name = given(activity, "partnerLink");
    if (stated && implied && stated !== implied) {
      if (localName(stated) !== localName(implied)) {
        this.report(
          5,
          `names the port type "${localName(stated)}", but the ${role} of "${name}" has "${localName(implied)}".`,
        );
      } else {
        this.inspection.tolerate(
          5,
          activity,
          `The port type "${localName(stated)}" is in "${namespaceIn(implied)}", not where its prefix says.`,
        );
      }
    }
    if (!name || (link && present(link, role).length > 0)) return;
    if (activity.name === "onEvent") {
      this.report(84, `needs a partner link "${name}" with a myRole; one in its own scope hides those further out.`);
    } else if (link) this.report(5, `has no port type, since the partner link "${name}" has no ${role}.`);
  }

  private message(isRequest: boolean): QName | undefined {
    const fault = this.activity.name === "reply" ? given(this.activity, "faultName") : undefined;
    if (!fault) return isRequest ? this.operation?.input : this.operation?.output;
    return this.operation?.faults.find(({ name }) => localName(name) === fault.replace(/^.*:/, ""))?.message;
  }

  side({ variable, parts, both, mistyped, isRequest }: Side): void {
    const { activity, inspection, resolver, operation } = this;
    const list = inspection.child(activity, `${parts}s`);
    const attributes = present(activity, variable, ...(activity.name === "onEvent" ? ["messageType", "element"] : []));
    if (list && attributes.length > 0)
      this.report(both, `has both <${list.name}> and ${listed(attributes.map(quoted))}.`);
    if (activity.name === "invoke" && !isRequest && operation && !operation.output && (list || attributes.length > 0)) {
      this.report(47, `expects a response, but "${operation.name}" is one-way.`);
    }
    const message = inspection.definitions.messages.get(this.message(isRequest) ?? "");
    if (!message) return;
    const name = localName(message.name);
    if (message.parts.length === 0 && list)
      this.report(47, `has <${list.name}>, but the message "${name}" has no parts.`);
    if (message.parts.length > 0 && !list && !attributes.includes(variable)) {
      this.report(47, `needs "${variable}" or <${parts}s> for the message "${name}".`);
    }

    const typing = resolver.typing(
      activity.name === "onEvent" ? activity : resolver.named("variable", activity, variable),
    );
    const fits = typing.element
      ? typing.element === resolver.soleElement(message.name)
      : typing.messageType === message.name;
    if (isKnown(typing) && !fits) {
      this.report(
        mistyped,
        `has a variable of ${describeTyping(typing)}, but the operation has the message "${name}".`,
      );
    }

    const declared = new Set(message.parts.map((part) => part.name));
    const missing = new Set(declared);
    for (const item of inspection.children(list, parts)) {
      const part = given(item, "part");
      if (!part || missing.delete(part) || declared.has(part)) continue;
      this.report(
        parts === "fromPart" ? 53 : 54,
        `names a part "${part}" that "${name}" lacks.${didYouMean(part, declared)}`,
        item,
      );
    }
    if (list && parts === "toPart" && missing.size > 0)
      this.report(50, `has no <toPart> for ${listed([...missing].map(quoted))}.`);
  }

  correlation(correlation: XmlElement): void {
    const { activity, inspection, resolver, operation } = this;
    const pattern = given(correlation, "pattern");
    const name = given(correlation, "set");
    if (activity.name === "invoke" && operation && (pattern !== undefined) !== (operation.output !== undefined)) {
      const fault = pattern
        ? `is one-way, so "${name}" takes no "pattern".`
        : `gets a response, so "${name}" needs a "pattern".`;
      this.report(46, fault, correlation);
    }
    const set = resolver.named("correlationSet", correlation, "set");
    const sides = SIDES[activity.name].filter(
      ({ isRequest }) =>
        activity.name !== "invoke" || (pattern ?? "request").includes(isRequest ? "request" : "response"),
    );
    const fits = sides.every(({ isRequest }) =>
      namesIn(set, "properties").every((property) =>
        requireAlias(inspection, resolver, correlation, property, { messageType: this.message(isRequest) }),
      ),
    );
    if (activity.name === "onEvent" && name && !(set && fits)) {
      this.report(
        88,
        `needs a correlation set "${name}" that fits its message; one in its own scope hides those further out.`,
        correlation,
      );
    }
  }

  event(): void {
    const { activity } = this;
    if (present(activity, "variable").length > 0 && present(activity, "messageType", "element").length !== 1) {
      this.report(90, `has a variable, so it needs either "messageType" or "element".`);
    }
  }
}
