import { readdirSync } from "node:fs";

/** The names in a folder, sorted; none if it cannot be listed. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}
