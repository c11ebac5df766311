/** From the best outcome to the worst; the worst that any input meets gives the exit code. */
export const EXIT_CODES = { holds: 0, unknown: 3, violated: 1, "bad input": 2, fault: 70 } as const;

const SEVERITY: readonly unknown[] = Object.values(EXIT_CODES);

export function raiseExitCode(outcome: keyof typeof EXIT_CODES): void {
  const code = EXIT_CODES[outcome];
  if (SEVERITY.indexOf(code) > SEVERITY.indexOf(process.exitCode ?? 0)) process.exitCode = code;
}
