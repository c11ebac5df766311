import { basename, dirname, normalize } from "pathe";
import { decodeText } from "./text.js";

/** A file's text, with a name that is the same however the file is reached; or why there is none. */
export type FileContent = { readonly text: string; readonly identity: string } | { readonly problem: string };

/** Where the files come from that a model imports or includes. Paths are separated by "/". */
export interface Files {
  read(path: string): FileContent;
  /** The names in a folder, sorted; none if it cannot be listed. */
  namesIn(folder: string): readonly string[];
}

export const NO_SUCH_FILE = { problem: "there is no such file" };

/** Files by their paths, which start where the model's name does. Nothing else can be read. */
export function filesInMemory(contents: Readonly<Record<string, string | Uint8Array>>): Files {
  const byPath = new Map(Object.entries(contents).map(([path, content]) => [normalize(path), content]));
  return {
    read(path) {
      const identity = normalize(path);
      const content = byPath.get(identity);
      return content === undefined ? NO_SUCH_FILE : { text: decodeText(content), identity };
    },
    namesIn(folder) {
      const wanted = normalize(`${folder}/`);
      const inside = [...byPath.keys()].filter((path) => normalize(`${dirname(path)}/`) === wanted);
      return inside.map((path) => basename(path)).sort();
    },
  };
}

/** What a reader asked of `Files` and was told, as JSON. */
export interface FileRecord {
  readonly contents: [path: string, content: FileContent][];
  readonly folders: [folder: string, names: readonly string[]][];
}

/** `files`, with every answer added to `record`. */
export function recordingFiles(files: Files, record: FileRecord): Files {
  const noting = <Answer>(log: [string, Answer][], ask: (path: string) => Answer): ((path: string) => Answer) => {
    const known = new Map(log);
    return (path) => {
      if (!known.has(path)) {
        known.set(path, ask(path));
        log.push([path, known.get(path)!]);
      }
      return known.get(path)!;
    };
  };
  return {
    read: noting(record.contents, (path) => files.read(path)),
    namesIn: noting(record.folders, (folder) => files.namesIn(folder)),
  };
}

/** Gives the recorded answers again, so that a model reads the same, errors included, on another machine. */
export function replayedFiles(record: FileRecord): Files {
  const [contents, folders] = [new Map(record.contents), new Map(record.folders)];
  return { read: (path) => contents.get(path) ?? NO_SUCH_FILE, namesIn: (folder) => folders.get(folder) ?? [] };
}
