import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { figure, measure, printTable, scratch, WHYNET } from "./harness.js";

/** Each shape with the events that one of its `n` rounds takes. */
const SHAPES: Record<string, { readonly events: number; readonly text: (n: number) => string }> = {
  "loop on a reference": {
    events: 7,
    text: (n) => `val r = Ref(0)  def loop(i) = if i = 0 then r? else r := r? + 1 >> loop(i - 1)  # loop(${n})`,
  },
  "deep recursion": { events: 3, text: (n) => `def depth(0) = 0  def depth(i) = 1 + depth(i - 1)  # depth(${n})` },
  "100 threads with a lock": {
    events: 7,
    text: (n) => `val r = Ref(0)  val lock = Semaphore(1)
      def work(0) = stop  def work(i) = lock.acquire() >> r := r? + 1 >> lock.release() >> work(i - 1)
      # (upto(100) >> work(${Math.ceil((n * 7) / 800)}) ; r?)`,
  },
  "100 threads that race": {
    events: 5,
    text: (n) => `val r = Ref(0)  def work(0) = stop  def work(i) = r := r? + 1 >> work(i - 1)
      # (upto(100) >> work(${Math.ceil(n / 100)}) ; r?)`,
  },
  "a thread for each array element": {
    events: 12,
    text: (n) => `val a = Array(${n})  # (upto(${n}) >i> a(i) := i >> stop ; upto(${n}) >i> a(i)? >> stop)`,
  },
  "an array handed over by a channel": {
    events: 12,
    text: (n) => `val a = Array(${n})  val c = Channel()
      def fill(i) = if i = ${n} then c.put(a) >> stop else a(i) := i >> fill(i + 1)
      def scan(i) = if i = ${n} then i else a(i)? >> scan(i + 1)
      # fill(0) | c.get() >> scan(0)`,
  },
};

/** Tracks runs of growing length through the command line, with their races found and replayed. */
export default function causes(args: readonly string[]): void {
  const sizes = args.length > 0 ? args.map(Number) : [250_000, 500_000, 1_000_000];
  const rows: (string | number)[][] = [["program", "events", "races", "CPU s", "MB", "with --json: CPU s", "MB"]];
  const file = join(scratch, "program.orc");
  for (const [name, { events, text }] of Object.entries(SHAPES)) {
    for (const size of sizes) {
      writeFileSync(file, text(Math.ceil(size / events)));
      const [plain, json] = ["--races", "--json"].map((option) => measure([...WHYNET, "run", file, option]));
      const { stats, races } = JSON.parse(json.stdout) as { stats: { states: number }; races: unknown[] };
      rows.push([
        name,
        stats.states,
        races.length,
        ...[plain, json].flatMap(({ cpu, bytes }) => [figure(cpu, 2), figure(bytes / 1e6, 0)]),
      ]);
    }
  }
  printTable(rows);
}
