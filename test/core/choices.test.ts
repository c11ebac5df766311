import { expect, test } from "vitest";
import { checkChoice } from "../../src/core/choices.js";
import { shortened } from "../../src/core/wording.js";

test("a wrong choice is told all the right ones, however many, and the nearest", () => {
  const choices = ["one", "two", "three", "four", "five", "six", "seven"];
  expect(() => checkChoice("number", "sevn", choices)).toThrow(
    'There is no number "sevn"; there are one, two, three, four, five, six and seven. Did you mean "seven"?',
  );
  expect(() => checkChoice("number", undefined, choices)).not.toThrow();
});

test("shortening counts whole characters", () => {
  expect(["abc", "abcd", "😀😀😀", "😀😀😀😀"].map((text) => shortened(text, 3))).toEqual([
    "abc",
    "ab…",
    "😀😀😀",
    "😀😀…",
  ]);
});
