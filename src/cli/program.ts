import { Command, CommanderError } from "commander";
import { VERSION } from "../tasks/version.js";
import { addCheck } from "./commands/check.js";
import { addCompose } from "./commands/compose.js";
import { addConvert } from "./commands/convert.js";
import { addDiagnose } from "./commands/diagnose.js";
import { addExplain } from "./commands/explain.js";
import { addLocalize } from "./commands/localize.js";
import { addMcc } from "./commands/mcc.js";
import { addRun } from "./commands/run.js";
import { addSchema } from "./commands/schema.js";
import { addStates } from "./commands/states.js";
import { addWorker } from "./commands/worker.js";
import { raiseExitCode } from "./exit-code.js";
import { tolerateClosedPipes } from "./streams.js";
import { reportUsageError, withoutPasswords } from "./usage-error.js";

const ON_NETS = [addCheck, addExplain, addStates, addMcc, addConvert];
const ON_PROCESSES = [addDiagnose, addLocalize, addCompose, addRun];

// No handler is set for Ctrl-C: without one it ends even a busy process at once, and the shell gives 130.
tolerateClosedPipes();

const program = new Command("whynet")
  .description("A Petri-net model checker that says why a process fails.")
  .version(VERSION)
  .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
  .exitOverride();
for (const add of [...ON_NETS, ...ON_PROCESSES, addWorker, addSchema]) add(program);

program.parseAsync().catch((error: unknown) => {
  if (!(error instanceof CommanderError)) {
    console.error("whynet has met a fault of its own. Please report it with the input:", error);
    raiseExitCode("fault");
  } else if (error.exitCode !== 0) reportUsageError(error, program, process.argv.slice(2));
});
