import { cached } from "../../../core/arrays.js";
import type { XmlElement } from "../../xml/element.js";
import { around, given, type Inspection, titled } from "./inspection.js";
import { INBOUND, type Resolver } from "./resolver.js";

/** The rules on how requests pair with replies. */
export function checkExchanges(inspection: Inspection, resolver: Resolver): void {
  const numbers = new Map(inspection.all("partnerLink", "messageExchange").map((element, index) => [element, index]));
  const channelOf = (activity: XmlElement): string =>
    `${numbers.get(resolver.named("partnerLink", activity)!)} ${given(activity, "operation")}`;
  const exchangeOf = (activity: XmlElement): XmlElement | undefined => resolver.named("messageExchange", activity);

  for (const activity of inspection.all(...INBOUND, "reply")) {
    const name = given(activity, "messageExchange");
    if (!name || exchangeOf(activity)) continue;
    inspection.report(61, activity, `No message exchange "${name}" is declared here.`);
    if (activity.name === "onEvent")
      inspection.report(89, activity, `Neither the scope of this <onEvent> nor one around it declares "${name}".`);
  }

  const opened = new Map<string, Set<XmlElement | undefined>>();
  for (const request of inspection.all(...INBOUND))
    cached(opened, channelOf(request), () => new Set()).add(exchangeOf(request));
  for (const reply of inspection.all("reply")) {
    const exchanges = opened.get(channelOf(reply));
    if (!exchanges || exchanges.has(exchangeOf(reply))) continue;
    const name = given(reply, "messageExchange");
    const own = name ? `the message exchange "${name}" that it sees` : "the default message exchange, as it does";
    inspection.report(
      61,
      reply,
      `The ${titled(reply)} answers no request: none for "${given(reply, "operation")}" uses ${own}.`,
    );
  }

  const answered = new Set(inspection.all("reply").map(exchangeOf));
  for (const reply of inspection.all("reply")) {
    const event = around(reply, ["onEvent", "onMessage"]);
    const exchange = event && channelOf(event) === channelOf(reply) ? exchangeOf(event) : undefined;
    if (!exchange || answered.has(exchange)) continue;
    inspection.report(
      61,
      reply,
      `The ${titled(reply)} needs the message exchange "${given(exchange, "name")}" of its <${event!.name}>.`,
    );
  }

  // Only a plain sequence is judged here. Checking the process finds every other conflict.
  for (const sequence of inspection.all("sequence")) {
    const open = new Map<string, XmlElement>();
    for (const step of inspection.children(sequence)) {
      if (step.name !== "receive" && step.name !== "reply") {
        if (step.name !== "assign" && step.children.length > 0) open.clear();
        continue;
      }
      const key = `${channelOf(step)} ${numbers.get(exchangeOf(step)!)}`;
      const earlier = open.get(key);
      if (step.name === "reply") open.delete(key);
      else if (earlier) {
        inspection.tolerate(
          60,
          step,
          `The request of line ${earlier.line} is still open, so the two need different message exchanges.`,
        );
      } else if (resolver.operation(step)?.output) open.set(key, step);
    }
  }
}
