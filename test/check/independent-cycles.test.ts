import { expect, test } from "vitest";
import { check } from "../../src/index.js";

/** Copies of a net that share nothing. A place is a letter, and `ab>c` a transition. */
function copies(count: number, marking: string, transitions: string) {
  const steps = transitions.split(" ").map((step) => step.split(">"));
  const all = Array.from({ length: count }, (_, copy) => copy);
  const named = (places: string, copy: number) => [...places].map((place) => `${place}${copy}`).join(", ");
  const places = [...new Set(steps.flat().join(""))].join("");
  const lines = [
    `PLACE ${all.map((copy) => named(places, copy)).join(", ")};`,
    `MARKING ${all.map((copy) => named(marking, copy)).join(", ")};`,
    ...all.flatMap((copy) =>
      steps.map(
        ([from, to], index) => `TRANSITION t${index}x${copy} CONSUME ${named(from, copy)}; PRODUCE ${named(to, copy)};`,
      ),
    ),
  ];
  return { name: "copies.lola", content: lines.join("\n") };
}

test.each([
  ["switches", "a", "a>b b>a"],
  ["rings", "a", "a>b b>c c>d d>a"],
  ["choices", "a", "a>b a>c b>d c>d d>b d>a"],
  ["forks", "a", "a>bc b>d c>e de>a"],
  ["locks", "adm", "a>b bm>c c>am d>e em>f f>dm"],
])("30 independent %s take few states", async (_, marking, transitions) => {
  for (const property of ["safe", "live", "reversible"] as const) {
    const { verdict, stats }: any = await check(copies(30, marking, transitions), { property, timeout: 20 });
    expect(verdict).toBe("holds");
    expect(stats.states).toBeLessThan(3000);
  }
});

test("a search that spends its time on ignored steps gives way to the other methods", { timeout: 60_000 }, async () => {
  const branch = (places: string) => [...places.slice(1)].map((to, index) => `${places[index]}>${to}`).join(" ");
  const net = copies(
    15,
    "a",
    `a>bB ${branch("bcdefghijklmnopqrstuvwxyz")} ${branch("BCDEFGHIJKLMNOPQRSTUVWXYZ")} zZ>a`,
  );
  const result: any = await check(net, { property: "live", timeout: 50 });
  expect([result.verdict, result.proof.methods]).toEqual(["holds", ["decision-diagrams"]]);
});
