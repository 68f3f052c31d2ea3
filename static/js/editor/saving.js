// The save indicator, and saving before the page is left.

import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { editor, freshToken, showProblem } from "./server.js";

const state = document.getElementById("save-state");

outbox.events.addEventListener("change", () => {
  const problem = outbox.currentProblem();
  const name = problem ? "unsaved" : outbox.unsent() ? "saving" : "saved";
  state.dataset.state = name;
  state.textContent = state.dataset[name];
  showProblem(problem);
});

editor.querySelector("[data-find-stuck]").addEventListener("click", () => {
  editor.querySelector(".stuck :is([data-keep], [aria-invalid=true])")?.focus();
  editor.querySelector(".stuck")?.scrollIntoView({ block: "center" });
});

// Every link and form waits for unsent edits to be saved.
let leaving = false;
let beforeLeaving;
async function saveThenLeave(event, proceed) {
  if (event.defaultPrevented || leaving) return;
  beforeLeaving?.(event);
  if (!outbox.unsent()) return;
  event.preventDefault();
  await outbox.flush();
  leaving = !outbox.unsent() || confirm(editor.dataset.leave);
  if (leaving) proceed();
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([target], [href^='#'])");
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) saveThenLeave(event, () => link.click());
});
document.addEventListener("submit", (event) => {
  freshToken();
  // A form cannot be submitted again from within its own event.
  saveThenLeave(event, () => setTimeout(() => (event.submitter ? event.submitter.click() : event.target.submit())));
});
// eslint-disable-next-line no-restricted-syntax -- only a courtesy: the outbox keeps the text in storage, and sends it on pagehide
addEventListener("beforeunload", (event) => {
  if (outbox.unsent() && !leaving) event.preventDefault();
});
addEventListener("pageshow", () => (leaving = false));

// `prepare` is given the click or submit with which the page is about to be left, and may add to the outbox.
export function startSaving(prepare) {
  beforeLeaving = prepare;
  outbox.recover();
  rows.activate();
  outbox.flush();
}
