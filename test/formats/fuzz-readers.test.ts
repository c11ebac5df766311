import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Budget } from "../../src/core/budget.js";
import { parseFormula } from "../../src/formats/lola/formula.js";
import { readProperties } from "../../src/formats/mcc/read.js";
import { readWitness } from "../../src/formats/witness/read.js";
import { check, convert } from "../../src/index.js";
import { fuzz, fuzzBytes, type FuzzCounts } from "../support/fuzz.js";
import { casesOf } from "../support/logs.js";
import { modelFrom } from "../support/models.js";
import { netOf } from "../support/nets.js";
import * as x from "../support/symmetric.js";

const sample = (name: string) => readFileSync(`nets/${name}`, "utf8");
const NET = netOf({ p: 1, "q-1": 0, r: 0 }, "t: p -> q-1", "u: q-1 -> r");
const LIMITS = { timeout: 0.3, memory: 200, threads: 1 };

/** Mutations must get past the syntax at times, and be refused at others. */
function expectBoth({ answers, errors }: FuzzCounts): void {
  expect(Math.min(answers, errors)).toBeGreaterThan(0);
}

/** Converts the model, reads back what was written, and checks it. */
async function useModel(name: string, content: string | Uint8Array) {
  const written = await convert({ name, content }, { ...LIMITS, to: "pnml" });
  if ("error" in written || "verdict" in written) return written;
  await expect(modelFrom("back.pnml", written.content!)).resolves.toBeDefined();
  for (const to of ["lola", "dot"] as const) await convert({ name, content }, { ...LIMITS, to });
  return check({ name, content }, LIMITS);
}

const DIALECTS = `<pnml><shared-place name="s"/><net id="n" active="true"><page id="g">
<place id="p"><initialMarking><value>Default,2</value></initialMarking><capacity><text>3</text></capacity></place>
<place id="s" positionX="1" positionY="2"/><referencePlace id="r" ref="p"/>
<transition id="t"><type><text>XOR</text></type><toolspecific tool="ProM"><logevent/></toolspecific></transition>
<transition id="sub"/><arc id="a" source="r" target="t"><inscription><text>2</text></inscription></arc>
<arc id="b" source="t" target="s"><graphics><position x="1" y="2"/></graphics></arc><arc source="s" target="sub"/>
<inhibitorArc source="s" target="t"/><transportArc source="p" transition="t" target="s" inscription="[0,inf)"/>
</page><page id="sub"><net><place id="s"/><transition id="t"/><arc source="s" target="t" type="reset"/></net></page>
<finalmarkings><marking><place idref="s"><text>1</text></place></marking></finalmarkings></net></pnml>`;

const [n, e] = ["n", "e"].map(x.variable);
const NUMBERS = x.symmetricPnml(
  [
    x.namedSort("N", x.range(1, 4)),
    x.enumeration("E", "a", "b"),
    x.product("NE", "N", "E"),
    x.partition("P", "E", { one: ["a"], two: ["b"] }),
    x.declare("n", "N"),
    x.declare("e", "E"),
    `<namedoperator id="f" name="f"><parameter/><def>${x.op("mod", n, x.number(4))}</def></namedoperator>`,
  ],
  [
    x.place("p", "NE", x.op("tuple", x.all("N"), x.colour("one"))),
    x.transition("t", x.op("or", x.op("contains", x.all("E"), e), x.op("lt", x.op("cardinality", e), n))),
    x.arc("p", "t", x.op("numberof", x.op("div", n, n), x.op("tuple", n, e))),
    x.arc("t", "p", x.op("tuple", x.op("addition", x.colour("f"), x.number(1)), x.op("successor", e))),
  ],
);

test("PNML", async () => {
  const samples = [sample("order.pnml"), sample("claim.pnml"), DIALECTS];
  expectBoth(await fuzzBytes(samples, (bytes) => useModel("n.pnml", bytes), { unlocated: /no places|no transitions/ }));
});

