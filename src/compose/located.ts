import { locationsOf, type ElementLocation } from "../core/locations.js";
import type { Origin } from "../core/origin.js";
import type { Composition } from "./composition.js";
import type { Analysis, PropertyResult } from "./result.js";

/** The analysis, with the places in the files that its findings and properties speak of. */
export function located(
  analysis: Analysis,
  composition: Composition,
  fileOf: (declaration: object) => string | undefined,
): Analysis {
  const declarations = new Map(composition.program.properties.map((property) => [property.name, property]));
  const properties = Object.entries(analysis.properties).map(([name, result]): [string, PropertyResult] => {
    const declared = declarations.get(name);
    if (declared === undefined) return [name, result];
    return [name, { ...result, location: { file: fileOf(declared), line: declared.line, column: declared.column } }];
  });
  const runs = [...analysis.findings, ...properties.flatMap(([, { witness }]) => witness ?? [])];
  return {
    ...analysis,
    properties: Object.fromEntries(properties),
    ...(runs.length > 0 && { locations: locationsOf(runs, originsOf(composition)) }),
  };
}

function* originsOf({ net, parties, duties }: Composition): Generator<Origin & ElementLocation> {
  for (const [transition, { origin }] of net.skeleton.transitions.entries())
    yield { ...origin, file: parties[duties[transition].party].file };
}
