import { basename, join } from "node:path";
import { InputError } from "../core/errors.js";
import type { IndexEntry } from "../report/html/index-page.js";
import { isPagePath } from "./report-target.js";
import type { BadInput } from "./task.js";

const INDEX = "index.html";
/** Who gives such a name expects a file in that format, and not a folder. */
const OTHER_DOCUMENT = /\.(pdf|svg|png|json|txt|md|docx?|xml|csv)$/i;
/** Characters of an input's name in its page's. Most file systems allow 255 bytes. */
const LONGEST_STEM = 60;
/** The pages of more inputs share their large scripts, which would else fill gigabytes. */
const MOST_SELF_CONTAINED = 20;

/** The folder that `report` names, unless it names the page of a lone input. Throws an `InputError` if it is neither. */
export function reportFolderFor(report: string | undefined, inputs: number): ReportFolder | undefined {
  if (report === undefined || (inputs <= 1 && isPagePath(report))) return undefined;
  const refuse = (message: string): InputError => new InputError(message, { file: report });
  if (isPagePath(report))
    throw refuse(`There are several inputs, so the report must be a folder, not the page "${report}".`);
  if (report === "" || OTHER_DOCUMENT.test(report))
    throw refuse(`The report "${report}" must be a folder, or a file whose name ends in .html.`);
  return new ReportFolder(report, inputs > MOST_SELF_CONTAINED);
}

/** A folder with a page for each input and an index of them. */
export class ReportFolder {
  private readonly entries: IndexEntry[] = [];
  /** In lower case, since some file systems ignore it. */
  private readonly taken = new Set([INDEX]);
  /** The last number that was put after each stem. */
  private readonly serials = new Map<string, number>();

  constructor(
    private readonly path: string,
    readonly sharesScripts = false,
  ) {}

  /** A path for the input's page that no other input gets. */
  pageFor(input: string): string {
    const plain = basename(input).replace(/[^\p{L}\p{N}._-]/gu, "_");
    const stem = [...plain].slice(0, LONGEST_STEM).join("");
    let name = `${stem}.html`;
    let serial = this.serials.get(stem) ?? 1;
    while (this.taken.has(name.toLowerCase())) name = `${stem}-${++serial}.html`;
    this.serials.set(stem, serial);
    this.taken.add(name.toLowerCase());
    return join(this.path, name);
  }

  add(entry: Omit<IndexEntry, "link">, page: string | undefined): void {
    this.entries.push({ ...entry, link: page && encodeURIComponent(basename(page)) });
  }

  addBadInput({ model, error }: BadInput): void {
    this.add({ name: model, verdict: "bad input", summary: error.message }, undefined);
  }

  /** Writes the index and the shared scripts, or throws an `InputError` whose `file` is the folder. `noun` is what each entry is. */
  async finish(noun: string): Promise<void> {
    const { indexPage } = await import("../report/html/index-page.js");
    const { writeOutput } = await import("./output.js");
    const { sharedScript } = await import("../report/html/shared-scripts.js");
    const write = (name: string, content: string): Promise<void> =>
      writeOutput(join(this.path, name), content).catch((error: unknown) => {
        throw error instanceof InputError ? new InputError(error.message, { file: this.path }) : error;
      });
    for (const name of new Set(this.sharesScripts ? this.entries.flatMap(({ scripts = [] }) => scripts) : []))
      await write(name, (await sharedScript(name)).code);
    await write(INDEX, indexPage(this.entries, noun));
  }
}
