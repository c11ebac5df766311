import { corpusPath, figure, measure, printTable, WHYNET, type Measurement } from "./harness.js";

const ROUNDS = 21;

/** What a command on one ordinary net costs beyond Node's own start. The commands take turns, so load hits all alike. */
export default function (): void {
  const ibm = (name: string): string => corpusPath("workflow", "ibm", `${name}.pnml`);
  const commands = Object.entries({
    "Node alone": [process.execPath, "--eval", ""],
    "whynet --version": [...WHYNET, "--version"],
    "states, nets/order.pnml": [...WHYNET, "states", "nets/order.pnml"],
    "check, nets/order.pnml": [...WHYNET, "check", "nets/order.pnml"],
    "check, a sound IBM net": [...WHYNET, "check", ibm("A.s00000029__s00001116")],
    "check, an unsound IBM net": [...WHYNET, "check", ibm("B3.s00000823__s00006200")],
  });
  const runs = commands.map((): Measurement[] => []);
  for (let round = 0; round < ROUNDS; round++) {
    commands.forEach(([name, command], index) => {
      const run = measure(command);
      if (run.status! > 1 || run.stderr !== "") throw new Error(`${name} failed: ${run.stderr}`);
      runs[index].push(run);
    });
  }
  const milliseconds = (index: number, clock: "cpu" | "wall"): number =>
    runs[index].map((run) => run[clock] * 1000).sort((left, right) => left - right)[ROUNDS >> 1];
  const beyondNode = (index: number, clock: "cpu" | "wall"): string[] => [
    figure(milliseconds(index, clock), 0),
    figure(milliseconds(index, clock) - milliseconds(0, clock), 0),
  ];
  printTable([
    ["Command", "CPU ms", "beyond Node", "Wall ms", "beyond Node"],
    ...commands.map(([name], index) => [name, ...beyondNode(index, "cpu"), ...beyondNode(index, "wall")]),
  ]);
}