test("coloured PNML", async () => {
  const samples = [sample("philosophers.pnml"), NUMBERS];
  expectBoth(await fuzz(samples, (text) => useModel("n.pnml", text), { unlocated: /no places|no transitions/ }));
});

test("LoLA nets", async () => {
  const samples = [
    sample("mutex.lola"),
    "PLACE SAFE 1: a, b; { c }\nMARKING a: 2;\nTRANSITION t WEAK FAIR\nCONSUME a: 2;\nPRODUCE b, a;\n",
  ];
  expectBoth(await fuzz(samples, (text) => useModel("n.lola", text), { words: ["SORT", "FORMULA", "INPUT"] }));
});

test("LoLA formulas", async () => {
  const samples = [
    'FORMULA AG (p + 2 * q-1 <= 3 -> EF ("r" = 1 OR FIREABLE(t, u)));',
    "A (NOT DEADLOCK U [INITIAL XOR -p < r]) <-> REACHABLE TRUE /* why */",
  ];
  expectBoth(await fuzz(samples, (text) => parseFormula(text, NET), { runs: 1000, words: ["oo", "MAX", "X", "R"] }));
});

test("contest formulas", async () => {
  const count = "<tokens-count><place>p</place><place>r</place></tokens-count>";
  const formulas = [
    `<all-paths><until><before><is-fireable><transition>t</transition></is-fireable></before><reach><negation><deadlock/></negation></reach></until></all-paths>`,
    `<conjunction><true/><integer-le><integer-sum>${count}<integer-constant>2</integer-constant></integer-sum>${count}</integer-le></conjunction>`,
    "<place-bound><place>p</place></place-bound>",
  ].map((formula) => `<property-set>\n<property><id>f</id>\n<formula>${formula}</formula></property>\n</property-set>`);
  expectBoth(await fuzz(formulas, (text) => readProperties(text, NET, new Budget()), { runs: 500 }));
});

test("witnesses", async () => {
  const samples = [
    "lola: result: yes\nPATH\nt\n===begin of cycle===\nu\n===end of cycle===\n",
    '{"path": ["t", ["u"]]}',
    '<trace>\n<transition id="t"><token place="p"/></transition>\n<loop/><transition id="u"/>\n</trace>',
  ];
  expectBoth(await fuzz(samples, (text) => readWitness(text, NET, "w"), { runs: 1000, words: ["NOPATH", "STATE"] }));
});

const LOGS = {
  jsonl: `${sample("parcel.jsonl")}{"case": 1, "activity": "A", "time": {"a": 1}, "lifecycle": "start", "concept:instance": {"b": [2]}}\n`,
  csv: 'sep=;\ncase;activity;date;time;amount;status\n1;"A; ""B""";01/02/2024;1:30 PM;1.234,5;ok\n1;B;13/02/2024;14:00;(3);500\n',
  xes: `<log><global scope="event"><string key="k" value="v"/></global><classifier name="c" keys="k"/>
<trace><string key="concept:name" value="1"/>\n<event><string key="k" value="A"/><int key="n" value="5"/>
<date key="time:timestamp" value="2024-01-31T14:30:00.5+01:00"/><list key="l"><values><float key="f" value="1"/></values></list></event>
<event><string key="concept:name" value="B"/><container key="c"><boolean key="b" value="true"/></container></event></trace>\n</log>`,
  "otlp.json": sample("flight-booking.otlp.json"),
};

test.each(Object.entries(LOGS))("logs in %s, plain and gzipped", async (extension, text) => {
  const read = async (content: string | Uint8Array) => {
    const cases = await casesOf({ name: `log.${extension}`, content });
    return cases.find(({ error }) => error);
  };
  const unlocated = /not a text file|gzip file is damaged|no header row/;
  await fuzz([text], read, { runs: 300, unlocated, words: ["start", "resource", "spans", "trace", "in"] });
  const { errors } = await fuzzBytes([text], read, { runs: 50, unlocated, encode: gzipSync });
  expect(errors).toBeGreaterThan(0);
});
