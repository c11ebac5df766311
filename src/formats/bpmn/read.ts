import type { Budget } from "../../core/budget.js";
import { InputError } from "../../core/errors.js";
import { capitalised } from "../../core/wording.js";
import type { Net } from "../../net/net.js";
import type { Model } from "../model.js";
import type { Definitions } from "./elements.js";
import { translate, type Translation } from "./net/translate.js";
import { WIDEST_CHOICE } from "./net/wiring.js";
import { parseBpmn } from "./parse.js";
import { readings } from "./readings.js";
import { mention } from "./wording.js";

const APPROXIMATE =
  "The net does not follow every element exactly, so its states and runs may differ from the model's.";

/** A BPMN file. Its whole net is made on first use, since `check` works on smaller ones. */
export class BpmnModel implements Model {
  private made: Translation | undefined;

  constructor(
    readonly text: string,
    readonly bpmn: Definitions,
    private readonly budget: Budget,
  ) {}

  get translation(): Translation {
    return (this.made ??= whole(translate(this.bpmn, { budget: this.budget })));
  }

  get net(): Net {
    return this.translation.net;
  }

  get notes(): string[] {
    const { translation } = this;
    return [...readings(this, translation), ...(translation.doubts.length > 0 ? [APPROXIMATE] : [])];
  }
}

export async function readBpmn(text: string, budget: Budget): Promise<BpmnModel> {
  return new BpmnModel(text, await parseBpmn(text, budget), budget);
}

/** Refuses a translation that lacks some steps. */
export function whole(translation: Translation): Translation {
  const [wide] = translation.tooWide;
  if (!wide) return translation;
  const { id, line, column } = wide.origin;
  const message = `${capitalised(mention(wide))} combines more than ${WIDEST_CHOICE} flows or listeners, which are too many to write out as a net.`;
  throw new InputError(message, { line, column, element: id });
}
