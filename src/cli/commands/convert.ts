import type { Command } from "commander";
import { printable } from "../../report/text/style.js";
import type { ConvertOptions } from "../../tasks/convert/convert.js";
import { withCommonOptions, type CommonOptions } from "../options.js";
import { printing } from "../printer.js";
import { outliveReader } from "../streams.js";

export function addConvert(program: Command): void {
  const command = program
    .command("convert")
    .description("write the net that a model translates to in another format")
    .argument("<model>", "a file, or a folder of them")
    .option("--to <format>", "pnml, lola, dot or svg (default: the extension of --output)")
    .option("--output <path>", "write to this file or, for a folder, to this folder (default, or -: standard output)")
    .option("--unfold", "turn a coloured net into a place/transition net");
  withCommonOptions(command).action((path: string, options: ConvertOptions & CommonOptions) =>
    printing(options, async (printer) => {
      const { convertAll } = await import("../../tasks/convert/convert-all.js");
      const output = options.output === "-" ? undefined : options.output;
      if (output !== undefined) outliveReader();
      for await (const result of convertAll(path, { ...options, output, ...printer.hooks(path) })) {
        await printer.print(result, (converted) => {
          for (const note of converted.notes) printer.warn(printable(`${converted.model}: ${note}`));
          if ("verdict" in converted) return [];
          return [converted.content?.trimEnd() ?? printable(`Wrote ${converted.output}.`)];
        });
      }
    }),
  );
}
