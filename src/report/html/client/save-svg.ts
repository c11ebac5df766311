import { all } from "./dom.js";

const PAINT = [
  "fill",
  "stroke",
  "stroke-width",
  "stroke-dasharray",
  "opacity",
  "paint-order",
  "font-family",
  "font-size",
  "font-weight",
  "text-anchor",
  "unicode-bidi",
];

/** Downloads the picture as it looks now, with its styles written into it. */
export function saveSvg(svg: SVGSVGElement, name: string): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  const shapes = "path, polygon, polyline, line, rect, circle, ellipse, text";
  const copies = all<SVGElement>(copy, shapes);
  all<SVGElement>(svg, shapes).forEach((shape, index) => {
    const style = getComputedStyle(shape);
    for (const property of PAINT) copies[index].style.setProperty(property, style.getPropertyValue(property));
  });
  copy.style.background = getComputedStyle(svg.closest(".pane") ?? document.body).backgroundColor;
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(copy)], { type: "image/svg+xml" }));
  link.download = `${name.toLowerCase().replace(/\W+/g, "-")}.svg`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
