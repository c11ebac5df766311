import type { Verdict } from "../core/verdict.js";
import { coloured, plain, printable, type Paint } from "../report/text/style.js";
import { Summary, type Details } from "../report/text/summary.js";
import type { CampaignOptions } from "../tasks/jobs/job.js";
import type { PipelineFiles } from "../tasks/pipeline-files.js";
import { isPagePath } from "../tasks/report-target.js";
import { isBadInput, type BadInput, type TaskOptions } from "../tasks/task.js";
import { raiseExitCode } from "./exit-code.js";
import type { CommonOptions } from "./options.js";
import { ProgressBar } from "./progress-bar.js";
import { drained, outliveReader, write } from "./streams.js";

type AsText<Result> = (result: Result, paint: Paint) => string[];

/** How the results of a command on many inputs are told. */
export interface Telling<Result> {
  /** What each input is. */
  readonly noun: string;
  readonly asText: AsText<Result>;
  readonly details?: (result: Result) => Details;
  /** The word for a result that has no verdict. */
  readonly done?: string;
}

const ITEMS_A_WRITE = 500;

function paintFor(stream: NodeJS.WriteStream): Paint {
  return stream.isTTY && stream.hasColors() ? coloured : plain;
}

function outcomeOf(result: object): Verdict | "bad input" {
  return isBadInput(result) ? "bad input" : ((result as { verdict?: Verdict }).verdict ?? "holds");
}

/** Runs a command with a printer, and then writes the files that collect its results. */
export async function printing(options: CommonOptions, command: (printer: Printer) => Promise<void>): Promise<void> {
  const isCollected = options.sarif !== undefined || options.junit !== undefined;
  const files = isCollected ? new (await import("../tasks/pipeline-files.js")).PipelineFiles(options) : undefined;
  if (files?.refusal) return new Printer(options).print(files.refusal, () => []);
  if (isCollected || options.report !== undefined) outliveReader();
  const printer = new Printer(options, files);
  await command(printer).finally(() => printer.clearProgress());
  if (options.signal?.aborted) return;
  for (const failure of (await files?.finish()) ?? []) await new Printer(options).print(failure, () => []);
}

/** Every result of a command passes here. It is printed as text or JSON, and sets the exit code. */
export class Printer {
  private readonly bar = new ProgressBar();
  /** Standard output is taken by JSON, SARIF or JUnit. */
  private readonly isForPeople: boolean;
  /** A single run counts Node's start too. */
  private readonly started: number;
  private hasPages = false;

  constructor(
    private readonly options: CommonOptions,
    private readonly files?: PipelineFiles,
  ) {
    this.isForPeople = !options.json && options.sarif !== "-" && options.junit !== "-";
    this.started = options.signal === undefined ? 0 : process.uptime();
  }

  /** The options by which a task tells how it gets on, starting with `input`. */
  hooks(input: string): Pick<TaskOptions & CampaignOptions, "onProgress" | "onModel" | "onNotice"> {
    this.bar.begin(input);
    return {
      onProgress: (progress) => this.bar.show(progress),
      onModel: (model, done, total) => this.bar.begin(model, done, total),
      onNotice: (message) => this.warn(printable(message)),
    };
  }

  /** Takes note of a result that is not printed. */
  record(result: object): void {
    raiseExitCode(outcomeOf(result));
    this.files?.add(result);
    const { report } = this.options;
    if (!isBadInput(result)) this.hasPages = true;
    else if (result.model === report || result.error.file === report) this.hasPages = false;
  }

  /** Ends when the reader is ready for more. */
  print<Result extends object>(result: Result | BadInput, asText: AsText<Result>): Promise<void> {
    this.record(result);
    if (this.options.json) this.write(`${JSON.stringify(result)}\n`);
    else if (isBadInput(result)) this.warn(describeBadInput(result, paintFor(process.stderr)));
    else this.say((paint) => asText(result, paint));
    return drained();
  }

  /** Prints each result and, unless `paths` is one file, a summary. */
  async printAll<Result extends { readonly model: string }>(
    paths: readonly string[],
    results: AsyncIterable<Result | BadInput>,
    { noun, asText, details, done }: Telling<Result>,
  ): Promise<void> {
    const { signal, report, shard } = this.options;
    const summary = new Summary(noun, done);
    let isMany = paths.length > 1;
    for await (const result of results) {
      if (signal?.aborted) return;
      await this.print(result, asText);
      if (isBadInput(result) && (result.model === report || result.error.file === result.model)) continue;
      isMany ||= result.model !== paths[0];
      summary.add(result.model, outcomeOf(result), isBadInput(result) ? undefined : details?.(result));
    }
    if (summary.count > 0 && isMany) this.say((paint) => summary.text(process.uptime() - this.started, paint));
    else if (shard !== undefined && summary.count === 0 && !process.exitCode) this.sayEmptyShard();
  }

  /** Prints a result as JSON, with the items of one long field written as they come. The field itself is not read. */
  async printLong<Result extends object>(
    result: Result,
    field: keyof Result & string,
    items: Iterable<object>,
  ): Promise<void> {
    this.record(result);
    const others = (Object.keys(result) as (keyof Result)[]).flatMap((key) =>
      key === field ? [] : [[key, result[key]]],
    );
    this.write(`${JSON.stringify(Object.fromEntries(others)).slice(0, -1)},"${field}":[`);
    const batch: object[] = [];
    const joined = (): string => JSON.stringify(batch.splice(0)).slice(1, -1);
    for (const item of items) {
      if (batch.length === ITEMS_A_WRITE) {
        write(`${joined()},`);
        await drained();
      }
      batch.push(item);
    }
    write(`${joined()}]}\n`);
  }

  /** Prints lines that are for people only. */
  say(lines: (paint: Paint) => string[]): void {
    if (!this.isForPeople) return;
    const text = lines(paintFor(process.stdout));
    if (text.length > 0) this.write(`${text.join("\n")}\n`);
  }

  sayEmptyShard(): void {
    this.say(() => [`The shard ${printable(this.options.shard!)} has no input.`]);
  }

  /** Names the report, if one was written. `aside` keeps that off standard output. */
  sayReport({ foldersOnly = false, aside = false } = {}): void {
    const { report, signal } = this.options;
    if (report === undefined || !this.hasPages || signal?.aborted || (foldersOnly && isPagePath(report))) return;
    const line = `The report is in ${printable(report)}.`;
    if (!aside) this.say(() => [line]);
    else if (this.isForPeople) this.warn(line);
  }

  /** Prints a line on standard error. */
  warn(line: string): void {
    this.bar.clear();
    process.stderr.write(`${line}\n`);
  }

  clearProgress(): void {
    this.bar.clear();
  }

  private write(text: string): void {
    this.bar.makeWay();
    write(text);
  }
}

function describeBadInput({ model, error }: BadInput, paint: Paint): string {
  const position = [error.file ?? model, error.line, error.column].filter((part) => part !== undefined).join(":");
  const element =
    error.element === undefined || error.message.includes(error.element) ? "" : ` (at "${error.element}")`;
  return `${printable(position)}: ${paint("error", "error")}: ${printable(error.message + element)}`;
}
