import { OutOfBudget, withinBudget } from "../../core/budget.js";
import { checkChoice } from "../../core/choices.js";
import { InputError } from "../../core/errors.js";
import { inFile } from "../../core/in-file.js";
import type { Findings } from "../../localize/localize.js";
import { METHODS, SLICES, type LocalizeMethod, type LocalizeResult, type SliceKind } from "../../localize/result.js";
import { startSolver } from "../../solver/smt-thread.js";
import type { SubjectOptions } from "./localize-input.js";
import { writeOutput } from "../output.js";
import { validateReport, type ReportOptions } from "../report-target.js";
import { runTask, sourceName, type BadInput, type Source } from "../task.js";

export interface LocalizeOptions extends SubjectOptions, ReportOptions {
  /** `best` by default. */
  readonly method?: LocalizeMethod;
  /** For `dynamic-slice`; `relevant` by default. */
  readonly slice?: SliceKind;
  /** Adds the text of the model to the result. */
  readonly source?: boolean;
}

/** Verifies a process against the contracts and, if it breaks one, ranks the statements that may be at fault. */
export function localize(source: Source, options: LocalizeOptions = {}): Promise<LocalizeResult | BadInput> {
  return runTask(source, options, async (budget): Promise<LocalizeResult> => {
    const { method = "best", slice = "relevant", report } = options;
    checkChoice("method", method, METHODS);
    checkChoice("slice", slice, SLICES);
    if (options.slice !== undefined && method !== "dynamic-slice")
      throw new InputError("--slice is for --method dynamic-slice.");
    validateReport(options);
    startSolver();
    const [{ loadSubject }, { localizeFault }] = await Promise.all([
      import("./localize-input.js"),
      import("../../localize/localize.js"),
    ]);
    let text = "";
    const found = await withinBudget(async () => {
      const { process, contracts, ...subject } = await loadSubject(source, options, budget);
      text = subject.text;
      const lines = contracts === undefined ? text.split(/\r\n?|\n/) : undefined;
      return inFile(contracts, () => localizeFault(process, { method, slice, lines }, budget));
    });
    const { verdict, ...findings }: Findings =
      found instanceof OutOfBudget
        ? {
            verdict: "unknown",
            statements: 0,
            candidates: [],
            stoppedBy: found.stoppedBy,
            message: found.message,
            notes: [],
          }
        : found;
    const stats = { seconds: Number(budget.seconds.toFixed(3)) };
    const result = {
      model: sourceName(source),
      verdict,
      method,
      ...findings,
      ...(options.source && { source: text }),
      stats,
    };
    if (report === undefined || result.stoppedBy === "signal") return result;
    const { localizePage } = await import("../../report/html/localize.js");
    await writeOutput(report, localizePage(result, text));
    return { ...result, report };
  });
}
