import type { BpelActivity, Catch, Copy, EventHandler, Scope, Timer } from "../../process/bpel/tree.js";
import type { XmlElement } from "../xml/element.js";
import { declarePartnerLink, DEFAULT_EXCHANGE, faultNamed, readInbound } from "./channels.js";
import { readSelection } from "./copies.js";
import { expressionIn, requiredExpression } from "./expressions.js";
import { BPEL_2, qname, refusal, resolveName } from "./names.js";
import { Names, type Reading } from "./reading.js";

/** Reads the one activity inside an element. */
export type BodyReader = (holder: XmlElement) => BpelActivity;

const MAX_SCOPE_DEPTH = 100;
const FORCED_TERMINATION = qname(BPEL_2, "forcedTermination");

export interface ScopeOptions {
  /** Its names, if some have been declared for it. */
  readonly names?: Names;
  /** Runs once its own names are declared. */
  readonly first?: () => void;
  /** Gives its activity, for a scope that the source only implies. */
  readonly body?: () => BpelActivity;
}

/** Reads a `<process>` or `<scope>`, or the scope that an `<invoke>` with handlers or an event handler implies. */
export function readScope(
  reading: Reading,
  element: XmlElement,
  readBody: BodyReader,
  options: ScopeOptions = {},
): Scope {
  const { names = new Names(reading.names) } = options;
  let depth = 0;
  for (let outer = element.parent; outer; outer = outer.parent) depth += Number(outer.name === "scope");
  if (depth >= MAX_SCOPE_DEPTH) throw refusal(element, `Scopes are nested more than ${MAX_SCOPE_DEPTH} deep.`);
  return reading.inside(names, () => {
    const initializers = declareAll(reading, element);
    options.first?.();
    const { starts } = reading;
    const body = options.body?.() ?? readBody(element);
    const enclosesStart = reading.starts > starts;
    const holder = element.name === "invoke" ? element : reading.child(element, "faultHandlers");
    const handlers = [...reading.children(holder, "catch"), ...reading.children(holder, "catchAll")];
    const catches = handlers.map((handler) => readCatch(reading, handler, readBody));
    const events = reading
      .children(reading.child(element, "eventHandlers"))
      .map((each) => readEvent(reading, each, readBody));
    const [compensation, termination] = ["compensationHandler", "terminationHandler"].map((name) => {
      const handler = reading.child(element, name);
      if (!handler || element.parent) return handler && readBody(handler);
      reading.notes.add(
        `The process's own <${name}> (line ${handler.line}) is for its engine to call, and is left out.`,
      );
      return undefined;
    });
    // In BPEL4WS 1.1, termination is a fault.
    const forced = catches.find(({ faultName, variable }) => faultName === FORCED_TERMINATION && !variable);
    const anyFault = catches.find(({ faultName, variable }) => faultName === undefined && !variable);
    return {
      kind: "scope",
      origin: options.body ? { ...reading.origin(element) } : reading.origin(element),
      name: element.attributes.name,
      declarations: names.declarations,
      initializers,
      body,
      catches,
      events,
      compensation,
      termination: reading.documents.dialect === "1.1" ? (forced ?? anyFault)?.body : termination,
      isolated: reading.flag(element, "isolated") || reading.flag(element, "variableAccessSerializable"),
      exitOnStandardFault: reading.flag(element, "exitOnStandardFault", true),
      enclosesStart,
    };
  });
}

export function readTimer(reading: Reading, element: XmlElement): Timer {
  const until = expressionIn(reading, element, "until");
  const origin = reading.origin(element);
  return until
    ? { origin, kind: "until", value: until }
    : { origin, kind: "for", value: requiredExpression(reading, element, "for") };
}

/** Returns the copies that give variables their first values. */
function declareAll(reading: Reading, scope: XmlElement): Copy[] {
  for (const element of reading.items(scope, "partnerLink")) declarePartnerLink(reading, element);
  for (const element of reading.items(scope, "messageExchange")) {
    reading.declare("messageExchange", reading.required(element, "name"), element);
  }
  for (const element of reading.items(scope, "correlationSet")) {
    const properties = (element.attributes.properties?.match(/\S+/g) ?? []).map(
      (name) => resolveName(element, name) ?? name,
    );
    reading.declare("correlationSet", reading.required(element, "name"), element, { properties });
  }
  return reading.items(scope, "variable").flatMap((element) => {
    const initial = reading.child(element, "from");
    const from = initial && readSelection(reading, initial);
    const variable = reading.declare("variable", reading.required(element, "name"), element, {
      type: reading.typeOf(element),
    });
    return from ? [{ from, to: { kind: "variable", variable }, line: element.line, column: element.column }] : [];
  });
}

function readCatch(reading: Reading, element: XmlElement, readBody: BodyReader): Catch {
  const name = element.attributes.faultVariable?.trim();
  const stated = reading.typeOf(element, "faultMessageType", "faultElement");
  // BPEL4WS 1.1 takes the type from a variable of the same name.
  const type = (stated.message ?? stated.element) ? stated : (reading.names.find("variable", name ?? "")?.type ?? {});
  return reading.inside(new Names(reading.names), () => ({
    origin: reading.origin(element),
    faultName: faultNamed(reading, element),
    variable: name ? reading.declare("variable", name, element, { type }) : undefined,
    body: readBody(element),
  }));
}

function readEvent(reading: Reading, element: XmlElement, readBody: BodyReader): EventHandler {
  const origin = reading.origin(element);
  const given = reading.child(element, "scope");
  const scopeWith = (first?: () => void): Scope => {
    if (given && reading.documents.dialect !== "1.1") {
      reading.record(given);
      return readScope(reading, given, readBody, { first });
    }
    return readScope(reading, element, readBody, { first, body: () => readBody(element) });
  };
  if (element.name === "onAlarm") {
    const every = expressionIn(reading, element, "repeatEvery");
    const repeat = every && ({ origin, kind: "for", value: every } as const);
    const isDelayed =
      !repeat || ["for", "until"].some((name) => reading.child(element, name) ?? element.attributes[name]);
    return { origin, first: isDelayed ? readTimer(reading, element) : repeat, repeat, scope: scopeWith() };
  }
  let inbound!: ReturnType<typeof readInbound>;
  const scope = scopeWith(() => {
    reading.declare("messageExchange", DEFAULT_EXCHANGE, element);
    if (element.name === "onEvent") declareEventVariables(reading, element);
    inbound = readInbound(reading, element, false);
  });
  for (const { part, variable } of element.name === "onEvent" ? inbound.payload.parts : []) {
    const { element: item, type } = inbound.payload.type.parts?.find(({ name }) => name === part) ?? {};
    Object.assign(variable.type, { element: item, type });
  }
  return { origin, inbound, scope };
}

/** An `<onEvent>` declares the variables that it fills. */
function declareEventVariables(reading: Reading, element: XmlElement): void {
  const { variable } = element.attributes;
  if (variable) reading.declare("variable", variable, element, { type: reading.typeOf(element) });
  for (const part of reading.items(element, "fromPart"))
    reading.declare("variable", reading.required(part, "toVariable"), part);
}
