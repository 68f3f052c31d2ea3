// The rows of the sheet: what is typed in them goes to the outbox, and what the server says comes back to them.

import * as outbox from "./outbox.js";
import { editor } from "./server.js";

const VISIT_ENDS = 30_000;

export const body = () => document.getElementById("rows");
export const rowOf = (uid) => body().querySelector(`[data-uid="${uid}"]`);
export const fieldOf = (row, name) => row?.querySelector(`[data-cell="${name}"]`);
const fieldsOf = (row) => [...row.querySelectorAll("[data-cell]")];
const isTick = (field) => field.type === "checkbox";

// A field's default is the text that its author last saw stored.
const storedIn = (field) => (isTick(field) ? (field.defaultChecked ? "on" : "") : field.defaultValue);
const typedIn = (field) => (isTick(field) ? (field.checked ? "on" : "") : field.value);

function show(field, text) {
  if (isTick(field)) field.checked = Boolean(text);
  else if (field.value !== text) field.value = text;
  if (!isTick(field)) field.parentElement.dataset.text = text;
}

function remember(field, text) {
  const typed = typedIn(field);
  if (isTick(field)) field.defaultChecked = Boolean(text);
  else if (field.defaultValue !== text) field.defaultValue = text;
  show(field, typed);
}

function unlock(within) {
  for (const field of within.querySelectorAll("[data-cell]")) field.readOnly = field.disabled = false;
}

function fill(row, cells) {
  for (const field of fieldsOf(row)) {
    remember(field, cells[field.dataset.cell] ?? "");
    show(field, storedIn(field));
  }
}

function insert(uid, cells) {
  const row = document.getElementById("blank-row").content.firstElementChild.cloneNode(true);
  row.dataset.uid = row.querySelector("[name=card]").value = row.querySelector("[name=delete]").value = uid;
  fill(row, cells);
  unlock(row);
  body().prepend(row);
  return row;
}

function newId() {
  const letters = "abcdefghjkmnpqrstuvwxyz23456789";
  return `k${[...crypto.getRandomValues(new Uint8Array(9))].map((byte) => letters[byte % letters.length]).join("")}`;
}

export function add(text) {
  const field = fieldOf(insert(newId(), {}), "standard");
  field.value = text;
  typed(field);
  return field;
}

// A visit to a cell ends when the caret moves to another field, or after a long pause.
let [visit, lastKey] = [0, 0];
editor.addEventListener("focusin", () => visit++);

function typed(field) {
  if (Date.now() - lastKey > VISIT_ENDS) visit++;
  lastKey = Date.now();
  const row = field.closest("tr");
  show(field, typedIn(field));
  const cells = Object.fromEntries(fieldsOf(row).map((each) => [each.dataset.cell, storedIn(each)]));
  outbox.write(row.dataset.uid, cells, field.dataset.cell, typedIn(field), visit);
  mark(row);
}

function note(row, name, className, text) {
  const line = Object.assign(document.createElement("p"), { className: `${className} remark`, textContent: text });
  (fieldOf(row, name)?.closest(".side") ?? row.querySelector(".side")).append(line);
  return line;
}

// Draws the state of a row's entry: on its way, refused, or in conflict.
function mark(row) {
  const entry = outbox.entries.get(row.dataset.uid);
  row.classList.toggle("unsaved", Boolean(entry));
  row.classList.toggle("stuck", Boolean(entry && outbox.stuck(entry)));
  for (const remark of row.querySelectorAll(".remark")) remark.remove();
  for (const field of fieldsOf(row)) field.ariaInvalid = entry?.error?.cell === field.dataset.cell ? "true" : null;
  if (entry?.error) note(row, entry.error.cell, "errorlist", entry.error.message).role = "alert";
  for (const box of row.querySelectorAll(".clash")) if (!entry?.clashes?.includes(box.dataset.name)) box.remove();
  for (const name of entry?.clashes ?? []) {
    let box = row.querySelector(`.clash[data-name="${name}"]`);
    if (!box) {
      box = document.getElementById("clash").content.firstElementChild.cloneNode(true);
      box.dataset.name = name;
      (fieldOf(row, name).closest(".cell") ?? row.querySelector(".cell")).after(box);
    }
    box.querySelector("[data-theirs]").textContent = entry.theirs[name];
  }
}

// After the server has drawn the sheet: make it editable, and put back what was saved meanwhile or is not yet.
export function adopt(saves = []) {
  unlock(body());
  for (const { uid, cells } of saves.filter((outcome) => outcome.cells)) fill(rowOf(uid) ?? insert(uid, {}), cells);
  for (const entry of outbox.entries.values()) {
    const row = rowOf(entry.uid) ?? insert(entry.uid, entry.cells);
    for (const field of fieldsOf(row)) if (field.dataset.cell in entry.now) show(field, entry.now[field.dataset.cell]);
    mark(row);
  }
}

outbox.events.addEventListener("outcome", ({ detail: outcome }) => {
  const row = rowOf(outcome.uid);
  if (!row) return;
  const entry = outbox.entries.get(outcome.uid);
  mark(row);
  if (outcome.error || outcome.clashes.length) return;
  for (const field of fieldsOf(row)) {
    const name = field.dataset.cell;
    const busy = (field === document.activeElement && !isTick(field)) || (entry && name in entry.now);
    // Somebody else's text never lands under the caret. Typing over it is then a conflict, as it should be.
    if (busy && !outcome.sent.includes(name)) continue;
    remember(field, outcome.cells?.[name] ?? typedIn(field));
    if (!busy) show(field, storedIn(field));
  }
  if (outcome.revived) note(row, "standard", "soft", editor.dataset.revived);
  if (!outcome.cells) note(row, "standard", "soft", editor.dataset.veiled);
});

editor.addEventListener("input", ({ target }) => target.dataset.cell && typed(target));

editor.addEventListener("focusout", ({ target }) => {
  if (!target.dataset.cell || !document.hasFocus()) return;
  if (outbox.entries.has(target.closest("tr").dataset.uid)) outbox.trouble || outbox.flush();
  else show(target, storedIn(target));
});

export function openExtra(side) {
  const extra = side.querySelector(".extra");
  extra.classList.add("open");
  extra.firstElementChild.focus();
}

// Safari gives a pressed button no focus, and the button would be hidden before its click.
editor.addEventListener("mousedown", (event) => event.target.matches(".opener") && event.preventDefault());

editor.addEventListener("click", ({ target }) => {
  if (target.matches(".opener")) openExtra(target.closest(".side"));
  if (!target.dataset.keep) return;
  const [row, { name }] = [target.closest("tr"), target.closest(".clash").dataset];
  const [field, mine] = [fieldOf(row, name), target.dataset.keep === "mine"];
  remember(field, outbox.entries.get(row.dataset.uid).theirs[name]);
  if (!mine) show(field, storedIn(field));
  outbox.choose(row.dataset.uid, name, mine);
  mark(row);
  field.focus();
});
