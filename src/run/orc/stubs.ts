import { cached } from "../../core/arrays.js";
import { areEqual, show } from "../../orc/show.js";
import { HALT, Site } from "../../orc/site.js";
import { ANY_NUMBER } from "../../orc/sites/basics.js";
import { fromJson, toJson } from "../../orc/sites/text.js";
import { condensed, Failure, OrcRecord, SIGNAL, type Value } from "../../orc/values.js";
import { scenarioError, type Scenario, type Stub } from "../scenario.js";

/** The sites that the scenario stands in for, by name. The operation `Bank.pay` makes `Bank` a record with that site. */
export function stubbedSites(scenario: Scenario): Map<string, Value> {
  if (scenario.steps.length > 0) throw scenarioError(scenario, "steps", 'is for BPEL; an Orc program takes "stubs".');
  if (scenario.inputs) throw scenarioError(scenario, "inputs", 'is for .proc; an Orc program takes "stubs".');
  const owners = new Map<string, Map<string, Value>>();
  for (const operation of new Set(scenario.stubs.map((stub) => stub.operation))) {
    const [, owner, method = "apply"] = /^([^]*?)(?:\.([^]*))?$/.exec(operation)!;
    const stubs = scenario.stubs.filter((stub) => stub.operation === operation);
    cached(owners, owner, () => new Map()).set(method, siteOf(operation, stubs));
  }
  return new Map(
    [...owners].map(([owner, sites]) => [owner, (sites.size === 1 && sites.get("apply")) || new OrcRecord(sites)]),
  );
}

function siteOf(operation: string, stubs: readonly Stub[]): Site {
  return new Site(operation, {
    arity: ANY_NUMBER,
    run(args, call) {
      const given = condensed(args);
      const stub = stubs.find(({ input }) => input === undefined || areEqual(fromJson(input), fromJson(toJson(given))));
      if (!stub) throw new Failure("SiteException", `No stub of "${operation}" has the input ${show(given, 60)}.`);
      const reply = stub.echo ? given : stub.reply === undefined ? SIGNAL : fromJson(stub.reply);
      const answer = stub.fault === undefined ? reply : HALT;
      return stub.delayMs === undefined ? answer : call.answerAfter(stub.delayMs, answer);
    },
  });
}
