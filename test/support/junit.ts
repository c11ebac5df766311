import { parseXmlDocument, type Element } from "slimdom";
import { expect } from "vitest";

/** The test cases of a JUnit file. It must be well-formed, with counts that agree and names that differ. */
export function junitCases(text: string) {
  const suites = parseXmlDocument(text).documentElement!.children;
  const cases = suites.flatMap((suite) => {
    const own = suite.children.filter(({ localName }) => localName === "testcase").map(caseOf);
    const count = (kind: string) => String(own.filter((each) => each.kind === kind).length);
    expect(["tests", "failures", "errors", "skipped"].map((name) => suite.getAttribute(name))).toEqual([
      String(own.length),
      ...["failure", "error", "skipped"].map(count),
    ]);
    return own;
  });
  expect(new Set(cases.map(({ name }) => name)).size).toBe(cases.length);
  return cases;
}

function caseOf(element: Element) {
  const [complaint] = element.children;
  return {
    name: element.getAttribute("name")!,
    kind: complaint?.localName ?? "passed",
    type: complaint?.getAttribute("type"),
    message: complaint?.getAttribute("message"),
    text: complaint?.textContent,
  };
}
