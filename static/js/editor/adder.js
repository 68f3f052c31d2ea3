// The box for new cards. One question becomes a row at once; a list goes to the outbox, for the server to parse.

import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { editor } from "./server.js";
import { announce, showAll } from "./sheet.js";
import { store, stored } from "./storage.js";

export const box = document.getElementById("lines");
const problem = document.getElementById("add-problem");
const waiting = document.getElementById("waiting-lines");
const key = `${editor.dataset.storage}:box`;

function saveBox() {
  box.rows = Math.min(8, box.value.split("\n").length);
  store(key, box.value);
}

// Adds what is in the box. Returns the new row's first field, or nothing for a list or an empty box.
export function add() {
  const text = box.value.trim();
  if (!text) return null;
  const field = /[\n\t]/.test(text) ? outbox.writeList(text) : rows.add(text);
  box.value = problem.textContent = "";
  saveBox();
  return field;
}

outbox.events.addEventListener("listed", ({ detail }) => {
  problem.textContent = detail.problem;
  // Put rejected lines back in the box. The line break keeps the next question apart from them.
  if (detail.left) box.value = `${detail.left}\n${box.value}`;
  saveBox();
  showAll().then(() => detail.done && announce(detail.done));
});

outbox.events.addEventListener("change", () => {
  waiting.hidden = !(outbox.lastError && outbox.lists.length);
  if (!waiting.hidden) waiting.querySelector("pre").textContent = outbox.lists.map(({ lines }) => lines).join("\n");
});

box.addEventListener("input", saveBox);
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  add();
  box.focus();
});

box.value ||= new Map(stored(key)).get(key) ?? "";
saveBox();
