import {
  add,
  compareNumbers,
  divide,
  floor,
  fromDouble,
  isNumeric,
  multiply,
  power,
  remainder,
  subtract,
  toDouble,
  type Numeric,
} from "../numbers.js";
import { areEqual, asText, checkLength } from "../show.js";
import {
  asBoolean,
  asInteger,
  asList,
  asNumber,
  asString,
  Constructor,
  Forward,
  HALT,
  mismatch,
  Site,
  sitesOf,
  type Behaviour,
  type Call,
} from "../site.js";
import { condensed, Failure, List, listOf, OrcRecord, SIGNAL, Tagged, Tuple, type Value } from "../values.js";

export const ANY_NUMBER = [0, Infinity] as const;

/** Negative, zero or positive. */
function compare(a: Value, b: Value): number {
  if (isNumeric(a)) return compareNumbers(a, asNumber(b));
  if (typeof a === "string") return a < asString(b) ? -1 : Number(a !== b);
  if (typeof a === "boolean") return Number(a) - Number(asBoolean(b));
  throw mismatch("a number, a string or a truth value", a);
}

function plus(a: Value, b: Value): Value {
  if (typeof a === "string" || typeof b === "string") {
    const text = asText(a) + asText(b);
    checkLength(text.length);
    return text;
  }
  if (a instanceof OrcRecord && b instanceof OrcRecord) return new OrcRecord(new Map([...a.fields, ...b.fields]));
  return add(asNumber(a), asNumber(b));
}

function arithmetic(operation: (a: Numeric, b: Numeric) => Numeric): Behaviour {
  return { arity: 2, run: (args) => operation(asNumber(args[0]), asNumber(args[1])) };
}

function comparison(holds: (order: number) => boolean): Behaviour {
  return { arity: 2, run: (args) => holds(compare(args[0], args[1])) };
}

const WAIT: Behaviour = { arity: 1, run: ([delay], call) => call.answerAfter(toDouble(asNumber(delay)), SIGNAL) };

function randomBelow(limit: number, call: Call): number {
  return Math.floor(call.random() * limit);
}

function timeOrder(site: Value, call: Call): (a: Value, b: Value) => number {
  if (!(site instanceof Site) || site.title !== "IntegerTimeOrder") throw mismatch("IntegerTimeOrder", site);
  return (a, b) => site.behaviour.run([a, b], call, undefined as never) as number;
}

export const TUPLE = new Site("tuple", { isConstruction: true, arity: ANY_NUMBER, run: (args) => new Tuple(args) });
export const LIST = new Site("list", { isConstruction: true, arity: ANY_NUMBER, run: listOf });

export function recordMaker(names: readonly string[]): Site {
  return new Site("record", {
    isConstruction: true,
    arity: names.length,
    run: (args) => new OrcRecord(new Map(names.map((name, index) => [name, args[index]]))),
  });
}

/** What a constructor does in a pattern. */
export const UNAPPLY: Behaviour<Constructor> = {
  arity: 1,
  run: ([value], _, self) => (value instanceof Tagged && value.tag === self ? condensed(value.items) : HALT),
};

/** Names that begin with `_` serve the library alone. */
export const BASIC_SITES: readonly [string, Value][] = [
  ["Some", new Constructor("Some", 1)],
  ["None", new Constructor("None", 0)],
  ...sitesOf({
    Let: { arity: ANY_NUMBER, run: condensed },
    Ift: { arity: 1, run: ([truth]) => (asBoolean(truth) ? SIGNAL : HALT) },
    Iff: { arity: 1, run: ([truth]) => (asBoolean(truth) ? HALT : SIGNAL) },
    Error: {
      arity: 1,
      run([message]) {
        throw new Failure("ProgramSignalledError", asText(message));
      },
    },
    "+": { arity: 2, run: (args) => plus(args[0], args[1]) },
    "-": arithmetic(subtract),
    "*": arithmetic(multiply),
    "/": arithmetic(divide),
    "%": arithmetic(remainder),
    "**": arithmetic(power),
    "0-": { arity: 1, run: ([number]) => subtract(0, asNumber(number)) },
    "<:": comparison((order) => order < 0),
    "<=": comparison((order) => order <= 0),
    ":>": comparison((order) => order > 0),
    ">=": comparison((order) => order >= 0),
    "=": { arity: 2, run: (args) => areEqual(args[0], args[1]) },
    "/=": { arity: 2, run: (args) => !areEqual(args[0], args[1]) },
    "~": { arity: 1, run: ([truth]) => !asBoolean(truth) },
    "&&": { arity: 2, run: (args) => args.map(asBoolean).every(Boolean) },
    "||": { arity: 2, run: (args) => args.map(asBoolean).some(Boolean) },
    ":": { arity: 2, run: (args) => new List(args[0], asList(args[1])) },
    Floor: { arity: 1, run: ([number]) => floor(asNumber(number)) },
    Ceil: { arity: 1, run: ([number]) => subtract(0, floor(subtract(0, asNumber(number)))) },

    Rwait: WAIT,
    Rtime: { arity: 0, run: (_, call) => call.now },
    Rclock: {
      arity: 0,
      run(_, { now: start }) {
        const time: Behaviour = { arity: 0, run: (__, call) => call.now - start };
        return new OrcRecord(new Map(sitesOf({ time, wait: WAIT })));
      },
    },
    Vclock: { arity: 1, run: ([order], call) => (call.startClock(timeOrder(order, call)), SIGNAL) },
    Vawait: { arity: 1, run: ([time], call) => call.awaitTime(time) },
    Vtime: { arity: 0, run: (_, call) => call.virtualTime() },
    IntegerTimeOrder: { arity: 2, run: ([a, b]) => Math.sign(compareNumbers(asNumber(a), asNumber(b))) },

    Random: {
      arity: [0, 1],
      run([limit], call) {
        if (limit === undefined) return randomBelow(2 ** 32, call) - 2 ** 31;
        return asInteger(limit) > 0 ? randomBelow(asInteger(limit), call) : HALT;
      },
    },
    URandom: { arity: 0, run: (_, call) => fromDouble(call.random()) },
    UUID: {
      arity: 0,
      run: (_, call) =>
        "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, (digit) =>
          (digit === "x" ? randomBelow(16, call) : 8 + randomBelow(4, call)).toString(16),
        ),
    },

    _apply: { arity: 2, run: ([target, args]) => new Forward(target, [...asList(args)]) },
    _detach: { arity: 1, effect: "acts", run: ([target], call) => (call.detach(target), SIGNAL) },
    /** A site with the name of a function, which hands its arguments to `serve` as a list. */
    _promote: {
      arity: 2,
      run: ([named, serve]) =>
        new Site(asText(named), { arity: ANY_NUMBER, run: (args) => new Forward(serve, [listOf(args)]) }),
    },
  }),
];
