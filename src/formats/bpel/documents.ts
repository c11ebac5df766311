import { basename, dirname, join, parse } from "pathe";
import type { Budget } from "../../core/budget.js";
import { didYouMean, InputError } from "../../core/errors.js";
import type { Files } from "../files.js";
import { isAddress, pathOf } from "../locations.js";
import { children, namespaceOf, type XmlElement } from "../xml/element.js";
import { readXml } from "../xml/reader.js";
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
  const process = await readXml(text, budget);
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
  return { file, files, text, process, namespace, dialect, abstract, imports, documents, definitions, unread, notes };
}

class Loader {
  readonly documents: ImportedDocument[] = [];
  readonly definitions = new Definitions();
  readonly unread = new Set<string>();
  readonly notes: string[] = [];
  private readonly byIdentity = new Map<string, ImportedDocument>();

  constructor(
    private readonly processFile: string,
    private readonly files: Files,
    private readonly budget: Budget,
  ) {}

  /** Reads what an import or include in `from` names. */
  async follow(source: XmlElement, from: string): Promise<ImportedDocument | undefined> {
    const location = (source.attributes.location ?? source.attributes.schemaLocation)?.trim();
    const refuse = (message: string): InputError =>
      refusal(source, message, from === this.processFile ? undefined : from);
    const includer = source.name === "import" ? undefined : (source.parent!.attributes.targetNamespace ?? "");
    const path = location && pathOf(location, from);
    const content = path ? this.files.read(path) : undefined;
    if (!location || !path || !content || ("problem" in content && isAddress(location))) {
      this.unread.add(includer ?? source.attributes.namespace ?? "");
      if (location) {
        const where = `line ${source.line} of ${basename(from)}`;
        this.notes.push(`"${location}" (${where}) is an address and is not fetched; what it declares is not checked.`);
      }
      return undefined;
    }
    if ("problem" in content) {
      const others = this.files.namesIn(dirname(path)).filter((name) => name !== basename(path));
      throw refuse(`Cannot import "${location}": ${content.problem}.${didYouMean(basename(path), others)}`);
    }
    const known = this.byIdentity.get(content.identity);
    // Files may import each other. Each is read once, so no loop is followed.
    if (known) return known;
    if (this.documents.length >= MAX_IMPORTED_FILES) throw refuse(`Over ${MAX_IMPORTED_FILES} files are imported.`);
    const document = { file: path, root: await this.parse(content.text, path) };
    if (!isWsdl(document.root) && namespaceOf(document.root) !== XSD) {
      throw refuse(`"${location}" is neither WSDL 1.1 nor XML Schema: its root is <${document.root.name}>.`);
    }
    await this.add(document, content.identity, includer);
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
          await this.add({ file, root }, content.identity);
        }
      }
    }
  }

  private async add(document: ImportedDocument, identity: string, includer?: string): Promise<void> {
    const { root, file } = document;
    this.byIdentity.set(identity, document);
    this.documents.push(document);
    if (isWsdl(root)) this.definitions.addWsdl(root, file);
    else this.definitions.addSchema(root, file, includer);
    const references = [root, ...schemasOf(root)].flatMap((holder) =>
      ["import", "include", "redefine"].flatMap((name) => children(holder, name)),
    );
    for (const reference of references) await this.follow(reference, file);
  }

  private async parse(text: string, file: string): Promise<XmlElement> {
    this.budget.check();
    try {
      return await readXml(text, this.budget);
    } catch (error) {
      throw error instanceof InputError ? new InputError(error.message, { ...error.site, file }) : error;
    }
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
