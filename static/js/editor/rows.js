// The rows of the sheet: sends their edits to the outbox, and shows the result of each save.

import * as outbox from "./outbox.js";
import { editor } from "./server.js";

const VISIT_TIMEOUT_MS = 30_000;

export const body = () => document.getElementById("rows");
export const rowOf = (uid) => body().querySelector(`[data-uid="${uid}"]`);
export const fieldOf = (row, name) => row?.querySelector(`[data-cell="${name}"]`);
const fieldsOf = (row) => [...row.querySelectorAll("[data-cell]")];
const isCheckbox = (field) => field.type === "checkbox";

// A field's default is the text that its author last saw stored.
const storedIn = (field) => (isCheckbox(field) ? (field.defaultChecked ? "on" : "") : field.defaultValue);
const typedIn = (field) => (isCheckbox(field) ? (field.checked ? "on" : "") : field.value);

function show(field, text) {
  if (isCheckbox(field)) field.checked = Boolean(text);
  else if (field.value !== text) field.value = text;
  if (!isCheckbox(field)) field.parentElement.dataset.text = text;
}

function setStored(field, text) {
  const typed = typedIn(field);
  if (isCheckbox(field)) field.defaultChecked = Boolean(text);
  else if (field.defaultValue !== text) field.defaultValue = text;
  show(field, typed);
}

function unlock(within) {
  for (const field of within.querySelectorAll("[data-cell]")) field.readOnly = field.disabled = false;
}

function fill(row, cells) {
  for (const field of fieldsOf(row)) {
    setStored(field, cells[field.dataset.cell] ?? "");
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
  onEdit(field);
  return field;
}

// A visit to a cell ends when the caret moves to another field, or after a long pause.
let [visit, lastKey] = [0, 0];
editor.addEventListener("focusin", () => visit++);

function onEdit(field) {
  if (Date.now() - lastKey > VISIT_TIMEOUT_MS) visit++;
  lastKey = Date.now();
  const row = field.closest("tr");
  show(field, typedIn(field));
  const cells = Object.fromEntries(fieldsOf(row).map((each) => [each.dataset.cell, storedIn(each)]));
  outbox.write(row.dataset.uid, cells, field.dataset.cell, typedIn(field), visit);
  showSaveState(row);
}

function addRemark(row, name, className, text) {
  const line = Object.assign(document.createElement("p"), { className: `${className} remark`, textContent: text });
  (fieldOf(row, name)?.closest(".side, .labels") ?? row.querySelector(".side")).append(line);
  return line;
}

// Shows the state of a row's outbox entry: unsaved, refused, or in conflict.
function showSaveState(row) {
  const entry = outbox.entries.get(row.dataset.uid);
  row.classList.toggle("unsaved", Boolean(entry));
  row.classList.toggle("stuck", Boolean(entry && outbox.stuck(entry)));
  for (const remark of row.querySelectorAll(".remark")) remark.remove();
  for (const field of fieldsOf(row)) field.ariaInvalid = entry?.error?.cell === field.dataset.cell ? "true" : null;
  if (entry?.error) addRemark(row, entry.error.cell, "errorlist", entry.error.message).role = "alert";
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

// Makes a server-rendered sheet editable, and reapplies the edits that were saved since it was rendered or are still unsent.
export function activate(saves = []) {
  unlock(body());
  for (const { uid, cells } of saves.filter((outcome) => outcome.cells)) fill(rowOf(uid) ?? insert(uid, {}), cells);
  for (const entry of outbox.entries.values()) {
    // A translation's page has no blank row, and only sends the edits to cards that it does not show.
    const row = rowOf(entry.uid) ?? (document.getElementById("blank-row") && insert(entry.uid, entry.cells));
    if (!row) continue;
    for (const field of fieldsOf(row)) if (field.dataset.cell in entry.now) show(field, entry.now[field.dataset.cell]);
    showSaveState(row);
  }
}

outbox.events.addEventListener("outcome", ({ detail: outcome }) => {
  const row = rowOf(outcome.uid);
  if (!row) return;
  const entry = outbox.entries.get(outcome.uid);
  showSaveState(row);
  if (outcome.error || outcome.clashes.length) return;
  for (const field of fieldsOf(row)) {
    const name = field.dataset.cell;
    const busy = (field === document.activeElement && !isCheckbox(field)) || (entry && name in entry.now);
    // Never put somebody else's text in a field that is being edited. Saving that field then reports a conflict.
    if (busy && !outcome.sent.includes(name)) continue;
    setStored(field, outcome.cells?.[name] ?? typedIn(field));
    if (!busy) show(field, storedIn(field));
  }
  if (outcome.revived) addRemark(row, "standard", "soft", editor.dataset.revived);
  if (!outcome.cells) addRemark(row, "standard", "soft", editor.dataset.veiled);
});

// On a phone, a row's empty tags and source appear once it is edited. They then stay, so that no row moves under a tap.
editor.addEventListener("focusin", ({ target }) => target.matches("textarea[data-cell]") && target.closest("tr").classList.add("visited"));

editor.addEventListener("input", ({ target }) => target.dataset.cell && onEdit(target));

editor.addEventListener("focusout", ({ target }) => {
  if (!target.dataset.cell || !document.hasFocus()) return;
  if (outbox.entries.has(target.closest("tr").dataset.uid)) outbox.lastError || outbox.flush();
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
  setStored(field, outbox.entries.get(row.dataset.uid).theirs[name]);
  if (!mine) show(field, storedIn(field));
  outbox.resolveConflict(row.dataset.uid, name, mine);
  showSaveState(row);
  field.focus();
});
