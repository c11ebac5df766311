import type { Command } from "commander";
import { PROPERTIES } from "../check/properties.js";
import { onlyOnce } from "./options.js";

/** Adds the options that `check` and `explain` share. */
export function withCheckOptions(command: Command): Command {
  return command
    .option("--property <name>", `${PROPERTIES.join(", ")} (default: soundness for a process, else deadlock)`, onlyOnce)
    .option("--formula <text>", "a formula in LoLA's syntax, or a .task or .formula file that holds one", onlyOnce)
    .option("--ask <operators>", 'what to ask of a formula without operators: EF (default), AG or "AG EF"')
    .option("--weak-fair [transition...]", "for LTL: these, or all, fire in the end if they stay enabled")
    .option("--strong-fair [transition...]", "for LTL: these, or all, fire again and again if enabled again and again")
    .option("--high <transition...>", "for noninterference: the secret transitions")
    .option("--repairs <effort>", "none, quick, normal or full (default: full in a report, quick for over 20 models)")
    .option("--keep <name...>", "show these transitions or places in the essential paths")
    .option("--full", "show the whole witness too")
    .option("--from-source", "start a net saved without tokens from its source places")
    .option("--ignore-data", "let every guard and condition go either way")
    .option("--no-reduce", "search without any reduction");
}
