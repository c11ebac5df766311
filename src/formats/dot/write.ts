import { displayName } from "../../core/origin.js";
import type { Net, Place } from "../../net/net.js";
import { dotAttributes, dotString } from "./quote.js";

const ARROWHEADS = { input: undefined, output: undefined, inhibitor: "odot", reset: "normalnormal" };

/** The net as a Graphviz graph. Nodes are `p0`, `t0`, … by index, and show their names. */
export function writeDot(net: Net): string {
  const places = net.places.map((place, index) => {
    const isFinal = net.finalMarkings.some((marking) => marking[index] > 0);
    const capacity = place.capacity === undefined ? "" : `\nat most ${place.capacity}`;
    return `p${index}${dotAttributes({
      shape: "ellipse",
      label: displayName(place.origin) + tokenLine(place) + capacity,
      peripheries: isFinal ? 2 : undefined,
    })}`;
  });
  const transitions = net.transitions.map(({ origin, silent }, index) => {
    const look = silent ? { style: "filled", fillcolor: "gray25", fontcolor: "white" } : {};
    return `t${index}${dotAttributes({ shape: "box", label: displayName(origin), ...look })}`;
  });
  const arcs = net.arcs.map(({ kind, place, transition, weight }) => {
    const ends = kind === "output" ? `t${transition} -> p${place}` : `p${place} -> t${transition}`;
    return ends + dotAttributes({ label: weight > 1 ? String(weight) : undefined, arrowhead: ARROWHEADS[kind] });
  });
  const style = ["rankdir=LR", 'node [fontname="Helvetica", fontsize=11]', 'edge [fontname="Helvetica", fontsize=10]'];
  const statements = [...style, ...places, ...transitions, ...arcs].map((statement) => `  ${statement};\n`);
  return `digraph ${dotString(net.name ?? "net")} {\n${statements.join("")}}\n`;
}

function tokenLine({ tokens }: Place): string {
  if (tokens === 0) return "";
  return tokens <= 3 ? `\n${"●".repeat(tokens)}` : `\n● × ${tokens}`;
}
