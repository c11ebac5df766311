import { Budget } from "../../src/core/budget.js";
import { InputError } from "../../src/core/errors.js";
import type { ReadOptions } from "../../src/formats/model.js";
import type { Net } from "../../src/net/net.js";
import { loadModel } from "../../src/tasks/input.js";

export function modelFrom(name: string, content: string | Uint8Array, options: ReadOptions = {}) {
  return loadModel({ name, content }, options, new Budget());
}

/** Each arc as text: `p>t`, `t>p*2`, `p!t` for an inhibitor arc and `p~t` for a reset arc. */
export function arcTexts({ places, transitions, arcs }: Net): string[] {
  return arcs.map(({ kind, place, transition, weight }) => {
    const [p, t] = [places[place].id, transitions[transition].id];
    const ends = { input: `${p}>${t}`, output: `${t}>${p}`, inhibitor: `${p}!${t}`, reset: `${p}~${t}` }[kind];
    return weight === 1 ? ends : `${ends}*${weight}`;
  });
}

/** The message and site of the `InputError` that the work must end in. */
export async function refusal(work: () => unknown) {
  try {
    await work();
  } catch (error) {
    if (error instanceof InputError) return { message: error.message, ...error.site };
    throw error;
  }
  throw new Error("The input was accepted.");
}
