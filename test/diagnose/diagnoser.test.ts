import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { BlameTally, diagnose } from "../../src/index.js";
import { diagnosed, events } from "../support/diagnosis-problems.js";

const sample = readFileSync("nets/sample-test.proc", "utf8");
const sampleLines = readFileSync("nets/sample-test.jsonl", "utf8").trim().split("\n");
const upTo = (id: string) =>
  sampleLines.slice(0, sampleLines.findIndex((line) => line.includes(`"${id}"`)) + 1).join("\n");
const one = async (...args: Parameters<typeof diagnosed>) => (await diagnosed(...args))[0];
const chain = "process P(a) {\n b = S(a)\n c = T(b)\n guard G(c)\n}";
const failedChain = events("START -> x", "S x -> y", "T y -> z", "G z -> false");

describe("the sample test of Mayer, Friedrich and Stumptner", () => {
  test.each([
    ["t8", [["t1"], ["t4"]]],
    ["t10", [["t1"], ["t4", "t9"]]],
    [
      "t11",
      [
        ["t1", "t11"],
        ["t4", "t9"],
      ],
    ],
    [
      "t13",
      [
        ["t1", "t11"],
        ["t4", "t9"],
      ],
    ],
  ])("up to %s", async (id, diagnoses) => {
    expect(await one(sample, upTo(id))).toMatchObject({
      verdict: "violated",
      complete: true,
      diagnoses,
      repaired: id === "t13",
    });
  });

  test("clears SEC1, which dependency tracing blames, and shows why", async () => {
    const result = await one(sample, upTo("t8"));
    expect(result.dependencyDiagnoses).toEqual([["t1"], ["t2"], ["t4"]]);
    expect(result.cleared).toMatchObject([{ events: ["t2"], activity: "SEC1" }]);
    expect(result.next).toMatchObject({ reexecute: "SAMPLE", purpose: "tell-apart" });
    expect(result.conflicts).toMatchObject([{ events: ["t1", "t4"], otherwise: [{ kind: "failure" }] }]);
    expect(
      result.conflicts[0].explanation.steps.map(
        (step: any) => `${step.role} ${step.activity} ${step.out} ${step.basis}`,
      ),
    ).toEqual([
      "milestone START spec1 observed",
      "cause SAMPLE s1 observed",
      "milestone SEC1 SEC1(s1) symbolic",
      "milestone X1 true supposed",
      "cause SEC2 r2_1 observed",
      "milestone X1 false observed",
      "symptom GUARD false observed",
    ]);
  });

  test("infers the decisions that are not logged", async () => {
    const trace = sampleLines.filter((line) => !/X1|START/.test(line)).join("\n");
    expect((await one(sample, trace)).diagnoses).toEqual([
      ["t1", "t11"],
      ["t4", "t9"],
    ]);
  });

  test.each(["SAMPLE=0.0001,SEC2=20%,REM=0.2", { SAMPLE: 0.0001, "*": 0.2 }])(
    "ranks by the priors %j",
    async (priors) => {
      const result = await one(sample, upTo("t10"), { priors });
      expect(result.diagnoses).toEqual([["t4", "t9"], ["t1"]]);
      expect(result.probabilities[0]).toBeCloseTo(0.0625 / (0.0625 + 0.0001 / 0.9999), 5);
    },
  );

  test("says when --max-size leaves diagnoses out", async () => {
    expect(await one(sample, upTo("t10"), { maxSize: 1 })).toMatchObject({ diagnoses: [["t1"]], complete: false });
    expect(await one(sample, upTo("t8"), { maxSize: 1 })).toMatchObject({
      diagnoses: [["t1"], ["t4"]],
      complete: true,
    });
  });

  test("has the same diagnoses as a PNML net with variables", async () => {
    const rows = [
      "SAMPLE 0 1 spec s",
      "SEC1 1 2 s r1",
      "X1 2 3 r1",
      "X1 2 6 r1",
      "SEC2 3 4 s r2",
      "X1 4 5 r2",
      "X1 4 6 r2",
      "REM 5 6 s s",
      "GUARD 6 7 s",
    ];
    const nodes = rows.map((row, index) => {
      const [name, from, to, read, write] = row.split(" ");
      const data = `<readVariable>${read}</readVariable>${write ? `<writeVariable>${write}</writeVariable>` : ""}`;
      const arcs = `<arc id="i${index}" source="p${from}" target="n${index}"/><arc id="o${index}" source="n${index}" target="p${to}"/>`;
      return `<transition id="n${index}"><name><text>${name}</text></name>${data}</transition>${arcs}`;
    });
    const places = [0, 1, 2, 3, 4, 5, 6, 7].map((index) => `<place id="p${index}"/>`);
    const net = `<pnml><net id="n"><page id="g">${places.join("")}${nodes.join("")}</page></net></pnml>`;
    expect(await one(net, upTo("t8"))).toMatchObject({ diagnoses: [["t1"], ["t4"]], cleared: [{ events: ["t2"] }] });
    expect((await one(net, upTo("t13"))).diagnoses).toEqual([
      ["t1", "t11"],
      ["t4", "t9"],
    ]);
  });
});

