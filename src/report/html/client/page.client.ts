import { startBoard } from "./board.js";
import { all } from "./dom.js";
import { linkSelection } from "./selection.js";
import { startViewer } from "./viewer.js";

document.documentElement.classList.add("live");

// By then the scripts of the views have run, and listen for the first scene.
document.addEventListener("DOMContentLoaded", () => {
  linkSelection();
  for (const viewer of all(document, ".viewer")) startViewer(viewer);
  for (const board of all(document, ".board")) startBoard(board);
});
