// The box for new cards. One question becomes a row at once; a list goes to the outbox, for the server to read.

import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { editor } from "./server.js";
import { announce, showAll } from "./sheet.js";
import { store, stored } from "./storage.js";

export const box = document.getElementById("lines");
const problem = document.getElementById("add-problem");
const waiting = document.getElementById("waiting-lines");
const key = `${editor.dataset.storage}:box`;

function keep() {
  box.rows = Math.min(8, box.value.split("\n").length);
  store(key, box.value);
}

// Gives the new row's first field, if there is one.
export function add() {
  const text = box.value.trim();
  if (!text) return null;
  const field = /[\n\t]/.test(text) ? outbox.writeList(text) : rows.add(text);
  box.value = problem.textContent = "";
  keep();
  return field;
}

outbox.events.addEventListener("listed", ({ detail }) => {
  problem.textContent = detail.problem;
  // The line break keeps the next question out of the last line that was handed back.
  if (detail.left) box.value = `${detail.left}\n${box.value}`;
  keep();
  showAll().then(() => detail.done && announce(detail.done));
});

outbox.events.addEventListener("change", () => {
  waiting.hidden = !(outbox.trouble && outbox.lists.length);
  if (!waiting.hidden) waiting.querySelector("pre").textContent = outbox.lists.map(({ lines }) => lines).join("\n");
});

box.addEventListener("input", keep);
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  add();
  box.focus();
});

box.value ||= new Map(stored(key)).get(key) ?? "";
keep();
