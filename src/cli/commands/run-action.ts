import { notesText, runText, type RunTextOptions } from "../../report/text/run.js";
import { plain, printable } from "../../report/text/style.js";
import { findModels } from "../../tasks/input.js";
import { badInputOf } from "../../tasks/jobs/job.js";
import { reportFolderFor } from "../../tasks/report-folder.js";
import { eventsOfRun, run, type RunOptions, type RunResult } from "../../tasks/run/run.js";
import { isBadInput, type BadInput } from "../../tasks/task.js";
import type { CommonOptions } from "../options.js";
import { printing, type Printer } from "../printer.js";
import { blockOnWrites } from "../streams.js";

export type RunCommandOptions = CommonOptions & RunOptions & RunTextOptions;

const ORC_FILE = /\.orc$/i;

/** Programs print as they run, so they take turns on this thread. */
export function runEach(paths: readonly string[], options: RunCommandOptions): Promise<void> {
  blockOnWrites();
  return printing(options, async (printer) => {
    const programs = findModels(paths, { withPrograms: true });
    try {
      const folder = reportFolderFor(options.report, programs.length);
      for (const path of programs) {
        const report = folder?.pageFor(path) ?? options.report;
        const result = await runOne(path, { ...options, report }, printer);
        if (isBadInput(result)) folder?.addBadInput(result);
        else folder?.add((await import("../../tasks/run/report-run.js")).runEntry(result), report);
      }
      await folder?.finish("program");
      printer.sayReport({ aside: programs.some((path) => ORC_FILE.test(path)) });
    } catch (error) {
      await printer.print(badInputOf(error, paths[0]), () => []);
    }
  });
}

async function runOne(path: string, options: RunCommandOptions, printer: Printer): Promise<RunResult | BadInput> {
  const { json, races, report } = options;
  const result = await run(path, {
    ...options,
    ...printer.hooks(path),
    findsRaces: json || races || report !== undefined || !ORC_FILE.test(path),
    onLines: (lines) => printer.say(() => lines.map(printed)),
  });
  if (isBadInput(result)) await printer.print(result, () => []);
  else if (json) await printer.printLong(result, "events", eventsOfRun(result));
  else {
    // What an Orc program prints is all that goes to standard output unasked.
    const isOrc = result.language === "orc";
    await printer.print(result, (_, paint) => [
      ...runText(result, options, paint),
      ...(isOrc ? [] : notesText(result, paint)),
    ]);
    if (isOrc) for (const note of notesText(result, plain)) printer.warn(note.trimStart());
  }
  return result;
}

/** A program's own line. On a terminal, nothing in it may steer the screen. */
function printed(line: string): string {
  return process.stdout.isTTY ? line.split("\t").map(printable).join("\t") : line;
}
