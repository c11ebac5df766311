import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compose } from "../../src/tasks/compose/compose.js";
import { scratchFolder } from "../support/cli.js";

const DAY = 86_400;

function composedFrom(files: Record<string, string>): Promise<any> {
  return compose(scratchFolder(files));
}

describe("BPEL", () => {
  const process = (name: string, links: string, body: string): string =>
    `<process name="${name}" targetNamespace="urn:${name}" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/abstract" xmlns:t="urn:t" xmlns:wsu="urn:wsu" abstractProcessProfile="urn:p">
${links && `<partnerLinks>${links}</partnerLinks>`}<sequence>${body}</sequence></process>`;
  const uses = '<partnerLink name="shop" partnerLinkType="t:buying" partnerRole="seller"/>';
  const offers = '<partnerLink name="client" partnerLinkType="t:buying" myRole="seller"/>';
  const ask = '<invoke partnerLink="shop" operation="quote" outputVariable="price"/>';
  const take = '<receive partnerLink="client" operation="quote" createInstance="yes"/>';
  const shop = (name = "Shop", between = ""): string =>
    process(name, offers, `${take}${between}<reply partnerLink="client" operation="quote"/>`);

  test("the waste plant has its times", async () => {
    expect(await compose("nets/waste-plant")).toMatchObject({
      communication: { model: "pairwise" },
      findings: [{ property: "calledInTime" }],
      properties: { endsInTime: { verdict: "holds" }, earlyCall: { verdict: "holds" } },
      measures: { procedure: { min: 33 * DAY, max: 64 * DAY } },
    });
  });

  test("a service answers each caller, as often as it is called", async () => {
    const files = { "a.bpel": process("A", uses, ask + ask), "b.bpel": process("B", uses, ask), "shop.bpel": shop() };
    expect(await composedFrom(files)).toMatchObject({ verdict: "holds", warnings: [] });
  });

  test("a run that needs two instances at once is no deadlock", async () => {
    const pay = '<invoke partnerLink="shop" operation="pay"/>';
    const patient = shop().replace("</sequence>", '<receive partnerLink="client" operation="pay"/>$&');
    const result = await composedFrom({ "a.bpel": process("A", uses, ask + ask + pay + pay), "shop.bpel": patient });
    expect(result).toMatchObject({ verdict: "unknown", stoppedBy: "bound", findings: [] });
  });

  test("a fault that nothing catches is reported once", async () => {
    const failing = shop("Shop", '<if><condition opaque="yes"/><throw faultName="t:soldOut"/></if>');
    const { findings } = await composedFrom({ "a.bpel": process("A", uses, ask), "shop.bpel": failing });
    expect(findings).toMatchObject([{ kind: "uncaught-fault", explanation: { forced: true } }]);
  });

  test("a deployment chooses between two providers", async () => {
    const files = {
      "a.bpel": process("A", uses, ask),
      "one.bpel": shop("One"),
      "two.bpel": shop("Two", '<wait><for>"P1D"</for></wait>'),
      "m.proc": "measure t: from sent(quote) to done(A)",
    };
    expect((await composedFrom(files)).error.message).toContain("could lead to One or Two");
    const end = (name: string, tag: string, link: string, service: string): string =>
      `<process name="${name}"><${tag} partnerLink="${link}"><service name="${service}"/></${tag}></process>`;
    const deploy = `<deploy>${end("A", "invoke", "shop", "s2")}${end("One", "provide", "client", "s1")}${end("Two", "provide", "client", "s2")}</deploy>`;
    expect((await composedFrom({ ...files, "deploy.xml": deploy })).measures.t).toMatchObject({ min: DAY, max: DAY });
  });

  test("an invalid duration is named with its line", async () => {
    const { error } = await composedFrom({
      "a.bpel": process("A", uses, ask),
      "shop.bpel": shop("Shop", "\n<wait><for>'PT5D'</for></wait>"),
    });
    expect(error).toMatchObject({
      line: 3,
      file: expect.stringContaining("shop.bpel"),
      message: '"PT5D" is not a duration. Did you mean "P5D"?',
    });
  });

  test("a topology makes a party of each member of a set", async () => {
    const topology = `<topology><participantTypes><participantType name="B" participantBehaviorDescription="x:buyer"/><participantType name="S" participantBehaviorDescription="x:seller"/></participantTypes>
<participants><participant name="buyer" type="B"/><participantSet name="sellers" type="S" count="3" forEach="x:each"><participant name="current" forEach="x:each"/><participant name="best"/></participantSet></participants>
<messageLinks><messageLink name="ask" sender="buyer" sendActivity="ask" receiver="current" receiveActivity="asked"/>
<messageLink name="buy" sender="buyer" sendActivity="buy" receiver="best" receiveActivity="sold"/></messageLinks></topology>`;
    const buyer = process(
      "buyer",
      "",
      '<forEach wsu:id="each" parallel="yes"><scope><invoke wsu:id="ask"/></scope></forEach><invoke wsu:id="buy"/>',
    );
    const files = (last: string) => ({
      "t.xml": topology,
      "b.bpel": buyer,
      "s.bpel": process("seller", "", `<receive wsu:id="asked"/>${last}`),
    });
    const patient = await composedFrom(
      files('<pick><onMessage wsu:id="sold"><empty/></onMessage><onAlarm><for>PT1H</for><empty/></onAlarm></pick>'),
    );
    expect(patient).toMatchObject({ verdict: "holds", parties: ["buyer", "sellers[1]", "sellers[2]", "sellers[3]"] });
    expect((await composedFrom(files('<receive wsu:id="sold"/>'))).findings[0].kind).toBe("deadlock");
  });
});

describe("BPMN", () => {
  const quote = readFileSync("nets/quote.bpmn", "utf8");
  const rules = "measure wait: from sent(Request) to done(Buyer)";

  test("an answer that comes before the timer is never late", async () => {
    const result = await composedFrom({ "q.bpmn": quote.replace("P1D..P4D", "P1D..P2D"), "r.proc": rules });
    expect(result).toMatchObject({
      verdict: "holds",
      parties: ["Buyer", "Seller"],
      measures: { wait: { min: DAY, max: 2 * DAY } },
    });
  });

  test("one that comes after it is an orphan", async () => {
    const { findings, measures } = await composedFrom({ "q.bpmn": quote, "r.proc": rules });
    expect(findings).toMatchObject([
      { kind: "orphan-message", elements: ["calculate"], explanation: { forced: true } },
    ]);
    expect(measures.wait.max).toBe(3 * DAY);
  });

  test("two tokens on one flow are a fault", async () => {
    const twice = quote.replace(
      '<sequenceFlow id="s2"',
      '<sequenceFlow id="s3" sourceRef="asked" targetRef="calculate"/>$&',
    );
    const { findings } = await composedFrom({ "q.bpmn": twice });
    expect(findings.map(({ kind }: any) => kind)).toContain("lack-of-synchronization");
  });

  test("an invalid duration is named with its line", async () => {
    const { error } = await composedFrom({ "q.bpmn": quote.replace(">P3D<", ">3 days<") });
    expect(error).toMatchObject({ element: "timeout", line: expect.any(Number) });
  });
});
