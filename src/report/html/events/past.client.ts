import { all, dataOf } from "../client/dom.js";
import { listen } from "../client/events.js";
import type { Past } from "./past.js";

// Selecting an event lights up its causes, direct or not, in the pictures and in the source.
listen(document, "select", ({ key }) => {
  const pasts = dataOf<Past>(document.querySelector(".pasts")!);
  const lit = new Set(key !== undefined && key in pasts ? [key] : []);
  for (const each of lit) for (const cause of pasts[each].causes) lit.add(cause);
  const lines = new Set([...lit].map((each) => pasts[each].line));
  document.body.classList.toggle("shows-past", lit.size > 0);
  for (const element of all(document, "[data-key]")) {
    const own = element.getAttribute("data-key")!;
    element.classList.toggle("past", lit.has(own) || lines.has(own));
  }
});
