import { readFileSync } from "node:fs";
import type { ScenarioInput } from "../../src/tasks/run/run.js";
import { corpusPath } from "./corpus.js";

/** The partner that the betsy processes expect. */
const STUBS = [
  { operation: "startProcessSync", input: -6, fault: "CustomFault", faultData: -6 },
  { operation: "startProcessSync", echo: true },
];

/** The runs of a corpus case, each with what is stated of its first steps. */
export function scenariosOf({ runs = [], exchanges = [], kind }: any): { scenario: ScenarioInput; stated: any[] }[] {
  if (kind === "run") {
    return runs.map((stated: any[]) => ({
      scenario: { steps: stated.map(({ send, input, waitMs }) => ({ send, input, waitMs })), stubs: STUBS },
      stated,
    }));
  }
  return (kind === "run-xml" ? exchanges : []).map(({ requests, ...reply }: any) => {
    const steps = requests.map(({ operation, partnerLink, message }: any) => ({
      send: operation,
      partnerLink,
      input: readFileSync(corpusPath("bpel", message), "utf8"),
    }));
    return { scenario: { steps }, stated: [reply] };
  });
}
