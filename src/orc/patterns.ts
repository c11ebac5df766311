import { InputError } from "../core/errors.js";
import { ANY, Environment, type Shape } from "./core.js";
import { areEqual } from "./show.js";
import { Constructor, Resource } from "./site.js";
import type { Pattern, Variable } from "./syntax.js";
import { EMPTY, List, OrcRecord, SIGNAL, Tagged, Tuple, type Value } from "./values.js";

/** A part of a pattern that needs a call: the value in `variable` goes to `target.unapply`, whose results must fit. */
export interface Extraction {
  readonly variable: string;
  readonly target: Variable;
  readonly pattern: Pattern;
}

/** Turns patterns into shapes, and collects what they bind. */
export class Shaper {
  /** In the order in which a match binds them. */
  readonly names: string[] = [];
  readonly extractions: Extraction[] = [];

  constructor(
    private readonly constantOf: (variable: Variable) => Value | undefined,
    private readonly freshName: () => string,
    /** Whether its variables may give resources their names. */
    private readonly givesNames: boolean,
  ) {}

  shapeOf(pattern: Pattern): Shape {
    const all = (patterns: readonly Pattern[]): Shape[] => patterns.map((each) => this.shapeOf(each));
    switch (pattern.kind) {
      case "wildcard":
        return ANY;
      case "variable":
        return this.binding(pattern.name, { kind: "wildcard" });
      case "as":
        return this.binding(pattern.alias.name, pattern.pattern);
      case "constant":
        return { kind: "equal", value: pattern.value };
      case "tuple":
        return { kind: "tuple", items: all(pattern.items) };
      case "list":
        return { kind: "list", items: all(pattern.items), rest: { kind: "equal", value: EMPTY } };
      case "cons":
        return { kind: "list", items: all(pattern.items.slice(0, -1)), rest: this.shapeOf(pattern.items.at(-1)!) };
      case "record": {
        const names = pattern.entries.map(([name]) => name);
        return { kind: "record", names, items: all(pattern.entries.map(([, item]) => item)) };
      }
      case "call": {
        const { target, items } = pattern;
        const tag = this.constantOf(target);
        if (tag instanceof Constructor && tag.behaviour.arity === items.length)
          return { kind: "tagged", tag, items: all(items) };
        const variable = this.freshName();
        const results: Pattern = items.length === 0 ? { kind: "constant", value: SIGNAL } : { kind: "tuple", items };
        this.extractions.push({ variable, target, pattern: items.length === 1 ? items[0] : results });
        this.names.push(variable);
        return { kind: "bind", shape: ANY };
      }
    }
  }

  private binding(name: string, pattern: Pattern): Shape {
    this.names.push(name);
    return { kind: "bind", name: this.givesNames ? name : undefined, shape: this.shapeOf(pattern) };
  }
}

/** The variables that the patterns bind. Throws if one occurs twice. */
export function variablesOf(patterns: readonly Pattern[]): Variable[] {
  const found = new Map<string, Variable>();
  for (const pending = patterns.toReversed(); pending.length > 0;) {
    const pattern = pending.pop()!;
    if (pattern.kind === "as") pending.push(pattern.alias, pattern.pattern);
    else if (pattern.kind === "record") for (const [, item] of pattern.entries.toReversed()) pending.push(item);
    else if ("items" in pattern) for (const item of pattern.items.toReversed()) pending.push(item);
    else if (pattern.kind === "variable") {
      if (found.has(pattern.name)) throw new InputError(`"${pattern.name}" occurs twice in one pattern.`, pattern.at);
      found.set(pattern.name, pattern);
    }
  }
  return [...found.values()];
}

/** Whether the value fits. The shape's variables are added to the holder's environment, some also if it does not. */
export function matches(shape: Shape, value: Value, holder: { environment: Environment | undefined }): boolean {
  switch (shape.kind) {
    case "any":
      return true;
    case "bind":
      holder.environment = new Environment(value, holder.environment);
      if (shape.name !== undefined && value instanceof Resource) value.nameAfter(shape.name, false);
      return matches(shape.shape, value, holder);
    case "equal":
      return shape.value === EMPTY ? value === EMPTY : areEqual(shape.value, value);
    case "tuple":
    case "tagged": {
      if (!(shape.kind === "tuple" ? value instanceof Tuple : value instanceof Tagged && value.tag === shape.tag))
        return false;
      const { items } = value as Tuple;
      return (
        items.length === shape.items.length && shape.items.every((item, index) => matches(item, items[index], holder))
      );
    }
    case "list": {
      let rest = value;
      for (const item of shape.items) {
        if (!(rest instanceof List && rest.tail && matches(item, rest.head, holder))) return false;
        rest = rest.tail;
      }
      return matches(shape.rest, rest, holder);
    }
    case "record":
      return (
        value instanceof OrcRecord &&
        shape.names.every(
          (name, index) => value.fields.has(name) && matches(shape.items[index], value.fields.get(name)!, holder),
        )
      );
  }
}
