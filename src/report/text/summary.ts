import { unique } from "../../core/arrays.js";
import type { Verdict } from "../../core/verdict.js";
import { counted } from "../../core/wording.js";
import { table, type Paint } from "./style.js";

type Outcome = Verdict | "bad input";

/** Further cells of an input's row, by the title of their column. */
export type Details = Readonly<Record<string, string | number | undefined>>;

/** What ends the text for several inputs: those that need attention, then the totals. */
export class Summary {
  count = 0;
  private readonly counts: Record<Outcome, number> = { holds: 0, violated: 0, unknown: 0, "bad input": 0 };
  private readonly rows: { name: string; outcome: Outcome; details: Details }[] = [];

  /** `noun` is what each input is. A command without verdicts has a word, `done`, in the place of "holds". */
  constructor(
    private readonly noun: string,
    private readonly done?: string,
  ) {}

  add(name: string, outcome: Outcome, details: Details = {}): void {
    this.count++;
    this.counts[outcome]++;
    if (outcome !== "holds") this.rows.push({ name, outcome, details });
  }

  text(seconds: number, paint: Paint): string[] {
    const { noun, rows, done } = this;
    const plural = noun.endsWith("s") ? `${noun}es` : `${noun}s`;
    const titles = unique(rows.flatMap(({ details }) => Object.keys(details)));
    const cells = rows.map(({ name, outcome, details }) => [
      name,
      outcome,
      ...titles.map((title) => details[title] ?? ""),
    ]);
    const { holds, violated: _, ...undone } = this.counts;
    const counts = Object.entries(done === undefined ? this.counts : { [done]: holds, ...undone });
    return [
      "",
      paint("strong", `Summary of ${counted(this.count, noun, plural)}, in ${seconds.toFixed(1)} s`),
      ...(rows.length > 0 ? ["", ...table([[noun, "verdict", ...titles], ...cells], paint)] : []),
      "",
      ...table([["verdict", plural], ...counts], paint),
    ];
  }
}
