import { cached } from "../../../core/arrays.js";
import { didYouMean } from "../../../core/errors.js";
import type { XmlElement } from "../../xml/element.js";
import { ACTIVITIES, around, given, type Inspection, isInside, repeats, SCOPES, titled } from "./inspection.js";
import { ControlOrder, type Wire } from "./order.js";

const SEALED = ["while", "repeatUntil", "forEach", "eventHandlers", "compensationHandler"];
const OUTBOUND_ONLY = ["catch", "catchAll", "terminationHandler"];

/** The rules on links. Returns the order that they and the structure give the activities. */
export function checkLinks(inspection: Inspection): ControlOrder {
  const wires = wiresOf(inspection);
  const activities = new Map(inspection.elements.map((element, index) => [element, index]));
  for (const [again, first] of repeats(
    wires,
    ({ source, target }) => `${activities.get(source)} ${activities.get(target)}`,
  )) {
    inspection.report(
      67,
      again.link,
      `The links "${nameOf(first)}" and "${nameOf(again)}" join the same two activities.`,
    );
  }
  for (const wire of wires) checkHandlerBorders(inspection, wire);
  const order = new ControlOrder(inspection, wires);
  if (wires.length === 0) return order;

  const cycleOf = order.cycles();
  for (const wire of wires) {
    if (cycleOf(wire.source, "end") !== cycleOf(wire.target, "start")) continue;
    inspection.report(72, wire.link, `The link "${nameOf(wire)}" closes a cycle: its source waits for its target.`);
  }
  const peerCycleOf = new ControlOrder(inspection, wires, true).cycles();
  for (const [again, first] of repeats(inspection.all("scope"), (scope) => peerCycleOf(scope, "start"))) {
    const message = `Links make the ${titled(again)} and its peer in line ${first.line} depend on each other, so no order can compensate them.`;
    inspection.report(82, again, message);
  }
  return order;
}

function nameOf({ link }: Wire): string | undefined {
  return given(link, "name");
}

function wiresOf(inspection: Inspection): Wire[] {
  const declared = new Map<XmlElement, Map<string | undefined, XmlElement>>();
  for (const flow of inspection.all("flow")) {
    const links = inspection.items(flow, "link");
    inspection.requireDistinct(64, links);
    declared.set(flow, new Map(links.toReversed().map((link) => [given(link, "name"), link])));
  }
  const [sources, targets] = (["source", "target"] as const).map((end) => {
    const users = new Map<XmlElement, Set<XmlElement>>();
    for (const activity of inspection.all(...ACTIVITIES)) {
      const uses = usesOf(inspection, activity, end);
      inspection.requireDistinct(end === "source" ? 68 : 69, uses, "linkName");
      for (const use of uses) {
        const link = linkOf(inspection, declared, use, activity);
        if (link) cached(users, link, () => new Set()).add(activity);
      }
    }
    return users;
  });
  return [...declared.values()]
    .flatMap((links) => [...links.values()].toReversed())
    .flatMap((link) => {
      const [from, to] = [[...(sources.get(link) ?? [])], [...(targets.get(link) ?? [])]];
      if (from.length === 1 && to.length === 1) return { link, source: from[0], target: to[0] };
      const [end, count] = from.length === 1 ? ["target", to.length] : ["source", from.length];
      inspection.report(66, link, `The link "${given(link, "name")}" needs one ${end}, but has ${count || "none"}.`);
      return [];
    });
}

/** An extension activity has its `<sources>` and `<targets>` in the foreign element that it wraps. */
function usesOf(inspection: Inspection, activity: XmlElement, end: string): XmlElement[] {
  const own = inspection.items(activity, end);
  if (activity.name !== "extensionActivity") return own;
  const wrapped = activity.children.flatMap(({ children }) => children.filter(({ name }) => name === `${end}s`));
  return [...own, ...wrapped.flatMap(({ children }) => children.filter(({ name }) => name === end))];
}

function linkOf(
  inspection: Inspection,
  declared: ReadonlyMap<XmlElement, ReadonlyMap<string | undefined, XmlElement>>,
  use: XmlElement,
  activity: XmlElement,
): XmlElement | undefined {
  const name = given(use, "linkName");
  if (!name) return undefined;
  let border: XmlElement | undefined;
  for (let outer = activity.parent; outer; outer = outer.parent) {
    if (SEALED.includes(outer.name)) border ??= outer;
    const link = declared.get(outer)?.get(name);
    if (!link) continue;
    if (border)
      inspection.report(
        70,
        use,
        `The link "${name}" crosses the border of the <${border.name}> in line ${border.line}.`,
      );
    return link;
  }
  const near = inspection.wantsHints ? [...(declared.get(around(activity, ["flow"])!)?.keys() ?? [])] : [];
  inspection.report(65, use, `No flow around declares a link "${name}".${didYouMean(name, near.map(String))}`);
  return undefined;
}

function checkHandlerBorders(inspection: Inspection, wire: Wire): void {
  const { link, source, target } = wire;
  const entered = around(target, OUTBOUND_ONLY);
  if (entered && !isInside(source, entered)) {
    inspection.report(
      71,
      link,
      `The link "${nameOf(wire)}" enters the <${entered.name}> in line ${entered.line}; links may only leave it.`,
    );
  }
  for (let left = around(source, OUTBOUND_ONLY); left && !isInside(target, left); left = around(left, OUTBOUND_ONLY)) {
    if (!isInside(target, around(left, [...SCOPES, "invoke"])!)) continue;
    inspection.report(
      71,
      link,
      `The link "${nameOf(wire)}" leads from the <${left.name}> in line ${left.line} back into its own scope.`,
    );
  }
}
