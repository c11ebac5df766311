import { cached } from "../../core/arrays.js";
import { NO_CAUSE } from "../causes.js";
import {
  asInteger,
  asString,
  HALT,
  methodOf,
  Resource,
  sitesOf,
  type Call,
  type Methods,
  type Response,
  type Resume,
} from "../site.js";
import { Decimal, hostFailure, SIGNAL, type Value } from "../values.js";

const LONGEST_ARRAY = 2 ** 31 - 1;

/** A `Ref`, or a `Cell`, which is written once and so cannot be raced for. */
class Location extends Resource {
  private writer = NO_CAUSE;
  private waiting: Resume[] | undefined;

  constructor(
    private readonly isCell: boolean,
    line: number | undefined,
    private value?: Value,
  ) {
    super(isCell ? "Cell" : "Ref", line);
  }

  member(name: string): Value | undefined {
    return methodOf(LOCATION, name, this);
  }

  read(call: Call, waits: boolean): Response {
    if (!this.isCell) call.accesses(false, waits);
    if (this.value === undefined) return waits ? call.wait((this.waiting ??= [])) : HALT;
    call.needs(this.writer);
    return this.value;
  }

  write(call: Call, value: Value): Response {
    if (this.isCell && this.value !== undefined) return (call.needs(this.writer), HALT);
    if (!this.isCell) call.accesses(true, this.value === undefined);
    this.value = value;
    this.writer = call.event;
    for (const resume of this.waiting?.splice(0) ?? []) resume(value);
    return SIGNAL;
  }
}

const LOCATION: Methods<Location> = {
  read: { arity: 0, effect: "reads", run: (_, call, self) => self.read(call, true) },
  readD: { arity: 0, effect: "reads", run: (_, call, self) => self.read(call, false) },
  write: { arity: 1, effect: "changes", run: ([value], call, self) => self.write(call, value) },
};

/** A reference that is part of an array or a dictionary. */
class Element extends Location {
  constructor(
    readonly whole: Resource,
    private readonly key: string | number,
    value?: Value,
  ) {
    super(false, undefined, value);
  }

  override get name(): string {
    return typeof this.key === "number" ? `${this.whole.name}(${this.key})` : `${this.whole.name}.${this.key}`;
  }
}

class OrcArray extends Resource {
  private readonly elements = new Map<number, Element>();

  constructor(
    private readonly length: number,
    private readonly blank: Value,
    line: number | undefined,
  ) {
    super("Array", line);
    if (length < 0 || length > LONGEST_ARRAY) throw hostFailure("NegativeArraySizeException", String(length));
  }

  member(name: string): Value | undefined {
    return name === "length" ? new Element(this, name, this.length) : methodOf(ARRAY, name, this);
  }

  at(index: number): Element {
    if (index < 0 || index >= this.length) throw hostFailure("ArrayIndexOutOfBoundsException", String(index));
    return cached(this.elements, index, () => new Element(this, index, this.blank));
  }
}

const ARRAY: Methods<OrcArray> = { apply: { arity: 1, run: ([index], _, self) => self.at(asInteger(index)) } };

/** What an array of a primitive type holds at first. */
function blankOf(type: string): Value {
  if (["byte", "short", "int", "long"].includes(type)) return 0;
  if (type === "double" || type === "float") return new Decimal(0n, 1);
  if (type === "boolean" || type === "char") return type === "char" && "\0";
  throw hostFailure("IllegalArgumentException", `Unrecognized array element type: ${type}`);
}

class Dictionary extends Resource {
  private readonly fields = new Map<string, Element>();

  member(name: string): Value {
    return cached(this.fields, name, () => new Element(this, name));
  }
}

export const STORAGE_SITES = sitesOf({
  Ref: { arity: [0, 1], run: ([value], call) => new Location(false, call.line, value) },
  Cell: { arity: 0, run: (_, call) => new Location(true, call.line) },
  Dictionary: { arity: 0, run: (_, call) => new Dictionary("Dictionary", call.line) },
  Array: {
    arity: [1, 2],
    run: ([length, type], call) =>
      new OrcArray(asInteger(length), type === undefined ? null : blankOf(asString(type)), call.line),
  },
});
