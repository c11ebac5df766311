import { expect, test } from "vitest";
import { compose } from "../../src/tasks/compose/compose.js";
import { corpusJson, corpusPath } from "../support/corpus.js";

const machines = corpusJson("compositions", "expected.json");
const claims = machines.cases.flatMap(({ file, claims: own }: any) => own.map((claim: any) => ({ file, ...claim })));

test.each<any>(claims)("$file with the bound $k", async ({ file, k, ...claimed }) => {
  const { compatibility }: any = await compose(corpusPath("compositions", file), {
    communication: "pairwise",
    bound: k ?? 1,
  });
  expect({ ...compatibility, kmc: compatibility.safe && compatibility.exhaustive }).toMatchObject(claimed);
});

test.each<any>(machines.unlabelled)("$file has the same answers without reduction", async ({ file }) => {
  const answers = async (reduce: boolean) => {
    const result: any = await compose(corpusPath("compositions", file), {
      communication: "pairwise",
      bound: 2,
      reduce,
    });
    return [result.verdict, result.compatibility, result.communication.adequate];
  };
  expect(await answers(true)).toEqual(await answers(false));
  expect(await compose(corpusPath("compositions", file))).toMatchObject({
    verdict: expect.stringMatching(/holds|violated/),
  });
});

const bpel = corpusJson("bpel", "expected.json");
const compositions = [...bpel.cases, ...bpel.unlabelled].filter(({ kind }: any) => kind === "composition");

// Model-labelled: the third customer waits for the drink before paying, and all others fit their partners.
test.each<any>(compositions)("$id", async ({ id, processes, support }) => {
  const topologies = support.filter((file: string) => file.includes("topology"));
  for (const wiring of topologies.length > 0 ? topologies.map((file: string) => [file]) : [support, []]) {
    const { verdict, findings }: any = await compose([...processes, ...wiring].map((file) => corpusPath("bpel", file)));
    expect([verdict, findings?.map(({ kind }: any) => kind)]).toEqual(
      id.endsWith("customer3") ? ["violated", ["deadlock"]] : ["holds", []],
    );
  }
});
