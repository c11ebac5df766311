import { basename, dirname, join, parse } from "pathe";
import { cached } from "../../core/arrays.js";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import { NO_SUCH_FILE, type Files } from "../files.js";
import { isAddress, pathOf } from "../locations.js";
import { refuseManyLines } from "../text.js";
import { children, namespaceOf, type XmlElement } from "../xml/element.js";
import { readXml, type XmlHooks } from "../xml/reader.js";
import { Definitions, schemasOf } from "./definitions.js";
import { BPEL_2, nameAttribute, namespaceIn, refusal, WSDL, XSD } from "./names.js";

export type Dialect = "2.0" | "2.0-draft" | "1.1" | "no-namespace";

const BPEL_2_ABSTRACT = "http://docs.oasis-open.org/wsbpel/2.0/process/abstract";
const DIALECTS = new Map<string, Dialect>([
  [BPEL_2, "2.0"],
  [BPEL_2_ABSTRACT, "2.0"],
  ["http://schemas.xmlsoap.org/ws/2004/03/business-process/", "2.0-draft"],
  ["http://schemas.xmlsoap.org/ws/2003/03/business-process/", "1.1"],
  ["", "no-namespace"],
]);
const MAX_IMPORTED_FILES = 1000;
const MOST_NOTES = 20;

export interface ImportedDocument {
  readonly file: string;
  /** `<definitions>` or `<schema>`. */
  readonly root: XmlElement;
}

/** An `<import>` of the process. `document` is absent if it has no location, or one that is not read. */
export interface Import {
  readonly source: XmlElement;
  readonly document?: ImportedDocument;
}

/** A process with the files that it needs. */
export interface BpelDocuments {
  readonly file: string;
  readonly files: Files;
  readonly text: string;
  readonly process: XmlElement;
  /** For each element in a `<from>`, its exact text before each child and after the last. */
  readonly texts: ReadonlyMap<XmlElement, readonly (string | undefined)[]>;
  /** That of the process's own elements. */
  readonly namespace: string;
  readonly dialect: Dialect;
  readonly abstract: boolean;
  readonly imports: readonly Import[];
  /** Every file that was read: imported directly or not, or found beside the process. */
  readonly documents: readonly ImportedDocument[];
  readonly definitions: Definitions;
  /** Namespaces that are imported from an address or without a location. What they declare is unknown, not missing. */
  readonly unread: ReadonlySet<string>;
  readonly notes: readonly string[];
}

/** Reads a process and what it imports. No address is contacted. */
export async function readDocuments(text: string, file: string, files: Files, budget: Budget): Promise<BpelDocuments> {
  refuseManyLines(text, "A BPEL process");
  const texts = new Map<XmlElement, string[]>();
  const process = await readXml(text, budget, literalTexts(texts));
  const namespace = namespaceOf(process) ?? "";
  const dialect = DIALECTS.get(namespace) ?? DIALECTS.get(`${namespace}/`);
  if (process.name !== "process") throw refusal(process, `The root is <${process.name}>, not BPEL's <process>.`);
  if (!dialect) {
    const hint = didYouMean(namespace, DIALECTS.keys());
    throw refusal(process, `"${namespace}" is not the namespace of WS-BPEL 2.0 or BPEL4WS 1.1.${hint}`);
  }
  const loader = new Loader(file, files, budget);
  const imports: Import[] = [];
  for (const source of process.children) {
    if (source.name !== "import" || (namespaceOf(source) ?? "") !== namespace) continue;
    imports.push({ source, document: await loader.follow(source, file) });
  }
  if (dialect !== "2.0" || imports.length === 0 || loader.unread.size > 0) await loader.findBeside(process);
  const { documents, definitions, unread, notes } = loader;
  const abstract = namespace === BPEL_2_ABSTRACT || process.attributes.abstractProcess === "yes";
  return {
    file,
    files,
    text,
    process,
    texts,
    namespace,
    dialect,
    abstract,
    imports,
    documents,
    definitions,
    unread,
    notes,
  };
}

function literalTexts(texts: Map<XmlElement, string[]>): XmlHooks {
  return {
    open(element) {
      if (element.parent && (element.parent.name === "from" || texts.has(element.parent))) texts.set(element, []);
    },
    text(element, text) {
      const own = texts.get(element);
      if (own) own[element.children.length] = (own[element.children.length] ?? "") + text;
    },
  };
}

class Loader {
  readonly documents: ImportedDocument[] = [];
  readonly definitions = new Definitions();
  readonly unread = new Set<string>();
  readonly notes: string[] = [];
  private readonly byPath = new Map<string, ImportedDocument>();
  /** Per document, the namespaces in which it has been added. */
  private readonly taken = new Map<ImportedDocument, Set<string>>();
  private readonly byIdentity = new Map<string, ImportedDocument>();

  constructor(
    private readonly processFile: string,
    private readonly files: Files,
    private readonly budget: Budget,
  ) {}

