// What an author has typed and the server has not confirmed. It is kept in this browser, and sent until it arrives.
//
// An entry has `now`, the texts of the cells that were changed, and `was`, every text that the server may hold for each
// because of this author: the one they started from, and any sent without an answer. The server overwrites only those.

import { editor, post } from "./server.js";

const PAUSE = 500;
const LONGEST_PAUSE = 3_000;
const LONGEST_RETRY = 10_000;
const AT_ONCE = 100;

export const entries = new Map();
export const events = new EventTarget();
export let trouble = null;

const prefix = `${editor.dataset.storage}:cards:`;
const key = prefix + crypto.getRandomValues(new Uint32Array(2)).join("");
let timer, sending, due, failures = 0;

const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
export const stuck = (entry) => Boolean(entry.error || entry.clashes?.length);
const ready = () => [...entries.values()].filter((entry) => !stuck(entry));
export const concern = () => trouble ?? ([...entries.values()].some(stuck) ? { kind: "stuck" } : null);

export function store(name, text) {
  try {
    if (text) localStorage.setItem(name, text);
    else localStorage.removeItem(name);
  } catch {
    // With storage full or forbidden, the page still has the text, and warns before it is left.
  }
}

export function stored() {
  try {
    return Object.entries(localStorage);
  } catch {
    return [];
  }
}

function changed() {
  store(key, entries.size ? JSON.stringify([...entries.values()]) : "");
  tell("change");
}

function schedule(wait) {
  clearTimeout(timer);
  timer = setTimeout(flush, wait);
}

// `cells` is the whole card as its row began, so that the row can be drawn on a page that lacks it.
export function write(uid, cells, name, text) {
  const entry = entries.get(uid) ?? { uid, cells, now: {}, was: {} };
  entries.set(uid, entry);
  entry.was[name] ??= [cells[name] ?? ""];
  entry.now[name] = text;
  entry.error = null;
  changed();
  due ??= Date.now() + LONGEST_PAUSE;
  if (!trouble) schedule(Math.min(PAUSE, due - Date.now()));
}

export function choose(uid, name, mine) {
  const entry = entries.get(uid);
  entry.clashes = entry.clashes.filter((other) => other !== name);
  entry.was[name] = [entry.theirs[name]];
  entry.cells[name] = entry.theirs[name];
  if (!mine) forget(entry, name);
  changed();
  flush();
}

function forget(entry, name) {
  delete entry.now[name];
  delete entry.was[name];
  if (!Object.keys(entry.now).length) entries.delete(entry.uid);
}

export function discard(uids) {
  for (const uid of uids) entries.delete(uid);
  changed();
}

function expectOwnTexts(entry) {
  for (const [name, text] of Object.entries(entry.now)) {
    const [first, ...later] = new Set([...entry.was[name], text]);
    // The server holds the first or an early one if the line went dead, and a late one if only answers are lost.
    entry.was[name] = [first, ...(later.length > 40 ? [...later.slice(0, 20), ...later.slice(-20)] : later)];
  }
}

function settle(outcome, sent) {
  const entry = entries.get(outcome.uid);
  if (!entry) return;
  const typedSince = Object.keys(entry.now).filter((name) => entry.now[name] !== sent.now[name]);
  if (outcome.error || outcome.clashes.length) {
    Object.assign(entry, { error: typedSince.length ? null : outcome.error, clashes: outcome.clashes, theirs: outcome.cells });
  } else {
    for (const name of Object.keys(sent.now)) {
      entry.cells[name] = outcome.cells?.[name] ?? sent.now[name];
      if (typedSince.includes(name)) entry.was[name] = [entry.cells[name]];
      else forget(entry, name);
    }
  }
  tell("outcome", { ...outcome, sent: Object.keys(sent.now) });
}

async function sendAll() {
  try {
    while (ready().length) {
      const batch = ready().slice(0, AT_ONCE);
      const edits = structuredClone(batch.map(({ uid, now, was }) => ({ uid, now, was })));
      batch.forEach(expectOwnTexts);
      changed();
      const { cards } = await post(editor.dataset.save, JSON.stringify(edits));
      cards.forEach((outcome, at) => settle(outcome, edits[at]));
      tell("saved");
    }
    [trouble, failures] = [null, 0];
  } catch (error) {
    trouble = error;
    schedule(Math.min(1_000 * 2 ** failures++, LONGEST_RETRY));
  }
  changed();
}

// Resolves once all that can be saved is, or the attempt has failed.
export function flush() {
  clearTimeout(timer);
  due = undefined;
  return (sending ??= sendAll().finally(() => (sending = null)));
}

// Take over what an earlier page left unsent.
export function recover() {
  for (const [name, text] of stored().filter(([name]) => name.startsWith(prefix))) {
    const found = JSON.parse(text);
    // Two pages' edits to one card are not merged: the second waits for the next visit, and is then a conflict.
    const left = found.filter(({ uid }) => entries.has(uid));
    for (const entry of found) if (!entries.has(entry.uid)) entries.set(entry.uid, { ...entry, error: null, clashes: [] });
    changed();
    store(name, left.length ? JSON.stringify(left) : "");
  }
}

// A new tab cannot tell this one from a dead one, and sends its entries too.
addEventListener("storage", (event) => {
  if (event.key === key && entries.size) entries.forEach(expectOwnTexts);
});
addEventListener("online", flush);
addEventListener("focus", flush);
document.addEventListener("visibilitychange", flush);
