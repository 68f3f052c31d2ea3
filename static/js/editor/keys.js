// The editor's keyboard shortcuts.

import { add, box } from "./adder.js";
import { fieldOf, body, openExtra } from "./rows.js";
import { editor } from "./server.js";
import { nudge } from "./sheet.js";

// The row that was just added from the box. Enter in it returns to the box, for the next card.
let newRow;

function focusAtEnd(field) {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

function focusByModifier(field, { shiftKey, ctrlKey, metaKey }) {
  if (ctrlKey || metaKey) openExtra(field.closest(".side"));
  else if (shiftKey) focusAtEnd(fieldOf(field.closest("tr"), "extended"));
}

function onBoxKey(event) {
  if (event.key === "Enter") {
    const field = add();
    newRow = field?.closest("tr");
    if (field) focusByModifier(field, event);
  } else if (event.key === "ArrowDown" && !box.value) {
    newRow = null;
    focusAtEnd(fieldOf(body().firstElementChild, "standard"));
  } else return false;
  return true;
}

function onCellKey(event) {
  const { key, target: field } = event;
  const [row, side] = [field.closest("tr"), field.dataset.cell.replace("_extra", "")];
  const [above, below] = [fieldOf(row.previousElementSibling, side), fieldOf(row.nextElementSibling, side)];
  const oneLine = field.clientHeight < 2 * parseFloat(getComputedStyle(field).lineHeight);
  const modified = event.shiftKey || event.ctrlKey || event.metaKey;
  if (key === "Enter" && modified) focusByModifier(field, event);
  else if (key === "Enter") focusAtEnd(row === newRow ? box : (below ?? box));
  else if (key === "Escape") focusAtEnd(box);
  else if (modified) return false;
  else if (event.altKey && (key === "ArrowUp" || key === "ArrowDown")) nudge(row, key === "ArrowDown");
  else if (key === "ArrowUp" && (oneLine || field.selectionEnd === 0)) focusAtEnd(above ?? box);
  else if (key === "ArrowDown" && (oneLine || field.selectionStart === field.value.length)) focusAtEnd(below);
  else return false;
  return true;
}

// The arrow keys are left to the list of completions.
function onLabelKey({ key, target: field }) {
  if (key !== "Enter") return false;
  focusAtEnd(fieldOf(field.closest("tr").nextElementSibling, field.dataset.cell));
  return true;
}

function onMenuKey({ key, target: field }) {
  if (key === "Enter") field.closest(".ask").querySelector("button").click();
  return key === "Enter";
}

function handlerFor(field) {
  if (field === box) return onBoxKey;
  if (field.matches("textarea[data-cell]")) return onCellKey;
  if (field.matches(".labels input")) return onLabelKey;
  return field.matches(".ask input") ? onMenuKey : null;
}

editor.addEventListener("keydown", (event) => {
  // Enter also confirms a word in a Japanese input method. Safari says so only by this key code.
  if (event.isComposing || event.keyCode === 229) return;
  if (handlerFor(event.target)?.(event)) event.preventDefault();
});

// Android's keyboards report Enter only as a line break about to be typed.
editor.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  event.preventDefault();
  handlerFor(event.target)?.({ key: "Enter", target: event.target });
});

box.addEventListener("focus", () => (newRow = null));
