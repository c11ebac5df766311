import { cached } from "../../../core/arrays.js";
import { didYouMean } from "../../../core/errors.js";
import type { XmlElement } from "../../xml/element.js";
import { localName, namespaceIn } from "../names.js";
import { around, given, HANDLERS, type Inspection, present, repeats, SCOPES, titled } from "./inspection.js";
import { givenName } from "./resolver.js";

/** The rules on scopes and their handlers. */
export function checkHandlers(inspection: Inspection): void {
  for (const rethrow of inspection.all("rethrow")) {
    if (!around(rethrow, ["catch", "catchAll"]))
      inspection.report(6, rethrow, "A <rethrow> can only stand in a <catch> or <catchAll>.");
  }
  for (const activity of inspection.all("compensateScope", "compensate")) {
    if (around(activity, HANDLERS)) continue;
    inspection.report(
      activity.name === "compensate" ? 8 : 7,
      activity,
      `A <${activity.name}> can only stand in a fault, compensation or termination handler.`,
    );
  }
  for (const handlers of inspection.all("faultHandlers")) {
    if (!inspection.child(handlers, "catch", "catchAll"))
      inspection.report(80, handlers, "These <faultHandlers> have no <catch> or <catchAll>.");
  }
  for (const handlers of inspection.all("eventHandlers")) {
    if (!inspection.child(handlers, "onEvent", "onAlarm"))
      inspection.report(83, handlers, "These <eventHandlers> have no <onEvent> or <onAlarm>.");
  }
  for (const holder of inspection.all("faultHandlers", "invoke"))
    checkCatches(inspection, inspection.children(holder, "catch"));
  for (const scope of inspection.all("scope")) checkIsolation(inspection, scope);
  checkCompensation(inspection);
}

function checkCatches(inspection: Inspection, catches: readonly XmlElement[]): void {
  for (const handler of catches) {
    const fault = givenName(handler, "faultName");
    if (
      fault &&
      namespaceIn(fault) === inspection.documents.namespace &&
      localName(fault) !== "joinFailure" &&
      exitsOnStandardFault(handler)
    ) {
      inspection.report(3, handler, `"${localName(fault)}" is never caught here, since exitOnStandardFault is "yes".`);
    }
    const types = present(handler, "faultMessageType", "faultElement").length;
    if (types !== present(handler, "faultVariable").length) {
      inspection.report(
        81,
        handler,
        'A <catch> has "faultVariable" with either "faultMessageType" or "faultElement", or none of the three.',
      );
    }
  }
  const keyOf = (handler: XmlElement): string =>
    JSON.stringify(["faultName", "faultMessageType", "faultElement"].map((attribute) => givenName(handler, attribute)));
  for (const [again, first] of repeats(catches, keyOf)) {
    inspection.report(93, again, `This <catch> is for the same faults as the one in line ${first.line}.`);
  }
}

function exitsOnStandardFault(handler: XmlElement): boolean {
  let scope = around(handler, SCOPES);
  while (scope && !given(scope, "exitOnStandardFault")) scope = around(scope, SCOPES);
  return given(scope, "exitOnStandardFault") === "yes";
}

function checkIsolation(inspection: Inspection, scope: XmlElement): void {
  if (given(scope, "isolated") !== "yes") return;
  let outer = around(scope, ["scope"]);
  while (outer && given(outer, "isolated") !== "yes") outer = around(outer, ["scope"]);
  if (outer)
    inspection.report(
      91,
      scope,
      `The isolated ${titled(scope)} lies in another isolated scope, that of line ${outer.line}.`,
    );
}

function checkCompensation(inspection: Inspection): void {
  // An <invoke> with handlers of its own is a scope.
  const hasHandler = (unit: XmlElement): boolean =>
    inspection.child(unit, "faultHandlers", "catch", "catchAll", "compensationHandler") !== undefined;
  const ownerOf = (inner: XmlElement): XmlElement => around(inner, [...SCOPES, "invoke"])!;
  const enclosed = new Map<XmlElement, Map<string, XmlElement[]>>();
  for (const unit of inspection.all("scope", "invoke")) {
    const outer = around(unit, [...SCOPES, ...HANDLERS])!;
    const handler = inspection.child(unit, "compensationHandler");
    if (handler && HANDLERS.includes(outer.name)) {
      inspection.report(
        79,
        handler,
        `Nothing can run this handler: its ${titled(unit)} is outermost in a <${outer.name}>.`,
      );
    }
    const name = given(unit, "name");
    if (name)
      cached(
        cached(enclosed, outer, () => new Map()),
        name,
        (): XmlElement[] => [],
      ).push(unit);
  }
  for (const namesakes of [...enclosed.values()].flatMap((byName) => [...byName.values()])) {
    inspection.requireDistinct(
      92,
      namesakes.filter((unit) => unit.name === "scope" || hasHandler(unit)),
    );
  }
  for (const activity of inspection.all("compensateScope")) {
    const [handler, target] = [around(activity, HANDLERS), given(activity, "target")];
    if (!handler || !target) continue;
    const byName = enclosed.get(ownerOf(handler));
    const units = byName?.get(target);
    if (!units) {
      const hint = inspection.wantsHints ? didYouMean(target, byName?.keys() ?? []) : "";
      inspection.report(77, activity, `The scope of this handler directly encloses no scope "${target}".${hint}`);
    }
    if (units && !units.some(hasHandler)) {
      inspection.report(78, activity, `"${target}" has no fault or compensation handler, so it cannot be a target.`);
    }
  }
}
