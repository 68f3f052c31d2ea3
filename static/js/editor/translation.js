// The page on which a deck is translated beside its original. It saves through the editor's outbox.

import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { startSaving } from "./saving.js";
import { editor } from "./server.js";

const progress = editor.querySelector("progress");

// Tells the server which wording of the original this page shows, which clears the card's mark.
function confirmRow(row) {
  const known = outbox.entries.get(row.dataset.uid)?.cells ?? {};
  outbox.write(row.dataset.uid, known, "original", row.dataset.original);
}

function focusAfter(element, step) {
  const fields = [...rows.body().querySelectorAll("textarea")];
  const next = fields[fields.indexOf(element) + step];
  next?.focus();
  next?.setSelectionRange(next.value.length, next.value.length);
}

editor.addEventListener("input", ({ target }) => target.dataset.cell && confirmRow(target.closest("tr")));

editor.addEventListener("click", (event) => {
  if (!event.target.matches("[name=confirm]")) return;
  event.preventDefault();
  const row = event.target.closest("tr");
  confirmRow(row);
  outbox.flush();
  const marked = [...editor.querySelectorAll("[data-state=changed]")];
  (marked[marked.indexOf(row) + 1] ?? row).querySelector("[name=confirm]").focus();
});

editor.addEventListener("keydown", (event) => {
  // Enter also confirms a word in a Japanese input method. Safari says so only by this key code.
  if (event.key !== "Enter" || !event.target.dataset.cell || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  focusAfter(event.target, event.shiftKey ? -1 : 1);
});

// Android's keyboards report Enter only as a line break about to be typed.
editor.addEventListener("beforeinput", (event) => {
  if (event.inputType !== "insertLineBreak") return;
  event.preventDefault();
  focusAfter(event.target, 1);
});

outbox.events.addEventListener("outcome", ({ detail: { uid, state } }) => {
  const row = rows.rowOf(uid);
  if (!row || !state) return;
  progress.value += (state === "current") - (row.dataset.state === "current");
  editor.querySelector("#done b").textContent = progress.value;
  row.dataset.state = state;
});

// A card that could not be saved may be on another page.
editor.querySelector("[data-find-stuck]").addEventListener("click", () => {
  const entry = [...outbox.entries.values()].find(outbox.stuck);
  if (entry && !editor.querySelector(".stuck")) location.assign(`${editor.dataset.edit}?card=${entry.uid}`);
});

startSaving();
