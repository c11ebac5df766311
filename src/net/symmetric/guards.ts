import { type Binding, type Comparison, type Scalar, type Slot, solved, valueOf } from "./terms.js";

/** Colours from `first` up to, but without, `end`. Lists of spans are sorted, and their spans disjoint. */
export type Span = readonly [first: number, end: number];

/** The colours of an open slot that the guard may still allow, whatever the other open slots get. */
export function candidates(guard: Scalar, binding: Binding, slot: number, size: number): Span[] {
  if (guard.op === "or") return united(guard.operands.flatMap((operand) => candidates(operand, binding, slot, size)));
  if (guard.op === "and") {
    let spans: Span[] = [[0, size]];
    for (const operand of guard.operands) {
      spans = common(spans, candidates(operand, binding, slot, size));
      if (spans.length === 0) break;
    }
    return spans;
  }
  const spans = "left" in guard ? solutions(guard, binding, slot) : undefined;
  return spans ?? (valueOf(guard, binding) === 0 ? [] : [[0, size]]);
}

/** Whether equations of the guard leave the slot few colours once the slots that `binding` fills are known. */
export function pins(guard: Scalar, binding: Binding, slot: number): boolean {
  if (guard.op === "and") return guard.operands.some((operand) => pins(operand, binding, slot));
  if (guard.op === "or") return guard.operands.every((operand) => pins(operand, binding, slot));
  return guard.op === "=" && solutions(guard, binding, slot) !== undefined;
}

/** Solves a comparison that has the slot on one side and a known value on the other. */
function solutions({ op, left, right }: Comparison, binding: Binding, slot: number): Span[] | undefined {
  const isLeft = left.op === "slot" && left.slot === slot;
  const open = isLeft ? left : right;
  if (open.op !== "slot" || open.slot !== slot) return undefined;
  const known = valueOf(isLeft ? right : left, binding);
  if (Number.isNaN(known)) return undefined;
  if (op === "=") return unshifted(open, known, known + 1);
  if (op === "!=") return united([...unshifted(open, 0, known), ...unshifted(open, known + 1, open.size)]);
  const strict = Number(op === "<");
  return isLeft ? unshifted(open, 0, known + 1 - strict) : unshifted(open, known + strict, open.size);
}

/** What the slot may hold for the term's value to lie in a span. */
function unshifted(term: Slot, from: number, to: number): Span[] {
  const { size } = term;
  const length = Math.min(to, size) - Math.max(from, 0);
  if (length <= 0) return [];
  const first = solved(term, Math.max(from, 0));
  const end = first + length;
  if (end <= size) return [[first, end]];
  return [
    [0, end - size],
    [first, size],
  ];
}

function united(spans: Span[]): Span[] {
  const result: [number, number][] = [];
  for (const [first, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && first <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([first, end]);
  }
  return result;
}

function common(left: readonly Span[], right: readonly Span[]): Span[] {
  const result: Span[] = [];
  for (let l = 0, r = 0; l < left.length && r < right.length;) {
    const first = Math.max(left[l][0], right[r][0]);
    const end = Math.min(left[l][1], right[r][1]);
    if (first < end) result.push([first, end]);
    if (left[l][1] === end) l++;
    else r++;
  }
  return result;
}
