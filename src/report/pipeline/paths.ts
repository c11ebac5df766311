import { isAbsolute, relative, resolve } from "pathe";

export interface PipelineOptions {
  /** The folder from which files are named, which should be the top of the repository. By default the current one. */
  readonly root?: string;
}

/** A file's path from the root, with "/" between the names. That of a file outside the root is absolute. */
export function pathFrom(root: string, file: string): string {
  const path = relative(resolve(root), resolve(file));
  return path === ".." || path.startsWith("../") || isAbsolute(path) ? resolve(file) : path || ".";
}

/** A URI reference for a path that `pathFrom` gave. */
export function uriOf(path: string): string {
  const encoded = path
    .replace(/\p{Cs}/gu, "\uFFFD")
    .split("/")
    .map(encodeURIComponent)
    .join("/");
  if (!isAbsolute(path)) return encoded;
  return `file:${path.startsWith("//") ? "" : "//"}${encoded.replace(/^([a-z])%3A/i, "/$1:")}`;
}
