// The editor's page: its parts, and the health panel.

import { add } from "./adder.js";
import "./figures.js";
import "./keys.js";
import * as outbox from "./outbox.js";
import { startSaving } from "./saving.js";
import { editor } from "./server.js";
import "./tags.js";

const health = document.getElementById("health");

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

// Publish and Play-test also add what is in the box.
startSaving((event) => event.target.closest("[data-uses-cards]") && add());
