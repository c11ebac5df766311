import type { Command } from "commander";
import { printable } from "../../report/text/style.js";
import type { ConvertOptions } from "../../tasks/convert.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { Printer } from "../printer.js";

export function addConvert(program: Command): void {
  withCommonOptions(program.command("convert"))
    .description("write the net that a model translates to in another format")
    .argument("<model>", "the file to convert")
    .option("--to <format>", "pnml, lola, dot or svg (default: the extension of --output)")
    .option("--output <file>", "write to this file (default: standard output)")
    .option("--unfold", "turn a coloured net into a place/transition net")
    .action(async (model: string, options: ConvertOptions & CommonOptions) => {
      const { convert } = await import("../../tasks/convert.js");
      const printer = new Printer(options);
      printer.print(await convert(model, printer.optionsFor(model)), (result) => {
        for (const note of result.notes) process.stderr.write(`${printable(`${model}: ${note}`)}\n`);
        if ("verdict" in result) return [];
        return [result.content?.trimEnd() ?? printable(`Wrote ${result.output}.`)];
      });
    });
}
