import type { Location } from "../core/origin.js";
import type { Value } from "./values.js";

/** An Orc program as it is written, without its types. Operators are calls of variables such as `+`. */
export type Expression =
  | { readonly kind: "constant"; readonly value: Value; readonly at: Location }
  | { readonly kind: "stop" }
  | Variable
  | { readonly kind: "list" | "tuple"; readonly items: readonly Expression[]; readonly at: Location }
  | { readonly kind: "record"; readonly entries: readonly (readonly [string, Expression])[]; readonly at: Location }
  | { readonly kind: "field"; readonly target: Expression; readonly name: string; readonly at: Location }
  | { readonly kind: "call"; readonly target: Expression; readonly args: readonly Expression[]; readonly at: Location }
  | { readonly kind: "parallel"; readonly items: readonly Expression[] }
  | { readonly kind: "sequence" | "prune" | "otherwise"; readonly first: Expression; readonly links: readonly Link[] }
  | {
      readonly kind: "if";
      readonly condition: Expression;
      readonly yes: Expression;
      readonly no: Expression;
      readonly at: Location;
    }
  | { readonly kind: "lambda"; readonly clause: Clause }
  | { readonly kind: "declare"; readonly declarations: readonly Declaration[]; readonly body: Expression };

export interface Variable {
  readonly kind: "variable";
  readonly name: string;
  readonly at: Location;
}

/** A combinator with the expression to its right. */
export interface Link {
  readonly pattern?: Pattern | null;
  readonly expression: Expression;
  readonly at: Location;
}

export interface Clause {
  readonly kind: "def";
  readonly name: string;
  readonly isClass?: boolean;
  readonly parameters: readonly Pattern[];
  readonly guard?: Expression | null;
  readonly body: Expression;
  readonly at: Location;
}

export type Declaration =
  | Clause
  | ({ readonly kind: "val" } & Link)
  | { readonly kind: "signature" | "alias" }
  | { readonly kind: "datatype"; readonly name: string; readonly constructors: readonly (readonly [string, number])[] }
  | { readonly kind: "site" | "class"; readonly name: string; readonly from: string; readonly at: Location }
  /** The declarations of an included file. */
  | { readonly kind: "included"; readonly file: string; readonly declarations: readonly Declaration[] };

export type Pattern =
  | { readonly kind: "wildcard" }
  | Variable
  | { readonly kind: "constant"; readonly value: Value }
  | { readonly kind: "list" | "tuple"; readonly items: readonly Pattern[] }
  | { readonly kind: "cons"; readonly items: readonly Pattern[] }
  | { readonly kind: "record"; readonly entries: readonly (readonly [string, Pattern])[] }
  | { readonly kind: "call"; readonly target: Variable; readonly items: readonly Pattern[] }
  | { readonly kind: "as"; readonly pattern: Pattern; readonly alias: Variable };
