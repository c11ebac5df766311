import { Option, type Command } from "commander";
import { LOG_CHOICES } from "../formats/logs/options.js";

/** Adds the options that say how to read a log. Their names are the keys of `LogOptions`. */
export function withLogOptions(command: Command): Command {
  const choice = (flags: string, description: string, name: keyof typeof LOG_CHOICES): Option => {
    return new Option(flags, description).choices(LOG_CHOICES[name]);
  };
  return command
    .optionsGroup("Reading a log:")
    .addOption(choice("--log-format <name>", "read the log in this format", "logFormat"))
    .option("--case-column <name>", "the column or attribute that names the case")
    .option("--activity-column <name>", "the column or attribute that names the activity")
    .option("--time-column <name>", "the column or attribute that orders the events")
    .option("--status-column <name>", "the column or attribute that tells whether an event failed")
    .option("--error-status <values>", "the statuses that mean failure, with commas between", (text) => {
      return text.split(",").map((status) => status.trim());
    })
    .addOption(choice("--date-order <order>", "how to read a date such as 01/02/2024", "dateOrder"))
    .option("--separator <character>", 'what stands between the cells of a CSV log, or "tab"')
    .addOption(choice("--decimal <mark>", "how to read a CSV cell such as 1,234", "decimal"))
    .option("--encoding <name>", "the log's encoding, such as windows-1252 (default: UTF-8)")
    .addOption(choice("--lifecycle <mode>", "join start and complete events, or keep every event", "lifecycle"));
}
