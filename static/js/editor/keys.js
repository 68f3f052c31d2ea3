// Writing a deck with the keyboard alone.

import { add, box } from "./adder.js";
import { fieldOf, body, openExtra } from "./rows.js";
import { editor } from "./server.js";
import { nudge } from "./sheet.js";

// The row that was reached straight from the box. Enter goes back there, for the next card.
let fresh;

function go(field) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function goOn(field, { shiftKey, ctrlKey, metaKey }) {
  if (ctrlKey || metaKey) openExtra(field.closest(".side"));
  else if (shiftKey) go(fieldOf(field.closest("tr"), "extended"));
}

function inBox(event) {
  if (event.key === "Enter") {
    const field = add();
    fresh = field?.closest("tr");
    if (field) goOn(field, event);
  } else if (event.key === "ArrowDown" && !box.value) {
    fresh = null;
    go(fieldOf(body().firstElementChild, "standard"));
  } else return false;
  return true;
}

function inCell(event) {
  const { key, target: field } = event;
  const [row, side] = [field.closest("tr"), field.dataset.cell.replace("_extra", "")];
  const [above, below] = [fieldOf(row.previousElementSibling, side), fieldOf(row.nextElementSibling, side)];
  const oneLine = field.clientHeight < 2 * parseFloat(getComputedStyle(field).lineHeight);
  const modified = event.shiftKey || event.ctrlKey || event.metaKey;
  if (key === "Enter" && modified) goOn(field, event);
  else if (key === "Enter") go(row === fresh ? box : (below ?? box));
  else if (key === "Escape") go(box);
  else if (modified) return false;
  else if (event.altKey && (key === "ArrowUp" || key === "ArrowDown")) nudge(row, key === "ArrowDown");
  else if (key === "ArrowUp" && (oneLine || field.selectionEnd === 0)) go(above ?? box);
  else if (key === "ArrowDown" && (oneLine || field.selectionStart === field.value.length)) go(below);
  else return false;
  return true;
}

editor.addEventListener("keydown", (event) => {
  // Enter also confirms a word in a Japanese input method. Safari says so only by this key code.
  if (event.isComposing || event.keyCode === 229) return;
  const handle = event.target === box ? inBox : event.target.matches("textarea[data-cell]") && inCell;
  if (handle && handle(event)) event.preventDefault();
});

// Android's keyboards report Enter only as a line break about to be typed.
editor.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  event.preventDefault();
  (event.target === box ? inBox : inCell)({ key: "Enter", target: event.target });
});

box.addEventListener("focus", () => (fresh = null));
