import { counted, grouped, listed, quoted } from "../../core/wording.js";
import type { StatesResult } from "../../query/states-result.js";
import { printable, type Paint } from "./style.js";

export function statesText(result: StatesResult, paint: Paint): string[] {
  const [headline, ...details] = describe(result, paint);
  const notes = result.notes.map((note) => paint("faint", `Note: ${printable(note)}`));
  return [`${printable(result.model)}: ${headline}`, ...[...details, ...notes].map((line) => `  ${line}`)];
}

function describe(result: StatesResult, paint: Paint): string[] {
  if ("verdict" in result) {
    const found = result.stats.states > 0 ? `, at least ${counted(result.stats.states, "state")}` : "";
    return [paint("unknown", "unknown") + found, printable(result.message)];
  }
  if (result.unboundedPlaces !== undefined) {
    const places = printable(listed(result.unboundedPlaces.map(quoted)));
    return [paint("strong", "infinitely many states"), `Tokens can pile up without limit on ${places}.`];
  }
  return [
    paint("strong", `${counted(Number(result.states), "state")}, ${counted(Number(result.edges), "edge")}`),
    `Most tokens: ${grouped(result.maxTokenInPlace)} on a place, ${grouped(result.maxTokenPerMarking)} in a state.`,
    `States in which nothing can fire: ${grouped(result.deadMarkings!)}.`,
  ];
}
