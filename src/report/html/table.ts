import script from "./client/table.client.generated.js";
import { attributes, markup, type Content, type Html } from "./markup.js";
import style from "./styles/table.generated.js";

export interface Column<Row> {
  readonly title: string;
  /** What the column is sorted by, and shows unless `show` is given. */
  readonly value: (row: Row) => string | number | undefined;
  readonly show?: (row: Row) => Content;
}

export interface TableOptions<Row> {
  /** Adds a text filter, and a button for each group. */
  readonly groupOf?: (row: Row) => string;
}

/** A table that the reader can sort by any column. */
export function table<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  { groupOf }: TableOptions<Row> = {},
): Html {
  const kinds = columns.map(({ value }) => (rows.some((row) => typeof value(row) === "number") ? "figure" : undefined));
  const head = columns.map(
    ({ title }, index) => markup`<th scope="col"${attributes({ class: kinds[index] })}><button>${title}</button></th>`,
  );
  const body = rows.map((row) => {
    const cells = columns.map(({ value, show }, index) => {
      const sorted = attributes({ class: kinds[index], "data-value": show && value(row) });
      return markup`<td${sorted}>${(show ?? value)(row)}</td>`;
    });
    return markup`<tr${attributes({ "data-group": groupOf?.(row) })}>${cells}</tr>\n`;
  });
  const filters = groupOf && filtersFor(rows.map(groupOf));
  return markup`<div class="table">${filters}<div class="sheet"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div></div>`.needing(
    script,
    style,
  );
}

/** A share from 0 to 1 as a bar with its figure. */
export function meter(share: number, figure: string): Html {
  return markup`<span class="meter"><span class="track"><span style="width:${Math.round(100 * share)}%"></span></span>${figure}</span>`.needing(
    style,
  );
}

function filtersFor(groups: readonly string[]): Html {
  const counts = new Map<string, number>();
  for (const group of groups) counts.set(group, (counts.get(group) ?? 0) + 1);
  const buttons = [...counts].map(
    ([group, count]) => markup`<button data-group="${group}" aria-pressed="false">${group} <b>${count}</b></button>`,
  );
  return markup`<div class="filters scripted"><button aria-pressed="true">all <b>${groups.length}</b></button>${buttons}
<span class="search"><output></output><input type="search" placeholder="Filter" aria-label="Filter the rows"></span></div>`;
}
