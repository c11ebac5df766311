import type { Element } from "slimdom";
import { InputError } from "../../core/errors.js";
import type { Location } from "../../core/origin.js";
import type { Value } from "../../core/trace.js";
import { faultWith } from "../../formats/bpel/channels.js";
import { qname } from "../../formats/bpel/names.js";
import { faultName } from "../../process/bpel/faults.js";
import type { Call, DataType, Declaration, Payload } from "../../process/bpel/tree.js";
import { scenarioError, type Scenario } from "../scenario.js";
import { replaceContent } from "./copying.js";
import { onlyNode, propertyOf, type Setting } from "./expressions.js";
import { Raised, raised } from "./fault.js";
import { stringOf } from "./functions.js";
import { jsonOf, matches, messageOf, Misfit } from "./json.js";
import type { Schemas } from "./schema.js";
import { domComplaint, emptyPart, encode, newElement, textOf, type Parts } from "./values.js";

/** The message that an activity sends. */
export function compose({ store }: Setting, { type, variable, parts }: Payload): Parts {
  if (variable?.type.message) return store.whole(variable);
  const sources = variable ? [{ part: type.parts?.[0]?.name ?? "", variable }] : parts;
  return new Map(
    sources.map(({ part, variable: source }) => [part, filled(emptyPart(type, part), store.read(source, ""))]),
  );
}

/** Puts a message that has arrived into an activity's variables. */
export function distribute({ store }: Setting, { variable, parts }: Payload, message: Parts): void {
  if (variable?.type.message) return store.set(variable, message);
  for (const { part, variable: target } of variable ? [{ part: [...message.keys()][0], variable }] : parts) {
    const element = message.get(part);
    if (element) store.setPart(target, "", filled(emptyPart(target.type, ""), element));
  }
}

function filled(target: Element, source: Element): Element {
  replaceContent(target, source);
  return target;
}

/** The values that a message has for the properties of a correlation set, as one text. */
export function keyOf(setting: Setting, set: Declaration, message: Parts, type: DataType, at: Location): string {
  const { schemas, documents } = setting;
  const partOf = (part: string): Element => message.get(part) ?? emptyPart(type, part);
  const values = (set.properties ?? []).map((property) => {
    const found = propertyOf(setting, property, type, partOf, at);
    const text = stringOf(typeof found === "object" ? [onlyNode(found)] : found);
    return schemas.scalar(text.trim(), schemas.typeOf(documents.definitions.properties.get(property) ?? {}));
  });
  return JSON.stringify(values);
}

/** The key with which a correlation set was initiated, if it was. */
export function heldKey({ store }: Setting, set: Declaration): string | undefined {
  const element = store.parts(set).get("");
  return element && textOf(element);
}

/** Initiates and checks correlation sets, as WS-BPEL 2.0 §9.2 says. */
export function correlate(setting: Setting, { correlations, type }: Payload, message: Parts, at: Location): void {
  for (const { set, initiate } of correlations) {
    const held = heldKey(setting, set);
    if (initiate === (held === undefined ? "no" : "yes")) throw raised("correlationViolation");
    const key = keyOf(setting, set, message, type, at);
    if (held !== undefined && held !== key) throw raised("correlationViolation");
    if (held !== undefined) continue;
    const element = newElement(qname("", "key"));
    element.textContent = key;
    setting.store.setPart(set, "", element);
  }
}

/** A scenario's value as a message, or an error at `path`. */
export function scenarioMessage(
  schemas: Schemas,
  scenario: Scenario,
  path: string,
  value: Value | undefined,
  type: DataType,
): Parts {
  try {
    const message = messageOf(schemas, value, type);
    // Some names are refused only when they are written.
    encode(message);
    return message;
  } catch (error) {
    if (error instanceof Misfit) throw scenarioError(scenario, path, error.message);
    throw domComplaint(error) ? scenarioError(scenario, path, `makes no XML: ${domComplaint(error)}`) : error;
  }
}

/** What the first stub that matches answers to a request. Throws its fault as `Raised`. */
export function answerTo(schemas: Schemas, scenario: Scenario, call: Call, request: Parts): Parts {
  const { operation, partnerLink, origin, payload } = call;
  const sent = jsonOf(schemas, request, payload.type);
  const fits = (input: Value, index: number): boolean =>
    matches(input, sent) ||
    ((typeof input === "object" || /^\s*</.test(String(input))) &&
      encode(scenarioMessage(schemas, scenario, `stubs[${index}].input`, input, payload.type)) === encode(request));
  const index = scenario.stubs.findIndex(
    (stub, at) =>
      stub.operation === operation &&
      (stub.partnerLink ?? partnerLink.name) === partnerLink.name &&
      (stub.input === undefined || fits(stub.input, at)),
  );
  const stub = scenario.stubs[index];
  if (!stub) {
    const example = JSON.stringify({ operation, reply: "…" });
    const message = `No stub of the scenario answers "${operation}" with the input ${JSON.stringify(sent)}. Add one, such as ${example}.`;
    throw new InputError(message, { line: origin.line, column: origin.column, element: origin.id });
  }
  const message = (key: string, value: Value | undefined, type: DataType): Parts =>
    scenarioMessage(schemas, scenario, `stubs[${index}].${key}`, value, type);
  if (stub.fault === undefined)
    return message(stub.echo ? "echo" : "reply", stub.echo ? sent : stub.reply, call.answer!.type);
  const declared = call.faults.find(({ kind }) => faultName(kind) === stub.fault || kind.name === stub.fault);
  if (declared) throw new Raised(declared.kind, encode(message("faultData", stub.faultData, declared.type)));
  const name = stub.fault.startsWith("{") ? stub.fault : qname(call.namespace ?? "", stub.fault);
  if (stub.faultData === undefined) throw new Raised({ name });
  throw new Raised(faultWith(name, {}), encode(message("faultData", stub.faultData, {})));
}
