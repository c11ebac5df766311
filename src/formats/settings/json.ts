import { InputError } from "../../core/errors.js";

/** A small JSON file of settings. `subject` starts the message of a syntax error, which has its line. */
export function readJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const { message } = error as Error;
    const position = /position (\d+)/.exec(message)?.[1];
    throw new InputError(`${subject} must be JSON: ${message}.`, { line: lineAt(text, Number(position ?? 0)) });
  }
}

/** The line on which a name first stands. */
export function lineOf(text: string, name: string): number {
  return lineAt(text, Math.max(0, text.indexOf(JSON.stringify(name))));
}

function lineAt(text: string, position: number): number {
  return text.slice(0, position).split(/\r\n?|\n/).length;
}
