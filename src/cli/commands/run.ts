import { InvalidArgumentError, type Command } from "commander";
import type { RunTextOptions } from "../../report/text/run.js";
import { plain, printable } from "../../report/text/style.js";
import type { RunOptions } from "../../tasks/run.js";
import { isBadInput } from "../../tasks/task.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

function seedNumber(text: string): number {
  if (!/^-?\d{1,15}$/.test(text)) throw new InvalidArgumentError("It must be a whole number.");
  return Number(text);
}

/** A program's own line. On a terminal, nothing in it may steer the screen. */
function printed(line: string): string {
  return process.stdout.isTTY ? line.split("\t").map(printable).join("\t") : line;
}

export function addRun(program: Command): void {
  withCommonOptions(program.command("run"))
    .description("run an Orc program, or a BPEL or .proc process, in virtual time, tracking causes and races")
    .argument("<program...>", "files, or folders of them")
    .option("--scenario <file.json>", "the messages to send, and stubs that stand in for partners and sites")
    .option("--seed <n>", "pick a schedule at random", seedNumber)
    .option("--why <event>", "give the root causes of an event: its number, its label or a part of that")
    .option("--races", "list the races, each with its other order, and exit with 1 if there is one")
    .option("--events", "list the events with their causes")
    .option("--all", "explore every schedule, and list the distinct outcomes and where their runs part")
    .option("--no-reduce", "with --all, try every order of the steps")
    .option("--report <file.html>", "draw the event structure on a self-contained page")
    .action(async (paths: string[], options: CommonOptions & RunOptions & RunTextOptions) => {
      const { findModels } = await import("../../tasks/input.js");
      const { eventsOfRun, run } = await import("../../tasks/run.js");
      const { notesText, runText } = await import("../../report/text/run.js");
      const printer = new Printer(options);
      const programs = findModels(paths, { withPrograms: true });
      const { report } = options;
      const isFolder = report !== undefined && (programs.length > 1 || programs[0] !== paths[0]);
      const folder = isFolder ? new (await import("../../tasks/report-run.js")).RunFolder(report) : undefined;
      if (folder?.refusal) return printer.print(folder.refusal, () => []);
      for (const path of programs) {
        const page = folder?.pageFor(path) ?? report;
        const result = await run(path, {
          ...printer.optionsFor(path),
          report: page,
          findsRaces: options.json || options.races || options.report !== undefined || !/\.orc$/i.test(path),
          onLines: (lines) => printer.say(() => lines.map(printed)),
        });
        // What an Orc program prints is all that goes to standard output unasked.
        const isOrc = !isBadInput(result) && result.language === "orc";
        if (options.json && !isBadInput(result)) await printer.printLong(result, "events", eventsOfRun(result));
        else
          printer.print(result, (each, paint) => [
            ...runText(each, options, paint),
            ...(isOrc ? [] : notesText(each, paint)),
          ]);
        if (isOrc && !options.json)
          for (const note of notesText(result, plain)) process.stderr.write(`${note.trimStart()}\n`);
        folder?.addRun(result, page!);
      }
      const failure = await folder?.finish("program");
      if (failure) printer.print(failure, () => []);
    });
}
