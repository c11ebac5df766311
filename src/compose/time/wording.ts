import { counted } from "../../core/wording.js";

const UNITS = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
] as const;

/** "35 days", "1 hour 30 minutes". */
export function showSeconds(seconds: number): string {
  const parts: string[] = [];
  let rest = seconds;
  for (const [unit, length] of UNITS) {
    if (rest >= length) parts.push(counted(Math.floor(rest / length), unit));
    rest %= length;
  }
  if (rest > 0 || parts.length === 0) parts.push(counted(Number(rest.toFixed(3)), "second"));
  return parts.join(" ");
}
