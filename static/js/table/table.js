// The table's entry point: sends moves and applies the server's updates.
// Without this script every form still posts, and the page refreshes itself.

import "../strike.js";
import { draw, setServerTime } from "./countdown.js";
import { signalChanges } from "./cues.js";
import { playEffects } from "./effects.js";
import "./keypad.js";
import { Link } from "./link.js";
import { playMoments } from "./moments.js";
import { fitNames } from "./names.js";
import { forgetDraft, swap } from "./regions.js";
import "./wake-lock.js";

const REFUSAL_SHOWN_MS = 6000;
const TARGET_SHOWN_MS = 5000;
const { socket, now, csrf } = document.getElementById("connection").dataset;
const offline = document.getElementById("offline");
const replies = document.getElementById("replies");
const pending = new Set();
let clearReplyTimer;

function onHtml(html, current, live) {
  const parsed = Object.assign(document.createElement("template"), { innerHTML: html }).content;
  const sent = Array.from(parsed.children);
  if (current) {
    const changed = swap(sent.filter((part) => part.id !== "reply"));
    changed.forEach(fitNames);
    signalChanges(changed);
    playMoments(changed, live);
    queueMicrotask(() => playEffects(live)); // once fit.js has put everything in its place
  }
  for (const node of parsed.childNodes) {
    if (node.nodeType === Node.COMMENT_NODE) setServerTime(Number(node.data));
  }
  draw();
  for (const reply of sent.filter((part) => part.id === "reply")) {
    replies.replaceChildren(reply);
    clearTimeout(clearReplyTimer);
    clearReplyTimer = setTimeout(() => replies.replaceChildren(), REFUSAL_SHOWN_MS);
    link.answered(reply.dataset.nonce, !reply.hasAttribute("data-refused"));
  }
}

function onOnline(online) {
  const text = online ? "" : offline.dataset.text;
  if (offline.textContent !== text) offline.textContent = text;
}

// On a slow phone the page may be seconds old by the time that this runs.
setServerTime(Number(now) + performance.now() - (performance.getEntriesByType("navigation")[0]?.responseStart ?? performance.now()));
document.querySelector("[data-focus]")?.focus({ preventScroll: true });
const link = new Link({ path: socket, csrf, onHtml, onOnline });

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.elements.move) {
    // A form that came over the socket has no CSRF token yet.
    const token = Object.assign(document.createElement("input"), { type: "hidden", name: "csrfmiddlewaretoken", value: csrf });
    return form.append(token);
  }
  event.preventDefault();
  const { csrfmiddlewaretoken, ...fields } = Object.fromEntries(new FormData(form));
  if (event.submitter?.name === "move") fields.move = event.submitter.value;
  const key = JSON.stringify(fields);
  if (pending.has(key)) return;
  if (event.submitter?.hasAttribute("data-shuts")) {
    document.getElementById("menu").open = false;
    document.getElementById("turn").focus({ preventScroll: true });
  }
  const input = form.querySelector("input[id]");
  const typed = input?.value;
  pending.add(key);
  form.setAttribute("aria-busy", "true");
  const accepted = await link.send(fields);
  pending.delete(key);
  form.removeAttribute("aria-busy");
  const field = input && document.getElementById(input.id);
  if (accepted && input && !field) forgetDraft(input.id);
  if (accepted && field?.value.startsWith(typed) && !field.defaultValue) field.value = field.value.slice(typed.length);
});

document.addEventListener(
  "toggle",
  ({ target }) => {
    if (!target.hasAttribute("data-closes")) return;
    clearTimeout(target.closing);
    if (target.open) target.closing = setTimeout(() => (target.open = false), TARGET_SHOWN_MS);
  },
  true,
);

// On the window, so that it runs after the site's own handler, which shuts any menu that was not clicked in.
addEventListener("click", ({ target }) => {
  const field = document.getElementById(target.dataset.leadsTo);
  if (!field) return;
  field.closest("details").open = true;
  field.focus();
});

// A page restored from the back-forward cache may hold somebody else's secret.
addEventListener("pagehide", () => document.getElementById("table").setAttribute("hidden", ""));
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
