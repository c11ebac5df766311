import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compose } from "../../src/tasks/compose/compose.js";
import { fuzz } from "../support/fuzz.js";

const file = (name: string, content: string) => ({ name, content });
const limit = { timeout: 1 };
const AGENCY = "nets/travel-cancellation/agency.proc";
const sample = (name: string) => readFileSync(`nets/travel-cancellation/${name}`, "utf8");

async function survives(samples: string[], read: (text: string) => unknown, words: string[], unlocated?: RegExp) {
  expect((await fuzz(samples, read, { runs: 80, words, unlocated })).answers).toBeGreaterThan(0);
}

const bpel = (name: string, links: string, body: string) =>
  file(
    `${name}.bpel`,
    `<process name="${name}" targetNamespace="urn:x" xmlns:x="urn:x" xmlns:wsu="urn:u"
      xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/abstract">${links}<sequence>${body}</sequence></process>`,
  );

test("communicating machines", () => {
  const machine = (moves: string) => `.outputs\n.state graph\n${moves}\n.marking q0\n.end\n`;
  const both = machine("q0 1 ! order q1\nq1 1 ? bill q0") + machine("q0 0 ? order q1 -- first\nq1 0 ! bill q0");
  return survives([both], (text) => compose(file("m.txt", text), { ...limit, format: "fsm" }), []);
});

test("local types", () => {
  const types = `Client: rec x . Shop!order<int>; {Shop?bill; x, Shop?closed; end}
Shop: rec y . Client?order<int>; {Client!bill; y, Client!closed; end}`;
  const options = { ...limit, format: "local-types", communication: "pairwise", bound: 2 };
  return survives([types], (text) => compose(file("m.txt", text), options), []);
});

test("sequence charts", () => {
  const boxed = `sequenceDiagram\nparticipant A as Agency\nalt late\nCustomer-)+A: cancel\nelse soon\nopt then\nA-->>Customer: tooLate(x)\nend\nend`;
  const read = (text: string) => compose(AGENCY, { ...limit, may: [file("c.mmd", text)] });
  return survives([sample("crossing.mmd"), boxed], read, ["loop", "rect", "Note over A:", ";", "```"]);
});

test("files of queues", () => {
  const read = (text: string) => compose(AGENCY, { ...limit, communication: file("q.json", text) });
  return survives([sample("queues.json")], read, ['"from"', '"message"', "null"]);
});

test("topologies", () => {
  const topology = `<topology><participantTypes><participantType name="B" participantBehaviorDescription="x:buyer"/>
<participantType name="S" participantBehaviorDescription="x:seller"/></participantTypes>
<participants><participant name="buyer" type="B"/><participantSet name="sellers" type="S" count="3" forEach="x:each">
<participant name="current" forEach="x:each"/><participant name="best"/></participantSet></participants>
<messageLinks><messageLink name="ask" sender="buyer" sendActivity="ask" receiver="current" receiveActivity="asked"/>
<messageLink name="offer" senders="sellers" bindSenderTo="best" sendActivity="offer" receiver="buyer" receiveActivity="offered"/>
</messageLinks></topology>`;
  const asking = '<forEach wsu:id="each" parallel="yes"><scope><invoke wsu:id="ask"/></scope></forEach>';
  const processes = [
    bpel("buyer", "", `${asking}<receive wsu:id="offered"/>`),
    bpel("seller", "", '<receive wsu:id="asked"/><invoke wsu:id="offer"/>'),
  ];
  const read = (text: string) => compose([...processes, file("t.xml", text)], limit);
  return survives([topology], read, [], /not a part of a composition|No partner link/);
});

test("deployments", () => {
  const deployment = `<deploy xmlns:x="urn:x">
<process name="x:A"><invoke partnerLink="shop"><service name="x:s" port="p"/></invoke></process>
<process name="x:Shop"><provide partnerLink="client"><service name="x:s" port="p"/></provide></process></deploy>`;
  const link = (name: string) => `<partnerLinks><partnerLink name="${name}"/></partnerLinks>`;
  const processes = [
    bpel("A", link("shop"), '<invoke partnerLink="shop" operation="ask" x:duration="P1D..P2D"/>'),
    bpel("Shop", link("client"), '<receive partnerLink="client" operation="ask" createInstance="yes"/>'),
  ];
  const read = (text: string) => compose([...processes, file("deploy.xml", text)], limit);
  return survives([deployment], read, [], /not a part of a composition|No partner link/);
});

test("200,000 nested choices or boxes are refused at their place", async () => {
  const nested = { error: { message: expect.stringContaining("nested"), line: expect.any(Number) } };
  expect(await compose(file("m.txt", `A: ${"{".repeat(200_000)}`))).toMatchObject(nested);
  const chart = file("c.mmd", `sequenceDiagram\n${"opt x\n".repeat(200_000)}`);
  expect(await compose(AGENCY, { may: [chart] })).toMatchObject(nested);
});

test("a line of spaces in a chart is refused at once", async () => {
  const chart = file("c.mmd", `sequenceDiagram\nA->>${" ".repeat(1900)}B`);
  expect(await compose(AGENCY, { may: [chart] })).toMatchObject({ error: { line: 2 } });
});
