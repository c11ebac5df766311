import { closeSync, openSync, writeSync } from "node:fs";

const GRAMMAR = "http://www.pnml.org/version-2009/grammar";

/** For each kind of file, a chain of steps: what stands before them, the text of one, and what stands after. */
const CHAINS = {
  /** As a generator writes it: short ids, and nothing but the net. */
  "bare.pnml": pnml((step) => {
    const arcs = `<arc id="a${step}" source="p${step - 1}" target="t${step}"/>\n<arc id="b${step}" source="t${step}" target="p${step}"/>`;
    return `<place id="p${step}"/>\n<transition id="t${step}"/>\n${arcs}\n`;
  }),
  /** As an editor saves it: long ids, names, positions and parts of its own. */
  "drawn.pnml": pnml((step) => {
    const [before, place, transition] = [
      step > 1 ? `place_after_${step - 1}` : "p0",
      `place_after_${step}`,
      `handling_step_${step}`,
    ];
    const node = (kind: string, id: string, name: string): string => `
      <${kind} id="${id}">
        <name><text>${name} ${step}</text><graphics><offset x="0" y="30"/></graphics></name>
        <graphics><position x="${step * 80}" y="120"/><dimension x="40" y="40"/></graphics>
        <toolspecific tool="Editor" version="1.0"><colour value="#c0ffee"/></toolspecific>
      </${kind}>`;
    const arc = (source: string, target: string): string => `
      <arc id="from_${source}" source="${source}" target="${target}">
        <inscription><text>1</text></inscription>
      </arc>`;
    const nodes = node("place", place, "Waiting after step") + node("transition", transition, "Prüfung – step");
    return nodes + arc(before, transition) + arc(transition, place);
  }),
  lola: function* (steps: number) {
    yield "PLACE p0";
    for (let step = 1; step <= steps; step++) yield `,\n  p${step}`;
    yield ";\nMARKING p0: 1;\n";
    for (let step = 1; step <= steps; step++)
      yield `TRANSITION t${step}\n  CONSUME p${step - 1}: 1;\n  PRODUCE p${step}: 1;\n`;
  },
};

export type ChainKind = keyof typeof CHAINS;

/** The steps that make a file of 100 MB. */
export const STEPS_IN_100_MB: Record<ChainKind, number> = {
  "bare.pnml": 630_000,
  "drawn.pnml": 102_000,
  lola: 1_370_000,
};

function pnml(textOf: (step: number) => string): (steps: number) => Generator<string> {
  return function* (steps) {
    yield `<?xml version="1.0"?>\n<pnml xmlns="${GRAMMAR}/pnml"><net id="chain" type="${GRAMMAR}/ptnet"><page id="page">\n`;
    yield '<place id="p0"><initialMarking><text>1</text></initialMarking></place>\n';
    for (let step = 1; step <= steps; step++) yield textOf(step);
    yield "</page></net></pnml>\n";
  };
}

export function writeChain(path: string, kind: ChainKind, steps: number): void {
  const file = openSync(path, "w");
  let text = "";
  for (const piece of CHAINS[kind](steps)) {
    if ((text += piece).length < 2 ** 20) continue;
    writeSync(file, text);
    text = "";
  }
  writeSync(file, text);
  closeSync(file);
}
