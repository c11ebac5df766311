import type { Point } from "../../core/origin.js";

/** From its upper left corner. */
export interface Box extends Point {
  readonly width: number;
  readonly height: number;
}

interface Drawn {
  /** The id of the element that is drawn, and the name of its XML element. */
  readonly id: string;
  readonly tag: string;
  readonly name?: string;
  /** Where the modeller put its name. */
  readonly label?: Box;
}

export interface Shape extends Drawn {
  readonly box: Box;
  readonly isExpanded: boolean;
}

export interface Edge extends Drawn {
  readonly points: readonly Point[];
}

/** One diagram of a file. */
export interface Plane {
  /** Its position among the file's diagrams. */
  readonly number: number;
  /** The id of the process or the collaboration that it shows. */
  readonly element: string;
  readonly shapes: readonly Shape[];
  readonly edges: readonly Edge[];
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}