describe("knowledge", () => {
  test("a trusted service is never blamed", async () => {
    expect((await one(`service S trusted\n${chain}`, failedChain)).diagnoses).toEqual([["t2"]]);
  });

  test("a deterministic service with two answers is wrong at least once", async () => {
    const trace = events("START -> x", "S x -> y", "T y -> z", "G z -> false", "S x -> w");
    expect((await one(chain, trace)).diagnoses).toEqual([["t1"], ["t2"]]);
    expect((await one(`service S deterministic\n${chain}`, trace)).diagnoses).toEqual([["t1"], ["t2", "t4"]]);
  });

  test("behaviour known beforehand is correct", async () => {
    expect((await one(`${chain} assume T("y") == "z"`, failedChain)).diagnoses).toEqual([["t1"]]);
    const known = `service T deterministic\n${chain} assume T("y") == "q"`;
    expect((await one(known, failedChain)).diagnoses).toEqual([["t2"]]);
    expect((await one(`${known} and not G("q")`, failedChain)).diagnoses).toEqual([["t1", "t2"]]);
  });

  test("blames the input or the guard if no service can be at fault", async () => {
    const result = await one(
      "process P(a) { b = S(a)\n guard G(a) }",
      events("START -> x", "S x -> y", "G x -> false"),
    );
    expect(result).toMatchObject({
      diagnoses: [],
      complete: true,
      notes: [expect.stringContaining("the input or the guard")],
    });
  });
});

describe("the language", () => {
  test("several outputs, nested calls and compound conditions", async () => {
    const process = "process P(a) { b, c = S(a)\n d = U(a)\n if X(b) or not Y(d) { guard G(T(c)) } }";
    const trace = events("START -> x", "S x -> y z", "U x -> u", "X y -> true", "T z -> w", "G w -> false");
    expect((await one(process, trace)).diagnoses).toEqual([["t1"], ["t4"]]);
  });

  test("a comparison is worked out, and can fail without an event", async () => {
    const process = "process P(a) { n = S(a)\n m = T(a)\n total = n * 2\n guard total < 10 }";
    expect((await one(process, events("START -> x", "S x -> 4", "T x -> 9"))).verdict).toBe("holds");
    expect((await one(process, events("START -> x", "S x -> 5", "T x -> 9"))).diagnoses).toEqual([["t1"]]);
  });

  test("a decision that could return early is a cause", async () => {
    const process = "process P(a) { r = S(a)\n if X(r) { return a }\n guard G(a) }";
    expect((await one(process, events("START -> x", "S x -> y", "G x -> false"))).diagnoses).toEqual([["t1"]]);
  });

  test("a service that ends in an error is a suspect beside those that gave its inputs", async () => {
    const trace = events("START -> x", "S x -> y", "T y -> error");
    expect((await one(chain, trace)).diagnoses).toEqual([["t1"], ["t2"]]);
    expect((await one(`service T trusted\n${chain}`, trace)).diagnoses).toEqual([["t1"]]);
  });

  test("twenty independent decisions and parallel branches cost no blow-up", async () => {
    const range = [...Array(20).keys()];
    const branches = range.map((n) => `{ v${n} = S${n}(a)\n if X${n}(v${n}) { w${n} = T${n}(a) } }`);
    const process = `process P(a) { parallel ${branches.join(" and ")}\n b = U(a)\n guard G(b) }`;
    const trace = events("START -> x", ...range.map((n) => `S${19 - n} x -> y`), "U x -> z", "G z -> false");
    const result = await one(process, trace);
    expect(result.diagnoses).toEqual([["t21"]]);
    expect(result.stats.states).toBeLessThan(2000);
    expect((await one(process, trace.toSpliced(21, 1))).deviation).toMatchObject({
      event: "t22",
      expected: expect.arrayContaining(["U", "T0", "T19"]),
    });
  });
});

