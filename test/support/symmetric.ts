/** Coloured PNML from short pieces. */

export const op = (name: string, ...operands: string[]) =>
  `<${name}>${operands.map((operand) => `<subterm>${operand}</subterm>`).join("")}</${name}>`;
export const sort = (id: string) => `<usersort declaration="${id}"/>`;
export const colour = (id: string) => `<useroperator declaration="${id}"/>`;
export const variable = (id: string) => `<variable refvariable="${id}"/>`;
export const all = (id: string) => `<all>${sort(id)}</all>`;
export const number = (value: number) => `<numberconstant value="${value}"><positive/></numberconstant>`;
export const range = (start: number, end: number) => `<finiteintrange start="${start}" end="${end}"/>`;
export const integer = (value: number, start: number, end: number) =>
  `<finiteintrangeconstant value="${value}">${range(start, end)}</finiteintrangeconstant>`;

export const namedSort = (id: string, body: string) => `<namedsort id="${id}" name="${id}">${body}</namedsort>`;
export const product = (id: string, ...parts: string[]) =>
  namedSort(id, `<productsort>${parts.map(sort).join("")}</productsort>`);
export const enumeration = (id: string, ...colours: string[]) =>
  namedSort(
    id,
    `<cyclicenumeration>${colours.map((c) => `<feconstant id="${c}" name="${c}"/>`).join("")}</cyclicenumeration>`,
  );
export const declare = (id: string, of: string) => `<variabledecl id="${id}" name="${id}">${sort(of)}</variabledecl>`;
export const partition = (id: string, of: string, sets: Record<string, string[]>) =>
  `<partition id="${id}" name="${id}">${sort(of)}${Object.entries(sets)
    .map(
      ([set, members]) =>
        `<partitionelement id="${set}" name="${set}">${members.map(colour).join("")}</partitionelement>`,
    )
    .join("")}</partition>`;

const label = (name: string, term?: string) => (term ? `<${name}><structure>${term}</structure></${name}>` : "");
export const place = (id: string, of: string, marking?: string) =>
  `<place id="${id}">${label("type", sort(of))}${label("hlinitialMarking", marking)}</place>`;
export const transition = (id: string, guard?: string) =>
  `<transition id="${id}">${label("condition", guard)}</transition>`;
export const arc = (source: string, target: string, term?: string, type = "normal") =>
  `<arc source="${source}" target="${target}" type="${type}">${label("hlinscription", term)}</arc>`;

/** The declarations are in line 1, and each node has a line of its own after it. */
export const symmetricPnml = (declarations: string[], nodes: string[]) =>
  `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/symmetricnet">${label(
    "declaration",
    `<declarations>${declarations.join("")}</declarations>`,
  )}<page id="g">\n${nodes.join("\n")}\n</page></net></pnml>`;
