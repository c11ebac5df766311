import { InvalidArgumentError, type Command } from "commander";
import { withLogOptions } from "../log-options.js";
import { collect, positiveInteger, wholeNumber, withCommonOptions } from "../options.js";
import type { DiagnoseCommandOptions } from "./diagnose-action.js";

type Names = Record<string, string>;

/** Collects options of the form `name=other`. */
function naming(text: string, earlier: Names = {}): Names {
  const at = text.indexOf("=");
  if (at < 1 || at === text.length - 1) throw new InvalidArgumentError("It must have the form name=other.");
  return { ...earlier, [text.slice(0, at)]: text.slice(at + 1) };
}

export function addDiagnose(program: Command): void {
  const command = program
    .command("diagnose")
    .description("say which service executions can have caused a failed run")
    .argument("<process>", "a process, or a folder in which each process has a log of the same name")
    .argument("[log...]", "logs in JSON Lines, CSV, XES or OTLP JSON, or folders of them")
    .option("--priors <rates>", "failure rates that rank the diagnoses: A=0.1,B=0.02, or a JSON or CSV file")
    .option("--max-size <n>", "leave out diagnoses with more faulty executions", positiveInteger)
    .option("--unroll <n>", "follow loops for this many rounds beyond those observed (default: 3)", wholeNumber)
    .option("--activity <name=logged>", "the log's name for an activity; may be repeated", naming)
    .option("--attribute <variable=logged>", "the attribute that holds a variable; may be repeated", naming)
    .option("--ignore <activity>", "skip an activity of the log; may be repeated", collect)
    .option("--case <id>", "diagnose this case only")
    .option("--summary", "print only the counts and the services most to blame")
    .option("--details", "add each case's executions to the JSON");
  withCommonOptions(withLogOptions(command), { report: "pages", hasVerdicts: true, hasJobs: true }).action(
    async (process: string, traces: string[], options: DiagnoseCommandOptions) =>
      (await import("./diagnose-action.js")).diagnoseEach(process, traces, options),
  );
}
