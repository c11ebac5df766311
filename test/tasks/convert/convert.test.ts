import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Budget, OutOfBudget } from "../../../src/core/budget.js";
import { runGraphviz } from "../../../src/formats/dot/graphviz.js";
import { writeLola } from "../../../src/formats/lola/write.js";
import { writePnml } from "../../../src/formats/pnml/write.js";
import { readWitness } from "../../../src/formats/witness/read.js";
import { escapeXml } from "../../../src/formats/xml/escape.js";
import { readXml } from "../../../src/formats/xml/reader.js";
import { convert, type Converted } from "../../../src/tasks/convert/convert.js";
import { scratchFolder, whynet } from "../../support/cli.js";
import { arcTexts, modelFrom, refusal } from "../../support/models.js";
import { netOf, randomNets } from "../../support/nets.js";

const LOLA = "PLACE p, t; MARKING p: 2; TRANSITION t CONSUME p: 2; PRODUCE t;";
const withoutLocations = (value: unknown) =>
  JSON.stringify(value, (key, part) => (key === "line" || key === "column" ? undefined : part));

test("random nets come back from PNML and LoLA as they were", async () => {
  await fc.assert(
    fc.asyncProperty(randomNets(), async (net) => {
      const back = await modelFrom("n.pnml", writePnml({ net, notes: [] }).content);
      const arcs = net.arcs.map((arc) => (arc.kind === "reset" ? { ...arc, weight: 1 } : arc));
      expect(back.net).toMatchObject({ ...net, arcs });
    }),
    { seed: 1 },
  );
  await fc.assert(
    fc.asyncProperty(randomNets(false), async (net) => {
      const back = (await modelFrom("n.lola", writeLola({ net, notes: [] }).content)).net;
      const units = (of: typeof net) =>
        arcTexts({ ...of, arcs: of.arcs.flatMap((arc) => Array(arc.weight).fill({ ...arc, weight: 1 })) }).sort();
      expect(back.places).toMatchObject(net.places);
      expect(units(back)).toEqual(units(net));
    }),
    { seed: 1 },
  );
});

test("PNML keeps names, the drawing, silence, final markings and data", async () => {
  const model = await modelFrom(
    "n.pnml",
    `<pnml><net><name><text>N</text></name>
      <place id="a"><name><text>&lt;b&gt; &amp;</text></name><graphics><position x="1" y="2.5"/></graphics></place>
      <transition id="t" invisible="true" guard="x&lt;1"><readVariable>x</readVariable></transition>
      <arc source="t" target="a"><graphics><position x="3" y="4"/></graphics></arc>
      <finalmarkings><marking><place idref="a"><text>1</text></place></marking></finalmarkings>
      <variables><variable type="int" maxValue="3"><name>x</name></variable></variables></net></pnml>`,
  );
  expect(model.net.arcs[0].bends).toEqual([{ x: 3, y: 4 }]);
  expect(withoutLocations(await modelFrom("n.pnml", writePnml(model).content))).toBe(withoutLocations(model));
});

test("PNML gets the ids and numbers that its grammar allows, and whynet reads the old ids back", async () => {
  const model = await modelFrom(
    "n.pnml",
    `<pnml><net><place id="1"><graphics><position x="1e-9" y="1e21"/></graphics></place><place id="_1"/><place id="a1"/>
      <transition id="a:&#10;&quot;"/><arc source="1" target="a:&#10;&quot;"/></net></pnml>`,
  );
  const { content } = writePnml(model);
  const ids = Array.from(content.matchAll(/<(?:net|page|place|transition|arc) id="(.*?)"/g), ([, id]) => id);
  expect(ids).toEqual(["net", "page", "_1_2", "_1", "a1", "a___", "a_1"]);
  expect(content).toContain('x="0" y="1000000000000000000000"');
  expect(arcTexts((await modelFrom("n.pnml", content)).net)).toEqual(arcTexts(model.net));
  expect(readWitness("a___", model.net, "w").steps).toEqual([{ transition: 0, line: 1 }]);
});

test("a conversion that fails halfway leaves the earlier file", async () => {
  const folder = scratchFolder({ "n.lola": "earlier" });
  const source = { name: "n.lola", content: LOLA.replace("PRODUCE t", "PRODUCE t: 3000000000") };
  expect(await convert(source, { output: join(folder, "n.lola") })).toMatchObject({ error: { element: "t" } });
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"))).toEqual(["earlier"]);
});

test("LoLA gets ids that it can hold, and a place for each capacity", async () => {
  const net = netOf({ a_b: 0, x: 1, SAFE: 0 }, "t: x -> x*3", "u: x -> SAFE");
  const places = net.places.with(1, { ...net.places[1], id: "a b", capacity: 4 });
  const { content, notes } = writeLola({ net: { ...net, places }, notes: [] });
  const back = (await modelFrom("n.lola", content)).net;
  expect(back.places.map(({ id, tokens }) => `${id}=${tokens}`)).toEqual([
    "a_b=0",
    "a_b_2=1",
    "SAFE_=0",
    "a_b_2_room=3",
  ]);
  expect(arcTexts(back)).toEqual(["a_b_2>t", "a_b_2_room>t*2", "t>a_b_2*3", "a_b_2>u", "u>a_b_2_room", "u>SAFE_"]);
  expect(notes[0]).toContain('"a b" is now "a_b_2"');
});

test.each([
  [netOf({}, "t: !p ->"), /inhibitor/],
  [netOf({}, "t: ~p ->"), /reset/],
  [netOf({ p: 2 ** 31 }, "t: p ->"), /cannot read/],
])("refuses what LoLA lacks %#", async (net, message) => {
  expect((await refusal(() => writeLola({ net, notes: [] }).content)).message).toMatch(message);
});

test("a picture shows names as they are", async () => {
  const name = String.raw`<b>"x" \N &lt; \ `.trim();
  const content = `<pnml><net><place id="p"><name><text>${escapeXml(name)}</text></name></place></net></pnml>`;
  const svg = ((await convert({ name: "n.pnml", content }, { to: "svg" })) as Converted).content!;
  const texts: string[] = [];
  await readXml(svg, new Budget(), { take: (element) => element.name === "text" && texts.push(element.text) > 0 });
  expect(texts).toEqual([name]);
});

test("a layout ends with its budget, and the next one works", async () => {
  const edges = Array.from({ length: 3000 }, (_, index) => `${index % 701} -> ${(index * index) % 691}`);
  await expect(runGraphviz(`digraph { ${edges.join(";")} }`, new Budget({ timeout: 0.2 }))).rejects.toThrow(
    OutOfBudget,
  );
  expect((await refusal(() => runGraphviz("digraph {", new Budget()))).message).toMatch(/Graphviz/);
  expect(await runGraphviz("digraph { a }", new Budget())).toContain("<svg");
});

test("the command prints, writes, and spares the model", () => {
  const folder = scratchFolder({ "n.lola": LOLA });
  const [model, output] = [join(folder, "n.lola"), join(folder, "out/n.pnml")];
  const printed = whynet("convert", model, "--to", "pnml", "--unfold");
  expect(printed.stderr).toContain('"t" is now "t_2"');
  expect(whynet("convert", model, "--output", output, "--json").results).toMatchObject([{ to: "pnml", output }]);
  expect(readFileSync(output, "utf8")).toBe(printed.stdout);
  expect(whynet("convert", model, "--output", model).status).toBe(2);
  expect(whynet("convert", model, "--to", "png").status).toBe(2);
  expect(readFileSync(model, "utf8")).toBe(LOLA);
});