  /** Reads what an import or include in `from` names. A schema without a target namespace has the `inherited` one. */
  async follow(source: XmlElement, from: string, inherited = ""): Promise<ImportedDocument | undefined> {
    this.budget.check();
    const location = (source.attributes.location ?? source.attributes.schemaLocation)?.trim();
    const namespace = source.name === "import" ? undefined : (source.parent!.attributes.targetNamespace ?? inherited);
    const document = location ? await this.open(location, source, from) : undefined;
    if (document) await this.add(document, namespace);
    else this.unread.add(namespace ?? source.attributes.namespace ?? "");
    if (!document && location && this.notes.length < MOST_NOTES) {
      const where = `line ${source.line} of ${basename(from)}`;
      this.notes.push(`"${location}" (${where}) is an address and is not fetched; what it declares is not checked.`);
    }
    return document;
  }

  /** Each file is read once. Undefined for an address that has no local copy. */
  private async open(location: string, source: XmlElement, from: string): Promise<ImportedDocument | undefined> {
    const refuse = (message: string): InputError =>
      refusal(source, message, from === this.processFile ? undefined : from);
    const path = pathOf(location, from);
    if (this.byPath.has(path)) return this.byPath.get(path);
    const content = this.files.read(path);
    if ("problem" in content) {
      if (isAddress(location)) return undefined;
      const isMissing = content.problem === NO_SUCH_FILE.problem;
      const others = isMissing ? this.files.namesIn(dirname(path)).filter((name) => name !== basename(path)) : [];
      throw refuse(`Cannot import "${location}": ${content.problem}.${didYouMean(basename(path), others)}`);
    }
    let document = this.byIdentity.get(content.identity);
    if (!document) {
      if (this.documents.length >= MAX_IMPORTED_FILES) throw refuse(`Over ${MAX_IMPORTED_FILES} files are imported.`);
      if (!/\S/.test(content.text)) throw refuse(`Cannot import "${location}": it is empty.`);
      document = { file: path, root: await this.parse(content.text, path) };
      if (!isWsdl(document.root) && namespaceOf(document.root) !== XSD)
        throw refuse(`"${location}" is neither WSDL 1.1 nor XML Schema: its root is <${document.root.name}>.`);
      this.byIdentity.set(content.identity, document);
    }
    this.byPath.set(path, document);
    return document;
  }

  /**
   * Takes WSDL files for the namespaces that the process names and nothing imports: from its folder, else from the
   * one above. A file with the name of the process comes first, then one that declares the very name that is sought.
   */
  async findBeside(process: XmlElement): Promise<void> {
    const { definitions, processFile } = this;
    const sought = soughtNames(process);
    const missing = (): string[] =>
      sought.filter((name) => !definitions.messages.has(name) && !definitions.partnerLinkTypes.has(name));
    const own = `${parse(processFile).name}.wsdl`.toLowerCase();
    for (const folder of [dirname(processFile), join(dirname(processFile), "..")]) {
      const names = this.files.namesIn(folder).filter((name) => /\.wsdl$/i.test(name));
      names.sort((a, b) => Number(b.toLowerCase() === own) - Number(a.toLowerCase() === own));
      for (const name of names) {
        const wanted = missing();
        if (wanted.length === 0) return;
        const file = join(folder, name);
        const content = this.files.read(file);
        if ("problem" in content || this.byIdentity.has(content.identity)) continue;
        if (!wanted.some((sought) => content.text.includes(namespaceIn(sought)))) continue;
        const root = await this.parse(content.text, file);
        const declared = new Definitions();
        if (isWsdl(root)) declared.addWsdl(root, file);
        if (wanted.some((sought) => declared.messages.has(sought) || declared.partnerLinkTypes.has(sought))) {
          this.byIdentity.set(content.identity, { file, root });
          await this.add(this.byIdentity.get(content.identity)!);
        }
      }
    }
  }

  /** Files may import each other. Each is added once for each namespace that it has, so no loop is followed. */
  private async add(document: ImportedDocument, includer = ""): Promise<void> {
    const { root, file } = document;
    const namespace = root.attributes.targetNamespace ?? includer;
    const taken = cached(this.taken, document, () => (this.documents.push(document), new Set()));
    if (taken.has(namespace)) return;
    taken.add(namespace);
    if (isWsdl(root)) this.definitions.addWsdl(root, file);
    else this.definitions.addSchema(root, file, includer);
    const references = [root, ...schemasOf(root)].flatMap((holder) =>
      ["import", "include", "redefine"].flatMap((name) => children(holder, name)),
    );
    for (const reference of references) await this.follow(reference, file, isWsdl(root) ? "" : namespace);
  }

  private async parse(text: string, file: string): Promise<XmlElement> {
    this.budget.check();
    return inFile(file, () => readXml(text, this.budget));
  }
}

function isWsdl(root: XmlElement): boolean {
  return root.name === "definitions" && namespaceOf(root) === WSDL;
}

/** The partner link types and message types that a process names. */
function soughtNames(process: XmlElement): string[] {
  const names = new Set<string>();
  const elements = [process];
  for (const element of elements) {
    for (const attribute of ["partnerLinkType", "messageType", "faultMessageType"]) {
      const name = nameAttribute(element, attribute);
      if (name) names.add(name);
    }
    if (element.name !== "literal") for (const inner of element.children) elements.push(inner);
  }
  return [...names];
}
