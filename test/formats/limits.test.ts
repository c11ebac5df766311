import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratchFolder } from "../support/cli.js";
import * as x from "../support/symmetric.js";

const net = (more: string) => `<pnml><net id="n"><page id="g"><place id="p"/>${more}</page></net></pnml>`;
const nested = (open: string, close: string) => open.repeat(200_000) + close.repeat(200_000);
const many = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("");
const named = (text: string) => `<place id="q"><name><text>${text}</text></name></place>`;
const LAUGHS = `<!ENTITY e0 "ha">${many(30, (at) => `<!ENTITY e${at + 1} "${`&e${at};`.repeat(10)}">`)}`;

/** Runs the command that reads such a file, on a small heap. */
function underCap(name: string, content: string | Uint8Array | undefined, ...options: string[]) {
  const folder = scratchFolder({ "n.pnml": net(""), ...(content !== undefined && { [name]: content }) });
  const [file, model] = [join(folder, name), join(folder, "n.pnml")];
  if (content === undefined) execFileSync("mkfifo", [file]);
  let command = ["diagnose", "nets/order-fulfilment.proc", file];
  if (/\.(pnml|lola)$/.test(name)) command = ["convert", file, "--to", "dot"];
  if (name.endsWith(".formula")) command = ["check", model, "--formula", file];
  if (name.endsWith(".path")) command = ["explain", model, file];
  const node = ["--max-old-space-size=256", "bin/whynet"];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...node, ...command, ...options], {
    encoding: "utf8",
    timeout: 50_000,
  });
  return { status, output: stdout + stderr };
}

test.each<[string, () => string | Uint8Array | undefined, RegExp]>([
  ["laughs.pnml", () => `<!DOCTYPE pnml [${LAUGHS}]>${net(named("&e30;"))}`, /None is expanded/],
  ["external.pnml", () => `<!DOCTYPE pnml [<!ENTITY e SYSTEM "n.pnml">]>${net(named("&e;"))}`, /None is expanded/],
  ["deep.pnml", () => net(`<toolspecific>${nested("<a>", "</a>")}</toolspecific>`), /nested more than 500/],
  ["tag.pnml", () => net(`<place id="${"€".repeat(5e6)}"/>`), /tag is longer than the limit/],
  ["text.pnml", () => net(named("x".repeat(33e6))), /text after this tag is longer than the limit/],
  ["number.pnml", () => net(`<place id="q" initialMarking="${"9".repeat(1e6)}"/>`), /too large/],
  [
    "range.pnml",
    () => x.symmetricPnml([x.namedSort("N", x.range(0, 1e18))], [x.place("p", "N")]),
    /whole number up to/,
  ],
  [
    "finals.pnml",
    () =>
      net(
        `${many(4000, (at) => `<place id="q${at}"/>`)}<finalmarkings>${'<marking><place idref="p"/></marking>'.repeat(4000)}</finalmarkings>`,
      ),
    /final markings, times the places/,
  ],
  ["fifo.pnml", () => undefined, /not a regular file/],
  ["name.lola", () => `PLACE ${"a".repeat(1e7)} b;`, /^[^]{0,2000}$/],
  ["deep.formula", () => nested("(", ")"), /nested more than 1,000/],
  ["quoted.formula", () => `"${"a\\b".repeat(5e6)}" > 0`, /Expected a place/],
  ["deep.path", () => `{"path": ${nested("[", "]")}}`, /must list the names/],
  ["deep.jsonl", () => `{"activity": "A", "in": ${nested("[", "]")}}`, /nested deeper/],
  ["wide.jsonl", () => `{"activity": "A", "in": [${"[],".repeat(5e6)}1]}`, /separators and brackets/],
  ["wide.csv", () => `case,activity\n1,A,${`"\n"${",".repeat(4e5)}`.repeat(30)}`, /separators and brackets/],
  ["blanks.xes.gz", () => gzipSync(`<log>${" ".repeat(2e7)}`), /unpacks to more than/],
  ["line.csv.gz", () => gzipSync(many(6e4, (at) => `${at}${"a".repeat(300)}`)), /line is longer/],
  ["events.csv.gz", () => gzipSync(`case,activity\n${"1,A\n".repeat(1.1e6)}`), /limit of 1,000,000 events/],
])("%s is refused", (name, content, message) => {
  expect(underCap(name, content())).toEqual({ status: 2, output: expect.stringMatching(message) });
});

test.each<[string, () => string | Uint8Array | undefined, string[]]>([
  ["wide.pnml", () => net(`<place id="q">${"<a/>".repeat(4e6)}</place>`), ["--memory", "50"]],
  ["wide.formula", () => `${"p = 1 AND ".repeat(1e6)}TRUE`, ["--memory", "50"]],
  ["long.path", () => "t\n".repeat(1e7), ["--memory", "50"]],
  ["fifo.jsonl", () => undefined, ["--timeout", "0.3"]],
])("%s ends with the budget", (name, content, options) => {
  expect(underCap(name, content(), ...options).status).toBe(3);
});

test("what a tool keeps for itself takes no memory", () => {
  const content = net(`<toolspecific>${"<a/>".repeat(2e6)}</toolspecific>`);
  expect(underCap("tool.pnml", content, "--memory", "20").status).toBe(0);
});
