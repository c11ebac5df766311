import { resolve } from "node:path";
import { InvalidArgumentError, Option, type Command } from "commander";
import { InputError } from "../core/errors.js";
import type { CampaignOptions } from "../tasks/jobs/job.js";
import { Shard } from "../tasks/jobs/shard.js";
import type { PipelineFileOptions } from "../tasks/pipeline-files.js";
import type { ReportOptions } from "../tasks/report-target.js";
import type { TaskOptions } from "../tasks/task.js";

export interface CommonOptions extends TaskOptions, CampaignOptions, ReportOptions, PipelineFileOptions {
  readonly json?: boolean;
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("It must be a number above 0.");
  return Number(text);
}

export function positiveInteger(text: string): number {
  if (!(Number.isInteger(Number(text)) && Number(text) > 0))
    throw new InvalidArgumentError("It must be a whole number above 0.");
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

/** For an option whose second use would silently replace the first. */
export function onlyOnce(text: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError("The option is given twice; ask one question a call.");
  return text;
}

/** For an option that may be repeated. */
export function collect(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

function shard(text: string): string {
  try {
    return String(Shard.of(text));
  } catch (error) {
    throw error instanceof InputError ? new InvalidArgumentError(error.message) : error;
  }
}

/** What a command shares with others, besides what all take. */
interface Traits {
  /** The default in seconds, if there is one. */
  readonly timeout?: number | string;
  /** What `--report` names: a page, or for several inputs a folder. */
  readonly report?: "page" | "pages";
  /** Its results are verdicts, which SARIF and JUnit can hold. */
  readonly hasVerdicts?: boolean;
  /** It reads no PNML, so `--net` is taken but not listed. */
  readonly readsNoNets?: boolean;
  /** Its inputs are independent jobs. */
  readonly hasJobs?: boolean;
}

/** Adds the shared options after the command's own, each under the same heading and in the same words everywhere. */
export function withCommonOptions(command: Command, traits: Traits = {}): Command {
  const { timeout = "none", report, hasVerdicts, hasJobs, readsNoNets = false } = traits;
  command
    .optionsGroup("Input:")
    .option("--format <name>", "read the model in this format, whatever its extension")
    .addOption(new Option("--net <id>", "the net to read from a PNML file that holds several").hideHelp(readsNoNets))
    .optionsGroup("Output:")
    .option("--json", "print one JSON object a line");
  if (report === "page") command.option("--report <file.html>", "write a page to this file");
  if (report === "pages")
    command.option(
      "--report <path>",
      "write a page to this .html file, or an index and a page an input to this folder",
    );
  if (hasVerdicts) {
    command
      .option("--sarif <file>", "write the results as SARIF 2.1.0 (- for standard output)")
      .option("--junit <file>", "write the results as JUnit XML (- for standard output)")
      .hook("preAction", checkPipelineFiles);
  }
  command
    .optionsGroup("Budgets:")
    .option("--timeout <seconds>", `give up on an input after this time (default: ${timeout})`, positiveNumber);
  withMachineOptions(command);
  if (!hasJobs) return command;
  return command
    .optionsGroup("Several machines:")
    .option("--shard <i/n>", "take only the i-th of n parts of the inputs, counting from 1", shard)
    .option("--queue <redis-url>", 'leave the work to each "whynet worker" on this Redis server');
}

/** They must not take the place of what the command names otherwise, such as its scenario or its report. */
function checkPipelineFiles(command: Command): void {
  const { json, sarif, junit, ...others } = command.opts<CommonOptions>();
  if (json && (sarif === "-" || junit === "-"))
    command.error("error: --json takes standard output, so --sarif and --junit need a file");
  const named = [...command.args, ...Object.values(others).flat()].filter((value) => typeof value === "string");
  for (const path of [sarif, junit]) {
    if (path !== undefined && path !== "-" && named.some((other) => resolve(other) === resolve(path)))
      command.error(`error: "${path}" is an input or another output, so no results are written to it`);
  }
}

/** Adds the options that say how much of this machine is used. */
export function withMachineOptions(command: Command): Command {
  return command
    .option(
      "--memory <MiB>",
      "use at most this memory, all threads together (default: half the machine's)",
      positiveNumber,
    )
    .option("--threads <n>", "use at most this many threads (default: one a core, where they pay)", positiveInteger);
}
