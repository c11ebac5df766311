import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv, type ValidateFunction } from "ajv";
import addFormats from "ajv-formats";
import { expect } from "vitest";
import { cached } from "../../src/core/arrays.js";

const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false, allErrors: true }));
const validators = new Map<string, ValidateFunction>();

function expectValid(name: string, schema: () => object, value: unknown): void {
  const validate = cached(validators, name, () => ajv.compile(schema()));
  const errors = validate(value) ? [] : validate.errors!;
  expect(
    errors.map((error) => `${name}${error.instancePath} ${error.message} ${JSON.stringify(error.params)}`),
  ).toEqual([]);
}

/** The value is a line of the command's `--json`. The shipped schemas allow further fields; here there may be none. */
export function expectOutputOf(command: string, value: unknown): void {
  const closed = (_: string, part: any) =>
    part?.type === "object" && part.properties ? { additionalProperties: false, ...part } : part;
  const schema = () => JSON.parse(readFileSync(`schemas/${command}.json`, "utf8"), closed);
  expectValid(command, schema, JSON.parse(JSON.stringify(value)));
}

/** The run in a SARIF file, which is held against the standard's schema. */
export function sarifRun(text: string): any {
  const schema = () => {
    const path = createRequire(import.meta.url).resolve("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json");
    const { $schema: _, id: __, $id: ___, ...rest } = JSON.parse(readFileSync(path, "utf8"));
    return rest;
  };
  const log = JSON.parse(text);
  expectValid("sarif", schema, log);
  return log.runs[0];
}
