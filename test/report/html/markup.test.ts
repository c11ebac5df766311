import { expect, test } from "vitest";
import { prose } from "../../../src/report/html/markup.js";

test("a quote inside a name does not move the names after it out of their isolation", () => {
  const html = JSON.stringify(prose('Choose between "12"disc" and "שלום", or ("c").'));
  const names = [...html.matchAll(/<bdi[^>]*>(.*?)<\/bdi>/g)].map(([, name]) => name.replace(/&\w+;|&#\d+;/, '"'));
  expect(names).toEqual(['12"disc', "שלום", "c"]);
});
