import type { Verdict } from "../core/verdict.js";
import { coloured, plain, printable, type Paint } from "../report/text/style.js";
import { isBadInput, type BadInput, type TaskOptions } from "../tasks/task.js";
import type { CommonOptions } from "./options.js";
import { ProgressBar } from "./progress-bar.js";

/** From the best to the worst; the worst that any input meets is the exit code. */
const EXIT_CODES = { holds: 0, unknown: 3, violated: 1, error: 2 } as const;
const SEVERITY: readonly unknown[] = Object.values(EXIT_CODES);

const ITEMS_A_WRITE = 500;

function paintFor(stream: NodeJS.WriteStream): Paint {
  return stream.isTTY && stream.hasColors() ? coloured : plain;
}

/** Prints a command's results as text or JSON, keeps the progress bar out of their way, and sets the exit code. */
export class Printer<Options extends CommonOptions> {
  private readonly bar = new ProgressBar();

  constructor(private readonly options: Options) {}

  /** The options for the task that works on `input`. */
  optionsFor(input: string): Options & TaskOptions {
    return { ...this.options, onProgress: (progress) => this.bar.show(input, progress) };
  }

  print<Result extends object>(result: Result | BadInput, asText: (result: Result, paint: Paint) => string[]): void {
    this.bar.clear();
    this.raiseExitCode(isBadInput(result) ? "error" : ((result as { verdict?: Verdict }).verdict ?? "holds"));
    if (this.options.json) process.stdout.write(`${JSON.stringify(result)}\n`);
    else if (isBadInput(result)) process.stderr.write(`${describeBadInput(result, paintFor(process.stderr))}\n`);
    else this.say((paint) => asText(result, paint));
  }

  /** Prints a result as JSON, with the items of one long field written as they come. The field itself is not read. */
  async printLong<Result extends { verdict?: Verdict }>(
    result: Result,
    field: keyof Result & string,
    items: Iterable<object>,
  ): Promise<void> {
    this.bar.clear();
    this.raiseExitCode(result.verdict ?? "holds");
    const others = (Object.keys(result) as (keyof Result)[]).flatMap((key) =>
      key === field ? [] : [[key, result[key]]],
    );
    process.stdout.write(`${JSON.stringify(Object.fromEntries(others)).slice(0, -1)},"${field}":[`);
    const batch: object[] = [];
    const joined = (): string => JSON.stringify(batch.splice(0)).slice(1, -1);
    for (const item of items) {
      if (batch.length === ITEMS_A_WRITE) await new Promise((written) => process.stdout.write(`${joined()},`, written));
      batch.push(item);
    }
    process.stdout.write(`${joined()}]}\n`);
  }

  /** Prints lines that are for people only. */
  say(lines: (paint: Paint) => string[]): void {
    if (!this.options.json)
      process.stdout.write(
        lines(paintFor(process.stdout))
          .map((line) => `${line}\n`)
          .join(""),
      );
  }

  raiseExitCode(outcome: keyof typeof EXIT_CODES): void {
    const code = EXIT_CODES[outcome];
    if (SEVERITY.indexOf(code) > SEVERITY.indexOf(process.exitCode ?? 0)) process.exitCode = code;
  }
}

function describeBadInput({ model, error }: BadInput, paint: Paint): string {
  const position = [error.file ?? model, error.line, error.column].filter((part) => part !== undefined).join(":");
  const element =
    error.element === undefined || error.message.includes(error.element) ? "" : ` (at "${error.element}")`;
  return `${printable(position)}: ${paint("error", "error")}: ${printable(error.message + element)}`;
}