describe("loops", () => {
  test.each(["", "n = n + 1"])("a poll that says pending is not to blame (%s)", async (count) => {
    const process = `process P(a) { n = 0\n s = Poll(a)\n while Pending(s) { ${count}\n s = Poll(a) }\n b = S(a)\n guard G(b) }`;
    const trace = events(
      "START -> x",
      "Poll x -> wait",
      "Poll x -> wait",
      "Poll x -> done",
      "S x -> y",
      "G y -> false",
    );
    expect((await one(process, trace)).diagnoses).toEqual([["t4"]]);
  });

  test("a counting loop is followed to its end, beyond the failure", async () => {
    const process = "process P(a) { i = 0\n while i < 40 { a = S(a)\n guard G(a)\n i = i + 1 } }";
    expect(await one(process, events("START -> x", "S x -> y", "G y -> false"))).toMatchObject({
      diagnoses: [["t1"]],
      complete: true,
    });
  });

  test("a way round the failure that never ends is no diagnosis", async () => {
    const process = "process P(a) { b = S(a)\n while X(b) { c = T(c) }\n guard G(a) }";
    expect(await one(process, events("START -> x", "S x -> y", "G x -> false"))).toMatchObject({
      diagnoses: [],
      complete: true,
    });
  });

  test("the result is incomplete if the bound mattered", async () => {
    const process = "process P(a) { b = S(a)\n i = 0\n while X(b) { b = S(b)\n i = i + 1 }\n guard i > 9 }";
    const trace = events("START -> x", "S x -> y", "X y -> false");
    expect(await one(process, trace)).toMatchObject({ diagnoses: [], complete: false, stoppedBy: "bound" });
    expect(await one(process, trace, { unroll: 10 })).toMatchObject({ diagnoses: [["t1"]], complete: true });
  });
});

describe("real logs", () => {
  test("attributes match variables by name, or as the options say", async () => {
    const log = "case,activity,a,B,result,status\n1,s,x,y,,ok\n1,step T,,,z,ok\n1,G,,,,error\n";
    const options = { activities: { T: "step T" }, attributes: { c: "result" }, details: true };
    const result = await one(chain, log, options, "t.csv");
    expect(result).toMatchObject({ case: "1", diagnoses: [["e1"], ["e2"]] });
    expect(result.executions.map((step: any) => `${step.activity}(${step.in})=${step.out}`)).toEqual([
      "START()=x",
      "S(x)=y",
      "T(y)=z",
      "G(z)=false",
    ]);
  });

  test("a log without values is diagnosed by its flow", async () => {
    const log = "case,activity,status\n1,S,ok\n1,T,ok\n1,G,error\n1,T,ok\n1,G,error\n";
    expect((await one(chain, log, {}, "t.csv")).diagnoses).toEqual([["e1"], ["e2", "e4"]]);
  });

  test("a decision that the path does not show is not invented", async () => {
    const process = "process P(a) { r = R(a)\n if X(r) { b = S(a) } else { b = S(a) }\n guard G(b) }";
    const result = await one(process, events("START -> x", "R x -> r", "S x -> y", "G y -> false"), { details: true });
    expect(result).toMatchObject({ diagnoses: [["t2"]], complete: true });
    expect(result.executions.map(({ activity }: any) => activity)).not.toContain("X");
  });

  test("if the failure hangs on a decision that the log does not show, the result says so", async () => {
    const process =
      "process P(a) { r = R(a)\n if X(r) {}\n if X(r) { b = S(a) } else { c = S(a)\n b = c }\n if Y(a) { guard G(b) } else { guard G(a) } }";
    const log = "case,activity,status\n1,R,ok\n1,S,ok\n1,G,error\n";
    const result = await one(process, log, {}, "t.csv");
    expect(result).toMatchObject({
      verdict: "violated",
      complete: false,
      notes: [expect.stringContaining("does not show")],
    });
    expect(result.diagnoses).not.toContainEqual([]);
  });

  test("the order fulfilment's cases add up to a table of blame", async () => {
    const tally = new BlameTally();
    const results = (await diagnose("nets/order-fulfilment.proc", "nets/order-fulfilment.csv")) as any[];
    results.forEach((result) => tally.add(result));
    const { services, ...counts } = tally.summary();
    expect(counts).toMatchObject({ cases: 10, passed: 5, failed: 4, deviating: 1, unreadable: 0 });
    expect(services[0]).toMatchObject({ service: "LookUpAddress", suspected: 4 });
    expect(services.reduce((sum, { blame }) => sum + blame, 0)).toBeCloseTo(4);
    expect(results.find((result) => result.case === "A-1007").diagnoses[0]).toEqual(["e6"]);
  });

  test("the spans of the flight booking clear the profile service", async () => {
    const [result] = (await diagnose("nets/flight-booking.proc", "nets/flight-booking.otlp.json")) as any[];
    expect(result.suspects.map(({ activity }: any) => activity)).toEqual([
      "SearchFlights",
      "QuoteFare",
      "FindVoucher",
      "ConvertCurrency",
    ]);
    expect(result.cleared).toMatchObject([{ activity: "LoadProfile" }]);
  });

  test("a failed root span is laid to the guard that was not logged", async () => {
    const span = (spanId: string, name: string, more = {}) => ({
      traceId: "ab",
      spanId,
      name,
      startTimeUnixNano: spanId,
      parentSpanId: "01",
      ...more,
    });
    const spans = [span("01", "GET /", { parentSpanId: "", status: { code: 2 } }), span("02", "S"), span("03", "T")];
    const result = await one(chain, JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }), {}, "t.json");
    expect(result).toMatchObject({ diagnoses: [["02"], ["03"]], failures: [{ activity: "G" }] });
  });

  test.each([
    [
      ["T y -> z"],
      { event: "t1", expected: ["S"], message: '"T" (t1) cannot come after "START". The process expects "S".' },
    ],
    [["S x -> y"], { index: 2, expected: ["T"], message: 'The case stops after "S". The process expects "T".' }],
    [["S x -> y", "T q -> z"], { event: "t2", line: 3, message: '"T" (t2) got q for b, where the process had y.' }],
    [["S x -> y", "T y -> z", "G z -> true", "S x -> y"], { event: "t4", expected: [], canEnd: true }],
  ])("a case that does not fit is told where: %j", async (lines, deviation) => {
    expect(await one(chain, events("START -> x", ...lines))).toMatchObject({
      verdict: "violated",
      diagnoses: [],
      deviation,
    });
  });
});

