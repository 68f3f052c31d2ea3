// The row of tags above the sheet: filtering by one, keeping the counts true, and completing the tag being typed.

import * as outbox from "./outbox.js";
import { editor } from "./server.js";
import { show } from "./sheet.js";

const REFRESH_DELAY_MS = 800;
const completions = editor.appendChild(Object.assign(document.createElement("datalist"), { id: "tag-completions" }));

editor.addEventListener("click", async (event) => {
  const link = event.target.closest("#tags a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  await show(link.href);
  const current = editor.querySelector("#tags [aria-current]");
  current?.focus({ preventScroll: true });
  current?.scrollIntoView({ block: "nearest", inline: "nearest" });
});

async function refresh() {
  const row = document.getElementById("tags");
  const response = await fetch(editor.dataset.tags + location.search, { redirect: "manual" }).catch(() => null);
  if (row && response?.ok) row.innerHTML = await response.text();
}

let timer;
outbox.events.addEventListener("outcome", ({ detail }) => {
  if (!detail.created && !detail.sent.includes("tags") && !detail.sent.includes("adult")) return;
  clearTimeout(timer);
  timer = setTimeout(refresh, REFRESH_DELAY_MS);
});

// A browser completes a field's whole value, so each choice starts with the tags that are already typed.
function complete({ target: field }) {
  if (!field.matches("[data-cell=tags], [name=tags]")) return;
  const [typed] = field.value.match(/^.*[,，、] */) ?? [""];
  const present = typed.toLowerCase().split(/ *[,，、] */);
  const names = [...editor.querySelectorAll("#tag-names option")].map(({ value }) => value).filter((name) => !present.includes(name));
  completions.replaceChildren(...names.map((name) => new Option("", typed + name.replace(/[,，、\\]/g, "\\$&"))));
  field.setAttribute("list", completions.id);
}
editor.addEventListener("focusin", complete);
editor.addEventListener("input", complete);
