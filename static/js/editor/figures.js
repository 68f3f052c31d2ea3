// Hides a side's statistics once its text is edited, and advice about a range once the range is. Applies a suggested range.

import { fieldOf } from "./rows.js";
import { editor } from "./server.js";

const normalize = (text) => text.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase().replaceAll("’", "'");
const originalTexts = new WeakMap();

function changed(field) {
  if (!originalTexts.has(field)) originalTexts.set(field, field.defaultValue);
  return normalize(field.value) !== normalize(originalTexts.get(field));
}

editor.addEventListener("input", ({ target }) => {
  const row = target.dataset.cell && target.closest("tr");
  for (const part of row ? row.querySelectorAll("[data-of]") : []) {
    const [text, range] = ["", "_extra"].map((cell) => changed(fieldOf(row, part.dataset.of + cell)));
    part.hidden = text || (range && "range" in part.dataset);
  }
});

editor.addEventListener("click", (event) => {
  const { of: side, range } = event.target.dataset;
  if (!range) return;
  event.preventDefault();
  const field = fieldOf(event.target.closest("tr"), `${side}_extra`);
  field.value = range;
  field.dispatchEvent(new Event("input", { bubbles: true }));
  field.focus();
});