describe("bad input", () => {
  test.each([
    [["SAMPEL x -> y"], 2, /no activity "SAMPEL". Did you mean "SAMPLE"/],
    [["SAMPLE x -> y", "SEC1 y -> r", "X1 r -> true", "X1 r -> false"], 5, /X1\(r\) has two answers/],
    [["SAMPLE x x -> y"], 2, /2 inputs here, but 1 in the process/],
    [["SAMPLE x -> y z"], 2, /2 outputs here, but 1 in the process/],
    [["SAMPLE x -> y", "SEC1 y -> r", "X1 r -> maybe"], 4, /must be true or false/],
    [
      ["SAMPLE x -> y", "SEC1 y -> r", "X1 r -> true", "SEC2 y -> r", "X1 r -> false", "GUARD y -> true"],
      6,
      /X1\(r\) has two answers: true at t3 \(line 4\) and false at t5/,
    ],
    [
      ["SAMPLE x -> y", "SEC1 y -> r", "X1 r -> false", "GUARD y -> false", "GUARD y -> true"],
      6,
      /guard GUARD\(y\) has two answers/,
    ],
  ])("%j names its line and cause", async (lines, line, message) => {
    expect((await one(sample, events("START -> x", ...lines))).error).toMatchObject({
      file: "t.jsonl",
      line,
      message: expect.stringMatching(message),
    });
  });

  test("the other cases are still diagnosed", async () => {
    const results = await diagnosed(chain, "case,activity,status\n1,Sing,ok\n2,S,ok\n2,T,error\n", {}, "t.csv");
    expect(results).toMatchObject([
      { case: "1", error: { line: 2 } },
      { case: "2", diagnoses: [["e1"], ["e2"]] },
    ]);
  });

  test.each([
    ["process P(a) {\n foreach x in a { S(x) } }", {}, /"foreach"/],
    ["process P(a) {\n send m to Q }", {}, /"send"/],
    [`${chain} assume forall x: Int: G(x)`, {}, /"assume" only for/],
    [`${chain} assume G(1, 2)`, {}, /another number of values/],
    [chain, { priors: "S=2" }, /above 0 and below 1/],
    [chain, { priors: { s: 0.1, T: 0.1 } }, /Did you mean "S"/],
    [chain, { attributes: { d: "x" } }, /no variable "d"/],
    [chain, { unroll: -1 }, /"unroll"/],
  ])("refuses %j with %j", async (process, options, message) => {
    expect((await one(process, failedChain, options)).error.message).toMatch(message);
  });

  test("an ended budget is a result", async () => {
    expect(await one(chain, failedChain, { signal: AbortSignal.abort() })).toMatchObject({
      verdict: "unknown",
      complete: false,
      stoppedBy: "signal",
    });
  });
});

