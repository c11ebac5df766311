import { all, press, setAttribute } from "./dom.js";

const collator = new Intl.Collator(undefined, { numeric: true });

function startSorting(table: HTMLElement): void {
  const body = table.querySelector("tbody")!;
  const heads = all(table, "th");
  heads.forEach((head, column) => {
    const isFigure = head.matches(".figure");
    const valueOf = ({ cells }: HTMLTableRowElement): string =>
      cells[column].dataset.value ?? cells[column].textContent!;
    head.querySelector("button")!.addEventListener("click", () => {
      // Figures go from the largest down at first, and words from A on.
      const descends = head.ariaSort === null ? isFigure : head.ariaSort === "ascending";
      for (const other of heads) setAttribute(other, "aria-sort", undefined);
      head.ariaSort = descends ? "descending" : "ascending";
      const rows = [...body.rows].map((row) => ({ row, value: valueOf(row) }));
      rows.sort(
        (a, b) =>
          (descends ? -1 : 1) * (isFigure ? Number(a.value) - Number(b.value) : collator.compare(a.value, b.value)),
      );
      for (const { row } of rows) body.append(row);
    });
  });
}

function startFiltering(table: HTMLElement, filters: HTMLElement): void {
  const rows = all(table, "tbody tr");
  const buttons = all(filters, "button");
  const input = filters.querySelector("input")!;
  let group: string | undefined;
  const filter = (): void => {
    const wanted = input.value.trim().toLowerCase();
    for (const row of rows)
      row.hidden =
        (group !== undefined && row.dataset.group !== group) || !row.textContent!.toLowerCase().includes(wanted);
    filters.querySelector("output")!.textContent = `${rows.filter(({ hidden }) => !hidden).length} shown`;
  };
  input.addEventListener("input", filter);
  for (const button of buttons) {
    button.addEventListener("click", () => {
      group = button.dataset.group;
      press(buttons, (other) => other === button);
      filter();
    });
  }
}

for (const table of all(document, ".table")) {
  startSorting(table);
  for (const filters of all(table, ".filters")) startFiltering(table, filters);
}
