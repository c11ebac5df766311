import { describe, expect, test } from "vitest";
import { InputError } from "../../src/core/errors.js";
import { fuzz } from "../support/fuzz.js";

describe("the fuzzer", () => {
  const samples = ['{"a": [1, 2], "b": "c"}\n'];

  test("shows the input on which a reader crashes", async () => {
    await expect(fuzz(samples, JSON.parse)).rejects.toThrow(/SyntaxError.*The input is in/s);
  });

  test("wants errors located, unless they are about the whole input", async () => {
    const refuse = () => Promise.reject(new InputError("The file is empty."));
    await expect(fuzz(samples, refuse)).rejects.toThrow("names no line");
    expect(await fuzz(samples, refuse, { unlocated: /empty/ })).toMatchObject({ answers: 0 });
  });
});
