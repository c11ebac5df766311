import type { Command, InvalidArgumentError } from "commander";
import type { ContestAnswer, ExaminationName } from "../../mcc/examinations.js";
import { printable } from "../../report/text/style.js";
import { DEFAULT_TIMEOUT } from "../../tasks/task.js";
import { positiveNumber, withCommonOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";

/** Of the contest's time, this part is used, so that the run ends before it is killed. */
const CONFINEMENT_USED = 0.98;

export function addMcc(program: Command): void {
  const command = program
    .command("mcc")
    .description("take an examination of the Model Checking Contest")
    .argument("[folder]", "the folder with model.pnml and the formula files", ".")
    .argument("[examination]", "such as StateSpace or CTLFireability (default: $BK_EXAMINATION)");
  withCommonOptions(command, {
    timeout: `${CONFINEMENT_USED * 100}% of $BK_TIME_CONFINEMENT, else ${DEFAULT_TIMEOUT}`,
  }).action((folder: string, named: string | undefined, options: CommonOptions) => {
    const examination = (named ?? process.env.BK_EXAMINATION) as ExaminationName | undefined;
    if (examination === undefined)
      return command.error("error: name an examination after the folder, or set BK_EXAMINATION");
    return examine(folder, examination, { ...options, timeout: options.timeout ?? confinement(command) });
  });
}

function examine(folder: string, examination: ExaminationName, options: CommonOptions): Promise<void> {
  return printing(options, async (printer) => {
    const { mcc } = await import("../../tasks/mcc.js");
    const { contestLine } = await import("../../mcc/examinations.js");
    const onAnswer = (answer: ContestAnswer): void => printer.say(() => [printable(contestLine(examination, answer))]);
    const result = await mcc(folder, examination, { ...options, ...printer.hooks(folder), onAnswer });
    await printer.print(result, ({ open, message }) => {
      const left = open.length > 0 ? `No answer for ${open.join(", ")}.` : "No answer.";
      if (message !== undefined) printer.warn(printable(`${left} ${message}`));
      return [];
    });
  });
}

function confinement(command: Command): number | undefined {
  const seconds = process.env.BK_TIME_CONFINEMENT;
  try {
    return seconds ? positiveNumber(seconds) * CONFINEMENT_USED : undefined;
  } catch (error) {
    return command.error(`error: BK_TIME_CONFINEMENT is "${seconds}". ${(error as InvalidArgumentError).message}`);
  }
}
