import { expect, test } from "vitest";
import { casesOf, outline } from "../../support/logs.js";

const read = (content: string | Uint8Array, options = {}) => casesOf({ name: "log.csv", content }, options);
const CLEAN = "case,activity,time,amount\n1,Bé,2024-01-13 10:00,157\n2,A,2024-01-02 09:00,1.5\n1,A,2024-01-02 09:00,\n";
const amounts = async (content: string, options = {}) => {
  return (await read(content, options)).flatMap(({ events }) => events.map((event) => event.attributes.get("amount")));
};

test.each([
  ["clean", CLEAN],
  ["CRLF and a byte order mark", Buffer.from(`\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`)],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["UTF-16 with tabs", Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t")}`, "utf16le")],
  ["semicolons and decimal commas", `sep=;\n${CLEAN.replaceAll(",", ";").replace("1.5", "1,50")}`],
  ["a title and empty rows", `Orders, January,,\n,,,\n${CLEAN.replace("\n2", "\n\n,,,\n2")}`],
  ["other names", CLEAN.replace("case,activity,time", " Case ID ,ACTIVITY NAME,Complete Timestamp")],
  ["quoted cells", CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ["integers as floats", CLEAN.replace("157", "157.0").replace("\n1,A", "\n1.0,A")],
  ["a repeated header", `${CLEAN}case,activity,time,amount\n`],
  ["month first", CLEAN.replace(/2024-(\d\d)-(\d\d)/g, "$1/$2/2024")],
  ["day and time apart", CLEAN.replace("time", "date,time").replaceAll(" ", ",")],
])("%s", async (_name, content) => {
  const cases = await read(content);
  expect(outline(cases)).toEqual(["1: A Bé", "2: A"]);
  expect(cases[0].events[1]).toMatchObject({ time: Date.UTC(2024, 0, 13, 10), attributes: new Map([["amount", 157]]) });
  expect(cases[1].events[0].attributes.get("amount")).toBe(1.5);
});

test("cells are typed, and ids stay text", async () => {
  const cells = ["007", "TRUE", "12345678901234567891", "1e5", "1.5E+03", "-0.50", "10.0.0.1", "1.234", "(3)", "3-"];
  expect(await amounts(`case,activity,amount\n${cells.map((cell) => `1,A,${cell}\n`).join("")}`)).toEqual([
    "007",
    true,
    "12345678901234567891",
    "1e5",
    1500,
    -0.5,
    "10.0.0.1",
    1.234,
    -3,
    -3,
  ]);
});

test("an ambiguous number is settled by other cells or the option", async () => {
  const log = "case;activity;amount\n1;A;1.234\n";
  expect(outline(await read(log))).toEqual([expect.stringMatching(/line 2: "1.234" can be 1.234 or 1234.*--decimal/)]);
  expect(await amounts(`${log}1;B;2,5`)).toEqual([1234, 2.5]);
  expect(await amounts(log, { decimal: "point" })).toEqual([1.234]);
});

test("ambiguous dates spoil only a case whose order depends on them", async () => {
  const log = "case,activity,date\n1,A,01/02/2024\n1,B,02/01/2024\n2,B,02/02/2024\n2,A,01/02/2024\n";
  expect(outline(await read(log))).toEqual([
    expect.stringMatching(/^1: line 2: The date "01\/02\/2024".*--date-order dmy or --date-order mdy/),
    "2: A B",
  ]);
  expect(outline(await read(log, { dateOrder: "dmy" }))).toEqual(["1: B A", "2: A B"]);
});

test("broken rows spoil their own cases, and lines are counted through quoted line ends", async () => {
  const rows = [
    '1,A,"two\nlines"',
    "2,A,",
    '2,B,"open',
    '3,A,5" disk',
    "4,A,",
    "4,B,x,y",
    ",A,",
    "5,,",
    '6,A,"a ""b"""',
  ];
  const cases = await read(`case,activity,note\n${rows.join("\n")}`);
  expect(outline(cases)).toEqual([
    "1: A",
    expect.stringMatching(/^2: line 5: A quoted cell is not closed/),
    "3: A",
    expect.stringMatching(/^4: line 8: The row has 4 cells, but the header has 3/),
    expect.stringMatching(/^-: line 9: The row names no case/),
    "5: line 10: The event names no activity.",
    "6: A",
  ]);
  expect(cases.flatMap(({ events }) => events[0]?.attributes.get("note") ?? [])).toEqual([
    "two\nlines",
    '5" disk',
    'a "b"',
  ]);
});

test("columns with other names need options", async () => {
  const log = "Report\nOrder,Activity,Outcome\n1,A,fine\n1,B,declined\n";
  await expect(read(log)).rejects.toMatchObject({
    message: 'There is no case column. Found: "Order", "Activity" and "Outcome". Name it with --case-column.',
    site: { line: 2, file: "log.csv" },
  });
  const options = { caseColumn: "order", statusColumn: "Outcome", errorStatus: ["Declined"] };
  expect(outline(await read(log, options))).toEqual(["1: A B!"]);
});

test("text in another encoding is not misread", async () => {
  const bytes = Buffer.from(CLEAN, "latin1");
  expect(outline(await read(bytes))[0]).toMatch(/line 2: .*--encoding/);
  expect(outline(await read(bytes, { encoding: "windows-1252" }))[0]).toBe("1: A Bé");
});
