import { getSystemErrorMap } from "node:util";

/** The system's words for a failed file operation, such as "permission denied". */
export function describeFileError(error: unknown): string {
  const { errno, message } = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}
