import { expect, test } from "vitest";
import { arcTexts, modelFrom, refusal } from "../support/models.js";

const file = (body: string) => modelFrom("net.pnml", `<pnml>${body}</pnml>`);
const read = (body: string) => file(`<net id="n">${body}</net>`);
const arc = (source: string, target: string, inside = "") =>
  `<arc id="${source}${target}" source="${source}" target="${target}">${inside}</arc>`;
const marked = (tokens: string) => `<place id="p"><initialMarking><text>${tokens}</text></initialMarking></place>`;
const PT = '<place id="p"/><transition id="t"/>';

test.each([
  marked("\n 3 "),
  '<place id="p" initialMarking="3"/>',
  '<place id="p"><initialMarking tokens="3"/></place>',
  '<place id="p"><initialMarking><value>Default,3,Red,0</value></initialMarking><capacity><value>0</value></capacity></place>',
])("reads the marking of %s", async (place) => {
  expect((await read(place)).net.places).toEqual([{ id: "p", tokens: 3, origin: expect.anything() }]);
});

test.each([
  [arc("p", "t", "<inscription/>"), ["p>t"]],
  [arc("p", "t", '<type value="inhibitor"/><inscription><text>2</text></inscription>'), ["p!t*2"]],
  [arc("t", "p", "<type><text>reset</text></type>"), ["p~t"]],
  [arc("p", "t", "<arctype><text>inhibitor</text></arctype>"), ["p!t"]],
  [arc("p", "t", "<type><text>biflow</text></type>"), ["p>t", "t>p"]],
  ['<arc source="p" target="t" type="tapnInhibitor" inscription="[0,inf)" weight="3"/>', ["p!t*3"]],
  ['<inhibitorArc source="p" target="t"/><outputArc source="t" target="p" inscription="2"/>', ["p!t", "t>p*2"]],
  ['<transportArc source="p" transition="t" target="p" inscription="[0,inf)"/>', ["p>t", "t>p"]],
  ['<arc id="a" source="p" target="t"/><arc id="a" source="t" target="p"/>', ["p>t", "t>p"]],
])("reads %s", async (arcs, expected) => {
  expect(arcTexts((await read(arcs + PT)).net)).toEqual(expected);
});

test("joins pages and references, and reads final markings", async () => {
  const { net } = await read(`
    <page id="1"><place id="__proto__"/><page id="2"><referencePlace id="r" ref="s"/><transition id="t"/>${arc("r", "t")}</page></page>
    <page id="3"><referencePlace id="s" ref="__proto__"/></page>
    <finalmarkings><marking/><marking><place idref="r"><text>2</text></place></marking></finalmarkings>`);
  expect(arcTexts(net)).toEqual(["__proto__>t"]);
  expect(net.finalMarkings).toEqual([Float64Array.of(2)]);
});

test("replaces a WoPeD subprocess, names operators and finds centres", async () => {
  const { net } = await read(`
    <page id="sub"><net><place id="a"/><place id="b"/>
      <transition id="x_op_1"><toolspecific tool="WoPeD"><operator id="x" type="104"/></toolspecific></transition>
      ${arc("a", "x_op_1") + arc("x_op_1", "b")}</net></page>
    <place id="a"><graphics><position x="10" y="30"/></graphics></place><place id="b"/><transition id="sub"/>
    ${arc("a", "sub") + arc("sub", "b")}`);
  expect(arcTexts(net)).toEqual(["a>x_op_1", "x_op_1>b"]);
  expect(net.transitions.map(({ origin }) => origin.name)).toEqual(["x"]);
  expect(net.places.map(({ origin }) => origin.position)).toEqual([{ x: 30, y: 50 }, undefined]);
});

test("splits Yasper's XOR transition", async () => {
  const { net } = await read(`<place id="a"/><place id="b"/><place id="c"/>
    <transition id="x"><type><text>XOR</text></type></transition>${arc("a", "x") + arc("x", "b") + arc("x", "c")}`);
  expect(arcTexts(net)).toEqual(["a>x_op_1", "x_op_1>b", "a>x_op_2", "x_op_2>c"]);
});

test("composes the active components of a TAPAAL file", async () => {
  const part = (id: string, active: boolean) => `<net id="${id}" active="${active}">${PT}${arc("p", "t")}</net>`;
  const { net } = await file(`<shared-place name="p"/>${part("A", true) + part("B", true) + part("C", false)}`);
  expect(arcTexts(net)).toEqual(["p>t", "p>B.t"]);
});

