import { Command, CommanderError } from "commander";
import { addCheck } from "./commands/check.js";
import { addCompose } from "./commands/compose.js";
import { addConvert } from "./commands/convert.js";
import { addDiagnose } from "./commands/diagnose.js";
import { addExplain } from "./commands/explain.js";
import { addLocalize } from "./commands/localize.js";
import { addMcc } from "./commands/mcc.js";
import { addRun } from "./commands/run.js";
import { addStates } from "./commands/states.js";

/** Set by the build. */
declare const WHYNET_VERSION: string;

const BAD_OPTION = 2;
const INTERNAL_ERROR = 70;

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

const program = new Command("whynet")
  .description("A Petri-net model checker that says why a process fails.")
  .version(WHYNET_VERSION)
  .exitOverride();
for (const add of [addCheck, addExplain, addStates, addMcc, addConvert, addDiagnose, addLocalize, addCompose, addRun])
  add(program);

program.parseAsync().catch((error: unknown) => {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : BAD_OPTION;
  else {
    console.error("whynet has met a fault of its own. Please report it with the input:", error);
    process.exitCode = INTERNAL_ERROR;
  }
});
