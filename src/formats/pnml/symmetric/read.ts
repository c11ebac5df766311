import { lists } from "../../../core/arrays.js";
import type { Budget } from "../../../core/budget.js";
import { memoryUse } from "../../../core/runtime.js";
import type { Arc, Place } from "../../../net/net.js";
import type { UnfoldedNet } from "../../../net/symmetric/folding.js";
import { DOT, sizeOf, type Sort } from "../../../net/symmetric/sorts.js";
import type { SymmetricArc, SymmetricPlace } from "../../../net/symmetric/symmetric-net.js";
import { type Bag, constant } from "../../../net/symmetric/terms.js";
import { unfold } from "../../../net/symmetric/unfold.js";
import { errorAtNode } from "../../node-error.js";
import { children, type XmlElement } from "../../xml/element.js";
import { finalMarkings } from "../annexes.js";
import { arcError, type Assembly, type DrawnArc } from "../assemble.js";
import type { DraftNet } from "../draft.js";
import { unsupported } from "../labels.js";
import { readBag } from "./bags.js";
import { Declarations } from "./declarations.js";
import { writtenOut } from "./named-operators.js";
import { ScalarReader } from "./scalars.js";
import { structureOf } from "./syntax.js";

/** The part of the JavaScript heap that a net may fill. Checking it takes as much again. */
const HEAP_SHARE = 0.35;

/** Reads the coloured labels of an assembled net, and unfolds it. */
export async function readUnfolded(
  root: XmlElement,
  parts: readonly DraftNet[],
  assembly: Assembly,
  budget: Budget,
): Promise<UnfoldedNet> {
  const { arcs, drafts, drawnArcs = [] } = assembly;
  if (finalMarkings(parts[0], assembly.places.length).length > 0) {
    throw unsupported(parts[0].element, "both colours and a final marking");
  }
  const holders = [...new Set([root, ...parts.map(({ element }) => element)])];
  for (const holder of holders) for (const page of children(holder, "page")) holders.push(page);
  const declarations = new Declarations(holders);

  const places = parts
    .flatMap(({ nodes }) => nodes.filter(({ kind, index }) => kind === "place" && index >= 0))
    .map(({ index, coloured }) => {
      budget.check();
      return readPlace(assembly.places[index], coloured, declarations);
    });
  const arcsOf = lists(drafts.length);
  arcs.forEach(({ transition }, index) => arcsOf[transition].push(index));
  const transitions = assembly.transitions.map((transition, index) => {
    budget.check();
    const { coloured, exclusive, page } = drafts[index];
    if (exclusive) throw unsupported(coloured ?? page, "both colours and XOR transitions");
    const scalars = new ScalarReader(declarations);
    const own = arcsOf[index].map((arc) => {
      budget.check();
      return readArc(arcs[arc], drawnArcs[arc], places[arcs[arc].place].sort, scalars);
    });
    const condition = termOf(coloured, "condition", declarations);
    const guard = condition ? scalars.condition(condition) : constant(1);
    return { ...transition, guard, arcs: own, variables: [...scalars.slots.keys()] };
  });
  return unfold({ places, transitions }, budget, memoryUse().heapLimit * HEAP_SHARE);
}

function termOf(owner: XmlElement | undefined, label: string, declarations: Declarations): XmlElement | undefined {
  const term = structureOf(owner, label);
  return term && writtenOut(term, declarations);
}

/** What a plain number of tokens means on a place of one colour. */
function plain(count: number, sort: Sort): Bag {
  return { op: "times", count, operand: { op: "all", sort, size: 1 } };
}

function readPlace(place: Place, element: XmlElement | undefined, declarations: Declarations): SymmetricPlace {
  const { id, origin } = place;
  if (place.capacity) throw errorAtNode(origin, `"${id}" has a capacity, which whynet does not support with colours.`);
  const type = structureOf(element, "type");
  const sort = type ? declarations.sort(type) : [DOT];
  const marking = termOf(element, "hlinitialMarking", declarations);
  if (!marking) {
    if (place.tokens === 0 || sizeOf(sort) === 1) return { id, origin, sort, tokens: plain(place.tokens, sort) };
    throw errorAtNode(origin, `"${id}" has tokens, but no <hlinitialMarking> that gives their colours.`);
  }
  const scalars = new ScalarReader(declarations);
  const tokens = readBag(marking, sort, scalars);
  const [variable] = scalars.slots.keys();
  if (variable) throw errorAtNode(origin, `The initial marking of "${id}" uses the variable "${variable.name}".`);
  return { id, origin, sort, tokens };
}

function readArc({ kind, place, weight }: Arc, drawn: DrawnArc, sort: Sort, scalars: ScalarReader): SymmetricArc {
  const isPlain = sizeOf(sort) === 1;
  if (!isPlain && (kind === "inhibitor" || kind === "reset")) {
    // Some tools count each colour by itself there, and others all together.
    throw arcError(drawn, `is of the kind "${kind}", which whynet does not support at a place of several colours.`);
  }
  const inscription =
    kind === "reset" ? undefined : termOf(drawn.draft.coloured, "hlinscription", scalars.declarations);
  if (inscription) {
    const bag = readBag(inscription, sort, scalars);
    // An inhibitor arc of weight 0 would always block, but the unfolding drops arcs without tokens.
    if (kind === "inhibitor" && isCalculated(bag))
      throw arcError(drawn, "is an inhibitor arc with a calculated weight, which whynet does not support.");
    return { kind, place, bag };
  }
  if (isPlain) return { kind, place, bag: plain(weight, sort) };
  throw arcError(drawn, "has no <hlinscription> that says which colours it carries.");
}

function isCalculated(bag: Bag): boolean {
  if (bag.op === "add") return bag.operands.some(isCalculated);
  if ("left" in bag) return isCalculated(bag.left) || isCalculated(bag.right);
  return bag.op === "scaled" || (bag.op === "times" && isCalculated(bag.operand));
}