test("knows ProM's silent transitions", async () => {
  const old = await read(String.raw`<transition id="a"><name><text>Pay\ncomplete</text></name>
    <toolspecific tool="ProM" version="5.0"><logevent/></toolspecific></transition><transition id="b"/>`);
  expect(old.net.transitions.map(({ origin, silent }) => [origin.name, silent])).toEqual([
    ["Pay", undefined],
    [undefined, true],
  ]);
  const recent = await read(
    '<transition id="a"/><transition id="b"><toolspecific tool="ProM" activity="$invisible$"/></transition>',
  );
  expect(recent.net.transitions.map(({ silent }) => silent)).toEqual([undefined, true]);
});

test("keeps data, and notes what it ignores", async () => {
  const { data, notes } = await read(`
    <transition id="a" guard="x &gt; 1" priority="1"><readVariable>x</readVariable><writeVariable>y</writeVariable></transition>
    <transition id="b" guard="true" priority="2"><timed><value>true</value></timed></transition>
    <variables><variable type="java.lang.Long" minValue="0"><name>x</name></variable></variables>`);
  expect(data).toMatchObject({
    variables: [{ name: "x", type: "java.lang.Long", min: "0" }],
    transitions: [
      { guard: "x > 1", reads: ["x"], writes: ["y"] },
      { reads: [], writes: [] },
    ],
  });
  expect(notes.map((note) => note.split(" ")[0])).toEqual(["Data", "Time", "Priorities"]);
});

test("reads one of several nets only when told which", async () => {
  const text = '<pnml><net id="a"><place id="p"/></net><net id="b"><place id="q"/></net></pnml>';
  expect((await refusal(() => modelFrom("n.pnml", text))).message).toMatch(/"a" and "b".*--net/);
  expect((await modelFrom("n.pnml", text, { net: "b" })).net.places[0].id).toBe("q");
});

test("reads the encoding that the file declares", async () => {
  const text = '<?xml version="1.0" encoding="ISO-8859-1"?><pnml><net><place id="Prüfung"/></net></pnml>';
  expect((await modelFrom("n.xml", Buffer.from(text, "latin1"))).net.places[0].id).toBe("Prüfung");
});

test.each([
  [
    `<place id="ready"/><transition id="t"/>\n${arc("redy", "t")}`,
    /no place or transition "redy".*mean "ready"/,
    "redyt",
  ],
  [`${PT}\n<transition id="p"/>`, /repeated: the place in line 1/, "p"],
  [`${PT}${arc("p", "t")}\n${arc("p", "t")}`, /repeats the id/, "pt"],
  [`${PT}\n${arc("p", "p")}`, /joins two places/, "pp"],
  [`\n${marked("-1")}`, /negative/, "p"],
  [`\n${marked("1.5")}`, /not a whole number/, "p"],
  [`\n${marked("9007199254740992")}`, /too large/, "p"],
  [`\n${marked("Red,1,Blue,1")}`, /several token colours/, "p"],
  [`${PT}\n${arc("p", "t", "<inscription><text>0</text></inscription>")}`, /at least 1/, "pt"],
  [`${PT}\n${arc("p", "t", "<inscription><value>Default,#(p)</value></inscription>")}`, /depend on the marking/, "pt"],
  [`${PT}\n${arc("p", "t", '<type value="signal"/>')}`, /type "signal"/, "pt"],
  ['\n<place id="p"><hlinitialMarking>x</hlinitialMarking></place>', /only text/, "p"],
  ['\n<transition id="t"><splitType><text>OR</text></splitType></transition>', /YAWL/, "t"],
  ['\n<referencePlace id="r" ref="r"/>', /cycle/, "r"],
  ['\n<place id="p" initialMarking="2" capacity="1"/>', /capacity is 1/, "p"],
])("refuses %s", async (body, message, element) => {
  expect(await refusal(() => read(body))).toMatchObject({ message: expect.stringMatching(message), line: 2, element });
});

test("the arcs of a large net keep their weights, ids and lines", async () => {
  const steps = Array.from(
    { length: 5000 },
    (_, at) => `<place id="p${at}"/><arc id="a${at}" source="p${at}" target="t" weight="${at + 1}"/>`,
  );
  const large = (last: string) =>
    modelFrom("n.pnml", `<pnml><net>${steps.join("\n")}\n${last}<transition id="t"/></net></pnml>`);
  expect(arcTexts((await large('<arc source="t" target="p0" weight="3000000000"/>')).net).slice(-2)).toEqual([
    "p4999>t*5000",
    "t>p0*3000000000",
  ]);
  expect(await refusal(() => large('<arc id="a4000" source="p4000" target="t"/>'))).toMatchObject({
    message: expect.stringContaining("both ends of the arc in line 4001"),
    line: 5001,
    element: "a4000",
  });
});
