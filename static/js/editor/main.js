// The editor's page: the save indicator, the health panel, and saving before the page is left.

import { add } from "./adder.js";
import "./figures.js";
import "./keys.js";
import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { editor, freshToken, showProblem } from "./server.js";

const state = document.getElementById("save-state");
const health = document.getElementById("health");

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

async function refreshHealth() {
  const response = await fetch(editor.dataset.health, { headers: { "HX-Request": "true" }, redirect: "manual" }).catch(() => null);
  if (response?.ok) htmx.swap(health, await response.text(), { swapStyle: "innerHTML" });
}

// The health check reads every card, so a larger deck waits for a longer pause in the typing.
let healthTimer;
function refreshHealthSoon() {
  clearTimeout(healthTimer);
  healthTimer = setTimeout(refreshHealth, 400 + Number(health.querySelector("[data-cards]")?.dataset.cards ?? 0));
}
outbox.events.addEventListener("saved", refreshHealthSoon);
outbox.events.addEventListener("acted", refreshHealthSoon);
if (!health.querySelector("[data-cards]")) refreshHealth();

// Publish, Play-test and every other link or form wait for unsent edits to be saved. The first two also add what is in the box.
let leaving = false;
async function saveThenLeave(event, proceed) {
  if (event.defaultPrevented || leaving) return;
  if (event.target.closest("[data-uses-cards]")) add();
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

outbox.recover();
rows.activate();
outbox.flush();
