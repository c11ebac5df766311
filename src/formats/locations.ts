import { dirname, isAbsolute, join } from "pathe";

const URI_SCHEME = /^[a-z][a-z0-9+.-]+:/i;

/** Whether a location is an address, such as `http://…` or `urn:…`, and so names no file. */
export function isAddress(location: string): boolean {
  return (URI_SCHEME.test(location) && !/^file:(?!\/\/[^/])/i.test(location)) || /^[/\\]{2}/.test(location);
}

/** The path that a location in `file` names. An address is never contacted: it stands for its last name, beside `file`. */
export function pathOf(location: string, file: string): string {
  const written = unescaped(location.replace(/^file:(\/\/(?=\/))?/i, "")).replaceAll("\\", "/");
  // On Windows, a path with two leading slashes is a network share.
  const path = isAddress(location) || written.startsWith("//") ? written.split(/[/:]/).at(-1)! : written;
  return isAbsolute(path) ? path : join(dirname(file), path);
}

function unescaped(location: string): string {
  return location.replace(/(%[0-9a-f]{2})+/gi, (escaped) =>
    new TextDecoder().decode(Uint8Array.from(escaped.slice(1).split("%"), (hex) => parseInt(hex, 16))),
  );
}
