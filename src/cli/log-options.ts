import type { Command } from "commander";
import { LOG_CHOICES } from "../formats/logs/options.js";

/** Adds the options that say how to read a log. Their names are the keys of `LogOptions`. */
export function withLogOptions(command: Command): Command {
  const { logFormat, dateOrder, decimal, lifecycle } = LOG_CHOICES;
  return command
    .optionsGroup("Reading a log:")
    .option("--log-format <name>", `read the log in this format: ${logFormat.join(", ")}`)
    .option("--case-column <name>", "the column or attribute that names the case")
    .option("--activity-column <name>", "the column or attribute that names the activity")
    .option("--time-column <name>", "the column or attribute that orders the events")
    .option("--status-column <name>", "the column or attribute that tells whether an event failed")
    .option("--error-status <values>", "the statuses that mean failure, with commas between", (text) => {
      return text.split(",").map((status) => status.trim());
    })
    .option("--date-order <order>", `how to read a date such as 01/02/2024: ${dateOrder.join(", ")}`)
    .option("--separator <character>", 'what stands between the cells of a CSV log, or "tab"')
    .option("--decimal <mark>", `the decimal mark of a CSV cell such as 1,234: ${decimal.join(", ")}`)
    .option("--encoding <name>", "the log's encoding, such as windows-1252 (default: UTF-8)")
    .option("--lifecycle <mode>", `${lifecycle.join(", ")} (default: executions, which joins each start with its end)`);
}
