import fc from "fast-check";

/** The Orc calculus. A site publishes its argument, but for `Never`, which halts. */
export type Term =
  | { kind: "stop" }
  | { kind: "value"; of: Atom }
  | { kind: "site"; name: string; of: Atom }
  | { kind: "|" | ";"; left: Term; right: Term }
  | { kind: ">" | "<"; left: Term; name: string; right: Term };
/** A number, a variable, or null for a variable that will never have a value. */
type Atom = number | string | null;

const STOP: Term = { kind: "stop" };

export function textOf(term: Term): string {
  if (term.kind === "stop") return "stop";
  if (term.kind === "value") return String(term.of);
  if (term.kind === "site") return `${term.name}(${term.of})`;
  return `(${textOf(term.left)} ${"name" in term ? term.kind + term.name + term.kind : term.kind} ${textOf(term.right)})`;
}

function put(term: Term, name: string, atom: Atom): Term {
  if ("of" in term) return term.of === name ? { ...term, of: atom } : term;
  return "left" in term ? { ...term, left: put(term.left, name, atom), right: put(term.right, name, atom) } : term;
}

function hasHalted(term: Term): boolean {
  if ("of" in term) return term.of === null;
  if (term.kind === "|" || term.kind === "<") return hasHalted(term.left) && hasHalted(term.right);
  return term.kind === "stop" || (term.kind === ">" && hasHalted(term.left));
}

/** The standard small-step rules. A label is a call, a published number, or undefined for a hidden step. */
function stepsOf(term: Term): [label: string | number | undefined, next: Term][] {
  if (term.kind === "stop") return [];
  if ("of" in term) {
    if (typeof term.of !== "number") return [];
    if (term.kind === "value") return [[term.of, STOP]];
    return [[textOf(term), term.name === "Never" ? STOP : { kind: "value", of: term.of }]];
  }
  const { left, right } = term;
  const lefts = stepsOf(left);
  const plain = lefts.map(([label, next]): [typeof label, Term] => [label, { ...term, left: next }]);
  switch (term.kind) {
    case "|":
      return [
        ...plain,
        ...stepsOf(right).map(([label, next]): [typeof label, Term] => [label, { ...term, right: next }]),
      ];
    case ";":
      return hasHalted(left)
        ? [[undefined, right]]
        : lefts.map((step, index) => (typeof step[0] === "number" ? step : plain[index]));
    case ">":
      return plain.map(([label, next]) =>
        typeof label === "number"
          ? [undefined, { kind: "|", left: next, right: put(right, term.name, label) }]
          : [label, next],
      );
    case "<":
      if (hasHalted(right)) return [...plain, [undefined, put(left, term.name, null)]];
      return [
        ...plain,
        ...stepsOf(right).map(([label, next]): [typeof label, Term] =>
          typeof label === "number" ? [undefined, put(left, term.name, label)] : [label, { ...term, right: next }],
        ),
      ];
  }
}

/** Every sequence of calls and publications that the term can begin with, joined by spaces. */
export function tracesOf(term: Term, known = new Map<string, Set<string>>()): Set<string> {
  const key = textOf(term);
  if (known.has(key)) return known.get(key)!;
  const traces = new Set([""]);
  for (const [label, next] of stepsOf(term))
    for (const rest of tracesOf(next, known)) traces.add(label === undefined ? rest : `${label} ${rest}`.trim());
  known.set(key, traces);
  return traces;
}

/** Whether the term can begin with these calls and publications. */
export function canDo(term: Term, trace: readonly string[], tried = new Set<string>()): boolean {
  const key = `${trace.length} ${textOf(term)}`;
  if (trace.length === 0 || tried.has(key)) return trace.length === 0;
  tried.add(key);
  return stepsOf(term).some(([label, next]) =>
    label === undefined ? canDo(next, trace, tried) : String(label) === trace[0] && canDo(next, trace.slice(1), tried),
  );
}

/** Closed terms with so many leaves, whose variables all differ. */
export function randomTerms(leaves: number) {
  return fc.infiniteStream(fc.noBias(fc.nat(9999))).map((stream) => {
    const choose = (count: number): number => stream.next().value % count;
    let names = 0;
    const term = (size: number, scope: string[]): Term => {
      if (size === 1) {
        const of = scope.length > 0 && choose(3) > 0 ? scope[choose(scope.length)] : 1 + choose(3);
        const name = ["A", "B", "A", "Never", "", "", "stop"][choose(7)];
        return name === "stop" ? STOP : name === "" ? { kind: "value", of } : { kind: "site", name, of };
      }
      const [kind, name, part] = [
        (["|", "|", ";", ">", "<", "<"] as const)[choose(6)],
        `x${names++}`,
        1 + choose(size - 1),
      ];
      const left = term(part, kind === "<" ? [...scope, name] : scope);
      const right = term(size - part, kind === ">" ? [...scope, name] : scope);
      return kind === "|" || kind === ";" ? { kind, left, right } : { kind, left, name, right };
    };
    return term(leaves, []);
  });
}

/** Texts of programs with so many leaves that share references, a channel, a semaphore and a cell. */
export function randomStatefulPrograms(leaves: number) {
  return fc.infiniteStream(fc.noBias(fc.nat(9999))).map((stream) => {
    const choose = (count: number): number => stream.next().value % count;
    let names = 0;
    const text = (size: number, scope: string[]): string => {
      const atom = (): string => (scope.length > 0 && choose(2) ? scope[choose(scope.length)] : String(1 + choose(3)));
      if (size === 1) {
        const calls = [
          "r?",
          "r?",
          "r.write(_)",
          "r.write(_)",
          "c.put(_)",
          "c.get()",
          "c.getD()",
          "c.close()",
          "s.acquire()",
          "s.release()",
        ];
        const others = [
          "w.write(_)",
          "w.read()",
          "_",
          "_",
          "Let(_, _)",
          "Println(_)",
          "stop",
          "Rwait(1)",
          'Error("e")',
        ];
        return [...calls, ...others][choose(calls.length + others.length)].replaceAll("_", atom);
      }
      const [kind, name, part] = ["||;>><<"[choose(7)], `x${names++}`, 1 + choose(size - 1)];
      const left = text(part, kind === "<" ? [...scope, name] : scope);
      const right = text(size - part, kind === ">" ? [...scope, name] : scope);
      return `(${left} ${"<>".includes(kind) ? kind + name + kind : kind} ${right})`;
    };
    return `Ref(0) >r> Channel() >c> Semaphore(1) >s> Cell() >w> ${text(leaves, [])}`;
  });
}
