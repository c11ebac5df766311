import { catching, links, log, replying, sequence, source, target } from "./bpel.js";

export const times = (count: number, part: (index: number) => string): string =>
  Array.from({ length: count }, (_, index) => part(index)).join("");

const risk = (index: number) =>
  `<invoke partnerLink="you" operation="risk" inputVariable="in" outputVariable="v${index}"/>\n`;
const fetch = (index: number) => risk(index).replace("risk", "get");
const linksOf = (count: number) => `<links>${times(count, (index) => links(`l${index}`).slice(7, -8))}</links>`;
const chain = (count: number, condition?: (index: number) => string) =>
  `<flow suppressJoinFailure="yes">${linksOf(count - 1)}${times(count, (index) => {
    const out = index < count - 1 ? source(`l${index}`, condition?.(index)) : "";
    return `<empty>${index > 0 ? target(`l${index - 1}`) : ""}${out}</empty>\n`;
  })}</flow>`;
const undoing = (index: number, more = "") =>
  `<scope>${more}<compensationHandler>${fetch(index)}</compensationHandler>${risk(index)}</scope>`;

/** Sound activities that grow with `n`. */
export const SHAPES = {
  sequence: (n: number) => times(n, () => "<empty/>\n"),
  assigns: (n: number) => times(n, (index) => `<assign><copy><from>${index}</from><to>$got.n</to></copy></assign>\n`),
  invokes: (n: number) => times(n, () => fetch(0)),
  decisions: (n: number) => times(n, (index) => `<if><condition>$in.n = ${index}</condition>${log("a")}</if>\n`),
  scopes: (n: number) => times(n, () => catching("<empty/>", risk(0))),
  loop: (n: number) =>
    `<while><condition>$in.n &lt; ${n}</condition><assign><copy><from>$in.n + 1</from><to>$in.n</to></copy></assign></while>`,
  flow: (n: number) => `<flow>${times(n, () => sequence("<empty/>", "<empty/>\n"))}</flow>`,
  "flow of invokes": (n: number) => catching("<empty/>", `<flow>${times(n, risk)}</flow>`),
  "chain of links": (n: number) => chain(n),
  "chain of conditional links": (n: number) => chain(n, (index) => `$in.n != ${index + 100}`),
  "links into one": (n: number) =>
    `<flow>${linksOf(n)}${times(n, (index) => `<empty>${source(`l${index}`)}</empty>\n`)}` +
    `<empty><targets>${times(n, (index) => `<target linkName="l${index}"/>`)}</targets></empty></flow>`,
  "scopes that catch": (n: number) => `<flow>${times(n, (index) => catching("<empty/>", risk(index)))}</flow>`,
  "scopes that compensate": (n: number) => catching("<compensate/>", `<flow>${times(n, undoing)}</flow>`),
  "scopes with all handlers": (n: number) =>
    catching(
      "<compensate/>",
      `<flow>${times(n, (index) =>
        undoing(
          index,
          `<faultHandlers><catchAll>${sequence(fetch(index), "<rethrow/>")}</catchAll></faultHandlers>` +
            `<terminationHandler>${fetch(index)}</terminationHandler>`,
        ),
      )}</flow>`,
    ),
};

export const SCENARIO = {
  steps: [{ send: "start", input: 1 }],
  stubs: ["risk", "get"].map((operation) => ({ operation, echo: true })),
};

/** A process around the shape, with the variables that it uses. */
export function shaped(shape: keyof typeof SHAPES, n: number) {
  const { name, content } = replying(SHAPES[shape](n));
  const variables = times(
    content.includes('"v1"') ? n : 1,
    (index) => `<variable name="v${index}" messageType="t:Number"/>`,
  );
  return { name, content: content.replace("<variables>", `<variables>${variables}`) };
}
