export interface DataStep {
  readonly from: readonly string[];
  readonly to: readonly string[];
  readonly guard?: string;
  readonly reads?: readonly string[];
  readonly writes?: readonly string[];
}

/** PNML with a token on `i` and the final marking `o`. `variables` gives each variable's attributes. */
export function dataNet(variables: Record<string, string>, steps: Record<string, DataStep>) {
  const escaped = (text: string) => text.replace(/[&<"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const places = new Set(["i", "o", ...Object.values(steps).flatMap(({ from, to }) => [...from, ...to])]);
  const marking = {
    i: "<initialMarking><text>1</text></initialMarking>",
    o: "<finalMarking><text>1</text></finalMarking>",
  };
  const lines = [
    ...[...places].map((id) => `<place id="${id}">${marking[id as "i"] ?? ""}</place>`),
    ...Object.entries(steps).flatMap(([id, { from, to, guard = "", reads = [], writes = [] }]) => [
      `<transition id="${id}" guard="${escaped(guard)}">`,
      ...reads.map((name) => `<readVariable>${name}</readVariable>`),
      ...writes.map((name) => `<writeVariable>${name}</writeVariable>`),
      "</transition>",
      ...from.map((place) => `<arc source="${place}" target="${id}"/>`),
      ...to.map((place) => `<arc source="${id}" target="${place}"/>`),
    ]),
  ];
  const declared = Object.entries(variables).map(([name, rest]) => `<variable ${rest}><name>${name}</name></variable>`);
  const text = `<pnml><net id="n"><page id="g">\n${lines.join("\n")}</page><variables>${declared.join("")}</variables></net></pnml>`;
  return { name: "net.pnml", content: text };
}
