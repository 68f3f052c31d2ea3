// The box for new cards. One question becomes a row at once; a list is read by the server.

import * as outbox from "./outbox.js";
import * as rows from "./rows.js";
import { editor, post, showTrouble } from "./server.js";
import { showAll } from "./sheet.js";

const LONGEST_RETRY = 10_000;

export const box = document.getElementById("lines");
const problem = document.getElementById("add-problem");
const key = `${editor.dataset.storage}:box`;
const underway = new Set();
let retry;

const joined = (...texts) => texts.filter(Boolean).join("\n");

function keep() {
  box.rows = Math.min(8, box.value.split("\n").length);
  outbox.store(key, joined(...underway, box.value));
}

// The server passes over lines that the deck has, so a list whose answer was lost can be sent again.
async function addList(wait = 1_000) {
  const lines = box.value;
  let left = lines;
  underway.add(lines);
  box.value = "";
  keep();
  try {
    await outbox.flush();
    ({ left, problem: problem.textContent } = await post(box.form.action, new URLSearchParams({ lines })));
    showAll();
    outbox.events.dispatchEvent(new Event("acted"));
  } catch (trouble) {
    showTrouble(trouble);
    if (!box.value) retry = setTimeout(addList, wait, Math.min(2 * wait, LONGEST_RETRY));
  }
  underway.delete(lines);
  if (left) box.value = joined(left, box.value);
  keep();
}

// Gives the new row's first field, if there is one.
export function add() {
  const text = box.value.trim();
  if (!text) return null;
  clearTimeout(retry);
  if (/[\n\t]/.test(text)) return void addList();
  const field = rows.add(text);
  box.value = problem.textContent = "";
  keep();
  return field;
}

box.addEventListener("input", () => {
  clearTimeout(retry);
  keep();
});
box.form.addEventListener("submit", (event) => {
  event.preventDefault();
  add();
  box.focus();
});

box.value ||= new Map(outbox.stored()).get(key) ?? "";
keep();
