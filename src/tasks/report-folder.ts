import { basename, join } from "node:path";
import type { CheckResult } from "../check/result.js";
import { InputError } from "../core/errors.js";
import { checkEntry, indexPage, type IndexEntry } from "../report/html/index-page.js";
import { writeOutput } from "./output.js";
import { isPagePath } from "./report-target.js";
import { isBadInput, type BadInput } from "./task.js";

const INDEX = "index.html";
/** Who gives such a name expects a file in that format, and not a folder. */
const OTHER_DOCUMENT = /\.(pdf|svg|png|json|txt|md|docx?|xml|csv)$/i;
/** Characters of an input's name in its page's. Most file systems allow 255 bytes. */
const LONGEST_STEM = 60;

/** A folder with a page for each input and an index of them. */
export class ReportFolder {
  private readonly entries: IndexEntry[] = [];
  /** In lower case, since some file systems ignore it. */
  private readonly taken = new Set([INDEX]);

  constructor(private readonly path: string) {}

  /** Why the path cannot be a report folder, if it cannot. */
  get refusal(): BadInput | undefined {
    const { path } = this;
    const refuse = (message: string): BadInput => ({ model: path, error: { message } });
    if (isPagePath(path))
      return refuse(`There are several inputs, so the report must be a folder, not the page "${path}".`);
    if (path === "" || OTHER_DOCUMENT.test(path))
      return refuse(`The report "${path}" must be a folder, or a file whose name ends in .html.`);
    return undefined;
  }

  /** A path for the input's page that no other input gets. */
  pageFor(input: string): string {
    const plain = basename(input).replace(/[^\p{L}\p{N}._-]/gu, "_");
    const stem = [...plain].slice(0, LONGEST_STEM).join("");
    let name = `${stem}.html`;
    for (let serial = 2; this.taken.has(name.toLowerCase()); serial++) name = `${stem}-${serial}.html`;
    this.taken.add(name.toLowerCase());
    return join(this.path, name);
  }

  add(entry: Omit<IndexEntry, "link">, page: string | undefined): void {
    this.entries.push({ ...entry, link: page && encodeURIComponent(basename(page)) });
  }

  /** Writes the index, or says why it cannot. `noun` is what each entry is. */
  async finish(noun: string): Promise<BadInput | undefined> {
    try {
      await writeOutput(join(this.path, INDEX), indexPage(this.entries, noun));
      return undefined;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return { model: this.path, error: { message: error.message } };
    }
  }
}

/** Passes on the result of each model, and writes the index at the end. */
export async function* checkIntoFolder(
  models: readonly string[],
  path: string,
  check: (model: string, page: string) => Promise<CheckResult | BadInput>,
): AsyncGenerator<CheckResult | BadInput> {
  const folder = new ReportFolder(path);
  if (folder.refusal) return yield folder.refusal;
  for (const model of models) {
    const result = await check(model, folder.pageFor(model));
    if (isBadInput(result)) folder.add({ name: model, verdict: "bad input", summary: result.error.message }, undefined);
    else folder.add(checkEntry(result), result.report);
    yield result;
  }
  const failure = await folder.finish("model");
  if (failure) yield failure;
}
