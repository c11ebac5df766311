import { InputError } from "../../core/errors.js";
import type { Value } from "../../core/trace.js";
import { detached } from "../detached.js";
import { child, children, type XmlElement } from "../xml/element.js";
import { XmlReader } from "../xml/reader.js";
import { VERBATIM } from "../xml/root.js";
import { Collector, label, type LogReader, type OpenCase } from "./collector.js";
import { canonical, integer } from "./json.js";
import { checkDecoded, shown } from "./lines.js";
import type { LogOptions } from "./options.js";
import { plainName } from "./roles.js";
import { bySections, type Section } from "./sections.js";

const TRACE_OR_VERBATIM = /<(?:(?:[\w.-]{1,40}:)?trace[\s/>]|!--|\?|!\[CDATA\[)/;
const NAME = "concept:name";

/** What the start of the log says. */
interface Header {
  /** The root's name, with its prefix. */
  tag: string;
  /** By name, the keys whose values together tell the kind of an event. */
  readonly classifiers: Map<string, readonly string[]>;
}

/** Reads XES (IEEE 1849). Each `<trace>` is parsed by itself, so that broken XML spoils no other. */
export function xesReader(options: LogOptions): LogReader {
  const log = new Collector(options, { repeatedId: "no-id" });
  const header: Header = { tag: "log", classifiers: new Map() };
  const sink = bySections(TRACE_OR_VERBATIM, (line, first) => new XesSection(log, header, line, first), VERBATIM);
  return {
    log,
    write: sink.write,
    end() {
      sink.end();
      log.roles.checkOptionsFound("attribute");
    },
  };
}

/** A trace and what follows it up to the next; or, for the first section, what precedes all traces. */
class XesSection implements Section {
  private readonly xml: XmlReader;
  private failed = false;
  private lastOpened?: XmlElement;
  private trace?: XmlElement;
  private traceCase?: OpenCase;
  /** Set when events have named their cases themselves. */
  private regrouped = false;

  constructor(
    private readonly log: Collector,
    private readonly header: Header,
    private readonly line: number,
    private readonly first: boolean,
  ) {
    this.xml = new XmlReader({ open: (element) => this.open(element), take: (element) => this.take(element) }, line);
    if (!first) this.xml.write(`<${header.tag}>`);
  }

  write(text: string): void {
    if (this.failed) return;
    try {
      this.xml.write(text);
    } catch (error) {
      this.fail(error);
    }
  }

  end(last: boolean): void {
    if (this.failed) return;
    try {
      if (!last) this.xml.write(`</${this.header.tag}>`);
      if (last || !this.trace) this.xml.close();
      else {
        const message = 'The XML is not well-formed: a quote is not closed, or a "&" is not written as "&amp;".';
        throw new InputError(message, { line: this.lastOpened!.line });
      }
    } catch (error) {
      this.fail(error);
    }
  }

  private fail(error: unknown): void {
    if (this.first || !(error instanceof InputError)) throw error;
    this.failed = true;
    if (this.trace) this.caseOfTrace().id = this.idOf(this.trace);
    // A wrong end tag closes an element before it is reported: the trace may look ended, or an event empty.
    const open = this.trace || error.site.element === "trace" ? this.traceCase : undefined;
    if (open) open.error = undefined;
    this.log.spoil(open, error, this.line);
  }

  private open(element: XmlElement): void {
    this.lastOpened = element;
    if (element.name === "trace" && !this.trace) this.trace = element;
    if (element.parent || !this.first) return;
    if (element.name !== "log") {
      throw new InputError(`The root element is <${element.name}>, but an XES log has <log>.`, { line: element.line });
    }
    this.header.tag = element.prefix === "" ? "log" : `${element.prefix}:log`;
  }

  private take(element: XmlElement): boolean {
    if (element === this.trace) this.readTrace(element);
    else if (element.name === "event" && (element.parent === this.trace || !element.parent?.parent)) {
      this.readEvent(element);
    } else if (element.name === "classifier" && this.first) this.readClassifier(element);
    else return false;
    return true;
  }

  private readClassifier({ attributes: { name, scope = "event", keys = "" }, parent }: XmlElement): void {
    if (name === undefined || scope !== "event") return;
    // A key with spaces belongs in single quotes, but tools leave them out where it is the only one.
    const globals = children(parent, "global").flatMap((list) => list.children.map(keyOf));
    const quoted = Array.from(keys.matchAll(/'([^']*)'|\S+/g), ([bare, inner]) => inner ?? bare);
    this.header.classifiers.set(name, globals.includes(keys) ? [keys] : quoted);
  }

  /** The classifier that the options name, else the first; it serves where no attribute gives the activity. */
  private classifier(): readonly [name: string, keys: readonly string[]] | undefined {
    const wanted = this.log.options.activityColumn;
    const all = [...this.header.classifiers];
    const found = all.find(([name]) => wanted === undefined || plainName(name) === plainName(wanted));
    return found && [wanted ?? NAME, found[1]];
  }

  private caseOfTrace(): OpenCase {
    return (this.traceCase ??= this.log.open(undefined, this.trace!.line));
  }

  private readEvent(event: XmlElement): void {
    const { log } = this;
    const { line, children: parts } = event;
    const names = parts.map(keyOf);
    let found = log.roles.columns(names);
    const classifier = found.activity < 0 ? this.classifier() : undefined;
    if (classifier) {
      names.push(classifier[0]);
      found = log.roles.columns(names);
    }
    const namesCase = found.case >= 0 && (!this.trace || log.options.caseColumn !== undefined);
    const id = namesCase ? label(parts[found.case]?.attributes.value) : undefined;
    if (id === undefined && !this.trace) {
      return log.spoil(undefined, new InputError("The event is outside every <trace>, and names no case."), line);
    }
    this.regrouped ||= id !== undefined;
    const columns = namesCase || found.case < 0 ? found : { ...found, case: -1 };
    log.add(id === undefined ? this.caseOfTrace() : log.named(id, line), line, () => {
      const values = parts.map(attributeValue);
      if (classifier) values.push(classifier[1].flatMap((key) => label(values[names.indexOf(key)]) ?? []).join("+"));
      return log.eventOf(columns, names, values, line);
    });
  }

  private readTrace(trace: XmlElement): void {
    if (this.traceCase || !this.regrouped) {
      const open = this.caseOfTrace();
      open.id = this.idOf(trace);
      const idKey = this.idKey(trace);
      const attributes = trace.children.filter((attribute) => keyOf(attribute) !== idKey);
      this.log.describe(open, attributes.map(keyOf), attributes.map(attributeValue));
    }
    this.trace = undefined;
  }

  private idKey(trace: XmlElement): string {
    if (this.log.options.caseColumn === undefined) return NAME;
    const names = trace.children.map(keyOf);
    return names[this.log.roles.columns(names).case] ?? NAME;
  }

  private idOf(trace: XmlElement): string {
    const key = this.idKey(trace);
    const name = trace.children.find((attribute) => keyOf(attribute) === key)?.attributes.value;
    return detached(label(name) ?? `trace on line ${trace.line}`);
  }
}

function keyOf(attribute: XmlElement): string {
  return attribute.attributes.key ?? "";
}

function attributeValue(attribute: XmlElement): Value {
  return canonical(valueOf(attribute));
}

/** What an attribute holds. The attributes nested in a simple one only describe it. The XML reader bounds the depth. */
function valueOf(attribute: XmlElement): Value {
  const { name, line } = attribute;
  if (name === "list") return (child(attribute, "values") ?? attribute).children.map(valueOf);
  if (name === "container")
    return Object.fromEntries(attribute.children.map((member) => [keyOf(member), valueOf(member)]));
  const text = attribute.attributes.value;
  if (text === undefined) throw new InputError(`The <${name}> ${shown(keyOf(attribute))} has no "value".`, { line });
  checkDecoded(text);
  if (name !== "int" && name !== "float" && name !== "boolean") return text;
  const plain = text.trim().toLowerCase();
  if (name === "boolean") {
    if (/^(true|false|1|0)$/.test(plain)) return plain === "true" || plain === "1";
  } else if (/^[-+]?\d+$/.test(plain)) return integer(plain);
  else if (plain !== "" && Number.isFinite(Number(plain))) return Number(plain);
  else if (/^(nan|[-+]?inf(inity)?)$/.test(plain)) return text;
  throw new InputError(`The <${name}> ${shown(keyOf(attribute))} cannot have the value ${shown(text)}.`, { line });
}
