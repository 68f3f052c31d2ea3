// Lists this browser's unsaved edits on the publish page, since the published version will not include them.

import { stored } from "./storage.js";

const MAX_SHOWN = 5;

const notice = document.getElementById("left-out");
const texts = (kind) => stored(`${notice.dataset.storage}:${kind}`).map(([, text]) => text);
const items = (kind) => texts(kind).flatMap((text) => JSON.parse(text));

const lines = [...texts("box"), ...items("lists:").map((list) => list.lines)].flatMap((text) => text.split("\n"));
const cards = items("cards:").map(({ now, cells }) => now.standard || cells.standard || "");
const unsaved = [...lines, ...cards].filter((text) => text.trim());

for (const text of unsaved.length > MAX_SHOWN ? [...unsaved.slice(0, MAX_SHOWN), "…"] : unsaved) {
  document.getElementById("left-out-lines").append(Object.assign(document.createElement("li"), { textContent: text, dir: "auto" }));
}
notice.hidden = !unsaved.length;
