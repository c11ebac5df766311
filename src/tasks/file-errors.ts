import { getSystemErrorMap } from "node:util";

/** Where the system's words mislead. Making a folder fails with `EEXIST` only if a file has its name. */
const PLAINER: Record<string, string | undefined> = {
  EISDIR: "it is a folder",
  EEXIST: "a file stands where its folder should be",
};

/** The system's words for a failed file operation, such as "permission denied". */
export function describeFileError(error: unknown): string {
  const { errno, code, message } = error as NodeJS.ErrnoException;
  return PLAINER[code ?? ""] ?? getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** Whether the operating system has refused something, such as a file or a connection. */
export function isSystemError(error: unknown): boolean {
  return error instanceof Error && "syscall" in error;
}
