import { displayName } from "../../core/origin.js";
import type { Net, Place } from "../../net/net.js";
import type { Model } from "../model.js";
import { Written } from "../written.js";
import { dotAttributes, dotString } from "./quote.js";

/** Nodes and arcs. Past this, Graphviz spends minutes on straightening and routing, and is told not to. */
const CAREFULLY_DRAWN = 2000;
const QUICK_LAYOUT = "graph [nslimit=0, nslimit1=0, mclimit=0.1, splines=line]";
const SILENT = { style: "filled", fillcolor: "gray25", fontcolor: "white" };
const ARROWHEADS = { input: undefined, output: undefined, inhibitor: "odot", reset: "normalnormal" };

/** The net as a Graphviz graph. Nodes are `p0`, `t0`, … by index, and show their names. */
export function writeDot({ net }: Model): Written {
  return new Written(function* () {
    yield `digraph ${dotString(net.name ?? "net")} {\n`;
    for (const statement of statementsOf(net)) yield `  ${statement};\n`;
    yield "}\n";
  });
}

function* statementsOf(net: Net): Generator<string> {
  yield* ["rankdir=LR", 'node [fontname="Helvetica", fontsize=11]', 'edge [fontname="Helvetica", fontsize=10]'];
  if (net.places.length + net.transitions.length + net.arcs.length > CAREFULLY_DRAWN) yield QUICK_LAYOUT;
  for (const [index, place] of net.places.entries()) {
    const isFinal = net.finalMarkings.some((marking) => marking[index] > 0);
    const capacity = place.capacity === undefined ? "" : `\nat most ${place.capacity}`;
    const label = displayName(place.origin) + tokenLine(place) + capacity;
    yield `p${index}${dotAttributes({ shape: "ellipse", label, peripheries: isFinal ? 2 : undefined })}`;
  }
  for (const [index, { origin, silent }] of net.transitions.entries()) {
    yield `t${index}${dotAttributes({ shape: "box", label: displayName(origin), ...(silent && SILENT) })}`;
  }
  for (const { kind, place, transition, weight } of net.arcs) {
    const ends = kind === "output" ? `t${transition} -> p${place}` : `p${place} -> t${transition}`;
    yield ends + dotAttributes({ label: weight > 1 ? String(weight) : undefined, arrowhead: ARROWHEADS[kind] });
  }
}

function tokenLine({ tokens }: Place): string {
  if (tokens === 0) return "";
  return tokens <= 3 ? `\n${"●".repeat(tokens)}` : `\n● × ${tokens}`;
}
