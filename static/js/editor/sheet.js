// The actions that reload the sheet from the server: searching, acting on ticked cards, and moving a card.

import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { editor, freshToken, showProblem } from "./server.js";

const sheet = document.getElementById("sheet");
const filter = document.getElementById("filter");
const form = () => document.getElementById("selected");
const checkboxes = () => [...sheet.querySelectorAll("[name=card]")];
const selectedUids = () => checkboxes().filter((checkbox) => checkbox.checked).map((checkbox) => checkbox.value);
let queue = Promise.resolve();

// Requests run one at a time, each after flushing the outbox, so that none renders older texts than those on the page.
function enqueue(work) {
  queue = queue.then(outbox.flush).then(work).catch(() => showProblem(outbox.lastError ?? { kind: "failed" }));
  return queue;
}

async function reload(address, body) {
  const saves = [];
  const listening = new AbortController();
  outbox.events.addEventListener("outcome", ({ detail }) => saves.push(detail), listening);
  try {
    const headers = { "HX-Request": "true", "X-CSRFToken": freshToken() };
    const response = await fetch(address, { method: body ? "POST" : "GET", body, headers });
    const shown = new URL(response.url);
    if (!response.ok || shown.pathname !== editor.dataset.edit) throw new Error(response.statusText);
    swap(await response.text(), saves);
    shown.searchParams.delete("undo");
    history.replaceState(null, "", shown);
    showProblem(outbox.currentProblem());
  } finally {
    listening.abort();
  }
}

function swap(html, saves) {
  const [field, kept] = [document.activeElement, new Set(selectedUids())];
  const [within, uid] = [sheet.contains(field), field.closest("tr")?.dataset.uid];
  const at = [...rows.body().children].indexOf(field.closest("tr"));
  const heights = new Map([...rows.body().children].map((row) => [row.dataset.uid, row.getBoundingClientRect().height]));
  sheet.innerHTML = html;
  rows.activate(saves);
  // Rows off the screen are not laid out, so without their old heights the page would jump.
  for (const row of rows.body().children) row.style.containIntrinsicHeight = `auto ${heights.get(row.dataset.uid) ?? 48}px`;
  for (const checkbox of checkboxes()) checkbox.checked = kept.has(checkbox.value);
  showSelectionCount();
  dismissSoon();
  if (!within) return;
  const same = uid && rows.fieldOf(rows.rowOf(uid), field.dataset.cell);
  const near = rows.body().children[at]?.querySelector("[name=delete]");
  (same || near || sheet.querySelector("[name=undo], [name=card]:checked"))?.focus({ preventScroll: true });
  if (!same || same.type === "checkbox") return;
  // Saving trims a text, and its author may be between two words.
  if (field.value.trim() === same.value) same.value = field.value;
  same.setSelectionRange(field.selectionStart, field.selectionEnd);
}

function dismissSoon() {
  const news = sheet.querySelector(".toast:not(:has([name=undo], .error))");
  setTimeout(() => news?.remove(), 6_000);
}

export function announce(text) {
  sheet.querySelector(".toast")?.remove();
  form().prepend(document.getElementById("toast").content.cloneNode(true));
  sheet.querySelector(".toast p").textContent = text;
  dismissSoon();
}

export function search() {
  const query = new URLSearchParams([...new FormData(filter)].filter(([, text]) => text));
  return enqueue(() => reload(`${editor.dataset.edit}?${query}`));
}

export const show = (address) => enqueue(() => reload(address));

export function showAll() {
  filter.elements.q.value = filter.elements.show.value = "";
  for (const field of sheet.querySelectorAll("[form=filter]")) field.remove();
  return search();
}

function act(fields, address = form().getAttribute("action")) {
  return enqueue(async () => {
    const gone = fields.get("action") === "delete" ? fields.getAll("card") : fields.getAll("delete");
    if (outbox.lastError && outbox.lastError.kind !== "refused") throw outbox.lastError;
    outbox.discard(gone);
    await reload(address, fields);
    outbox.events.dispatchEvent(new Event("acted"));
  });
}

let searchTimer;
filter.addEventListener("input", () => {
  clearTimeout(searchTimer);
  searchTimer = setTimeout(search, 250);
});
filter.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});

sheet.addEventListener("submit", (event) => {
  if (!event.target.matches("#selected, #whole-tag") || event.submitter.hasAttribute("formaction")) return;
  event.preventDefault();
  const fields = new URLSearchParams(new FormData(event.target));
  fields.append(event.submitter.name, event.submitter.value);
  act(fields, event.target.getAttribute("action"));
});

// Selecting cards

function showSelectionCount() {
  const [label, picked] = [document.getElementById("picked"), selectedUids().length];
  label.textContent = label.dataset.label.replace("{count}", form().elements.all?.checked ? label.dataset.total : picked);
  const all = sheet.querySelector("[data-pick-page]");
  all.checked = picked > 0 && picked === checkboxes().length;
  all.indeterminate = picked > 0 && !all.checked;
}

let lastClicked;
sheet.addEventListener("click", ({ target, shiftKey }) => {
  if (target.matches("[data-dismiss]")) target.closest(".toast").remove();
  if (!target.matches("[name=card], [name=all], [data-pick-page]")) return;
  const [from, to] = [checkboxes().indexOf(lastClicked), checkboxes().indexOf(target)];
  let run = checkboxes();
  if (to >= 0) run = shiftKey && from >= 0 ? run.slice(Math.min(from, to), Math.max(from, to) + 1) : [];
  for (const checkbox of run) checkbox.checked = target.checked;
  if (!target.checked && form().elements.all) form().elements.all.checked = false;
  lastClicked = target;
  showSelectionCount();
});

// A menu that asks for one text is ready for it as soon as it opens.
sheet.addEventListener("toggle", ({ target }) => target.open && target.querySelector(".ask [list]")?.focus(), true);

// Moving cards

function moveRow(row, where, anchor) {
  return act(new URLSearchParams({ action: where, card: row.dataset.uid, ...(anchor && { anchor: anchor.dataset.uid }) }));
}

export const nudge = (row, downward) => moveRow(row, downward ? "down" : "up");

sheet.addEventListener("pointerdown", (start) => {
  if (!start.target.matches(".grip")) return;
  start.preventDefault();
  const row = start.target.closest("tr");
  const [before, dragging] = [row.nextElementSibling, new AbortController()];
  const follow = ({ clientY }) => {
    const middle = (other) => other.getBoundingClientRect().top + other.offsetHeight / 2;
    // The neighbours move and the row stays in the document, or a touch would lose its hold on it.
    while (row.previousElementSibling && clientY < middle(row.previousElementSibling)) row.after(row.previousElementSibling);
    while (row.nextElementSibling && clientY > middle(row.nextElementSibling)) row.before(row.nextElementSibling);
    if (clientY < 60 || clientY > innerHeight - 60) scrollBy(0, clientY < 60 ? -20 : 20);
  };
  const drop = () => {
    dragging.abort();
    row.classList.remove("dragged");
    if (row.nextElementSibling === before) return;
    if (row.nextElementSibling) moveRow(row, "above", row.nextElementSibling);
    else moveRow(row, "below", row.previousElementSibling);
  };
  row.classList.add("dragged");
  addEventListener("pointermove", follow, dragging);
  addEventListener("pointerup", drop, dragging);
  addEventListener("pointercancel", drop, dragging);
});
