import { show } from "./show.js";
import { Constructor, methodOf, Site } from "./site.js";
import { UNAPPLY } from "./sites/basics.js";
import { STRING_METHODS } from "./sites/text.js";
import { Closure, Failure, OrcObject, OrcRecord, type Value } from "./values.js";

/** Records whose `apply` is again a record, followed before a call is given up. */
const MOST_APPLIES = 100;

/** What `value.name` stands for. */
export function memberOf(value: Value, name: string): Value | Failure {
  let member: Value | undefined;
  if (value instanceof OrcObject) member = value.member(name);
  else if (value instanceof OrcRecord) member = value.fields.get(name);
  else if (typeof value === "string") member = methodOf(STRING_METHODS, name, value);
  else if (value instanceof Constructor)
    member = name === "apply" ? value : methodOf({ unapply: UNAPPLY }, name, value);
  return member !== undefined
    ? member
    : new Failure("NoSuchMemberException", `${show(value, 60)} has no member "${name}".`);
}

/** A record or an array is called through its `apply`. */
export function callable(target: Value): Closure | Site | Failure {
  let callee: Value | Failure = target;
  for (let count = 0; count < MOST_APPLIES && !(callee instanceof Failure); count++) {
    if (callee instanceof Closure || callee instanceof Site) return callee;
    callee = memberOf(callee, "apply");
  }
  return new Failure("UncallableValueException", `${show(target, 60)} cannot be called.`);
}
