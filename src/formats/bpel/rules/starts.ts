import type { XmlElement } from "../../xml/element.js";
import { ACTIVITIES, around, given, HANDLERS, type Inspection, titled } from "./inspection.js";
import type { ControlOrder } from "./order.js";
import type { Resolver } from "./resolver.js";

const MAY_COME_FIRST = ["scope", "flow", "sequence", "extensionActivity"];

export function startActivities(inspection: Inspection): XmlElement[] {
  return inspection.all("receive", "pick").filter((activity) => given(activity, "createInstance") === "yes");
}

/** The rules on the activities that create an instance. */
export function checkStarts(inspection: Inspection, resolver: Resolver, order: ControlOrder): void {
  const starts = new Set(startActivities(inspection));
  if (starts.size === 0) {
    inspection.report(
      15,
      inspection.documents.process,
      'Nothing starts the process: no <receive> or <pick> has createInstance="yes".',
    );
    return;
  }
  for (const alarm of [...starts].flatMap((start) => inspection.children(start, "onAlarm"))) {
    inspection.report(62, alarm, "A <pick> that creates the instance cannot have an <onAlarm>.");
  }
  const receivers = [...starts].flatMap((start) =>
    start.name === "pick" ? inspection.children(start, "onMessage") : start,
  );
  checkOrder(inspection, order, starts, receivers);
  if (starts.size > 1) checkJoining(inspection, resolver, receivers);
}

function checkOrder(
  inspection: Inspection,
  order: ControlOrder,
  starts: ReadonlySet<XmlElement>,
  receivers: readonly XmlElement[],
): void {
  const activities = inspection.all(...ACTIVITIES);
  const others = activities.filter((activity) => !starts.has(activity) && !MAY_COME_FIRST.includes(activity.name));
  // Handlers run only in an instance that exists.
  const handled = activities.filter((activity) => around(activity, [...HANDLERS, "eventHandlers", "onAlarm"]));
  const isLater = order.after([...starts], [...receivers.filter(({ name }) => name === "onMessage"), ...handled]);
  for (const activity of others.filter((other) => !isLater(other))) {
    inspection.report(
      56,
      activity,
      `The ${titled(activity)} does not wait for a start activity, so it could run before there is an instance.`,
    );
  }
  const isLate = order.after(others);
  for (const start of starts) {
    const outer = around(start, [...HANDLERS, "eventHandlers", "if", "while", "repeatUntil", "forEach", "pick"]);
    if (outer && !starts.has(outer)) {
      inspection.report(
        56,
        start,
        `The ${titled(start)} cannot create an instance from inside the <${outer.name}> in line ${outer.line}.`,
      );
    } else if (isLate(start)) {
      inspection.tolerate(
        56,
        start,
        `The ${titled(start)} comes after other activities, so it cannot create an instance.`,
      );
    }
  }
}

function checkJoining(inspection: Inspection, resolver: Resolver, receivers: readonly XmlElement[]): void {
  const uses = receivers.map(
    (receiver) =>
      new Map(
        inspection.items(receiver, "correlation").map((use) => [resolver.named("correlationSet", use, "set"), use]),
      ),
  );
  if (uses.every(({ size }) => size === 0)) return;
  const shared = [...uses[0].keys()].filter((set) => uses.every((own) => own.has(set)));
  if (shared.length === 0)
    inspection.report(
      57,
      receivers[1],
      "The start activities share no correlation set, so their messages cannot meet in one instance.",
    );
  for (const use of shared.flatMap((set) => uses.map((own) => own.get(set)!))) {
    if (given(use, "initiate") === "join") continue;
    inspection.report(57, use, `All start activities share "${given(use, "set")}", so it needs initiate="join".`);
  }
}