describe("the ways in which a log tells of a failure", () => {
  const logged = async (column: string, value: string, process = chain, options = {}) =>
    (await diagnosed(process, `case,activity,${column}\n1,S,\n1,T,\n1,G,${value}\n`, options, "t.csv"))[0];

  test.each([
    ["status", "REJECTED"],
    ["status", "500 Internal Server Error"],
    ["status", "DEADLINE_EXCEEDED"],
    ["http.response.status_code", "503"],
    ["result", "no"],
    ["Outcome", "Failed"],
    ["success", "false"],
    ["Is Success", "0"],
  ])("%s = %s fails the guard", async (column, value) => {
    expect(await logged(column, value)).toMatchObject({ verdict: "violated", diagnoses: [["e1"], ["e2"]] });
  });

  test.each([
    ["status", "200 OK", chain, {}],
    ["http.response.status_code", "404", chain, {}],
    ["result", "0", chain, {}],
    ["success", "yes", chain, {}],
    ["status", "rejected", chain, { errorStatus: ["broken"] }],
    ["result", "false", chain.replaceAll(/\bc\b/g, "result"), {}],
    ["ok", "false", chain.replaceAll(/\bc\b/g, "ok"), {}],
  ])("%s = %s does not, as a success or as a value", async (column, value, process, options) => {
    expect((await logged(column, value, process, options)).verdict).toBe("holds");
  });
});

test("a misspelt declaration is refused, and an unused one is not", async () => {
  const trace = events("START -> x", "Quote1 x -> y", "G y -> false");
  const declaring = (name: string) => one(`service ${name} trusted\nprocess P(a) { b = Quote1(a) guard G(b) }`, trace);
  expect((await declaring("Qoute1")).error).toMatchObject({
    line: 1,
    message: expect.stringContaining('mean "Quote1"'),
  });
  for (const name of ["Quote2", "Archive"]) expect((await declaring(name)).diagnoses).toEqual([["t1"]]);
});

test("a failure that depends on a long chain of calls fits in little memory", async () => {
  const calls = Array.from({ length: 400 }, (_, index) => index);
  const process = `process P(x) {\n${calls.map((index) => `x = S${index}(x)\n`).join("")}guard G(x)\n}`;
  const trace = events("START -> 0", ...calls.map((index) => `S${index} ${index} -> ${index + 1}`), "G 400 -> false");
  const { complete, diagnoses } = await one(process, trace, { memory: 12 });
  expect([complete, diagnoses]).toEqual([true, calls.map((index) => [`t${index + 1}`])]);
});

test.each([
  [[2], "violated"],
  [[2, 0], "holds"],
])("a guard whose span has attempts with the codes %j below it", async (codes, verdict) => {
  const span = (spanId: string, name: string, parentSpanId?: string, code = 0) => ({
    traceId: "ab",
    spanId,
    name,
    parentSpanId,
    startTimeUnixNano: spanId,
    status: { code },
  });
  const attempts = codes.map((code, index) => span(`2${index}`, "G", "14", code));
  const spans = [span("11", "S"), span("12", "T"), span("13", "G"), span("14", "G", "13"), ...attempts];
  const result = await one(chain, JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }), {}, "t.json");
  expect([result.verdict, result.deviation]).toEqual([verdict, undefined]);
});

test("objects and lists are shown as they were logged", async () => {
  const value = { total: 3, items: ["a", "b"] };
  const trace = [
    { activity: "S", out: [value] },
    { activity: "G", in: [value], out: [false] },
  ];
  const { failures } = await one("process P(a) { b = S(a) guard G(b) }", trace);
  expect(failures[0].in).toEqual(["{items: [a, b], total: 3}"]);
});
