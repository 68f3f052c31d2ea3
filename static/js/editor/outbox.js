// The queue of edits that the server has not confirmed. It is kept in localStorage, and retried until it is saved.
//
// An entry has `now`, the texts of the cells that were changed, and `was`, every text that the server may hold for each
// because of this author: the one they started from, and any sent without an answer. The server overwrites only those.
// A list is pasted lines. Entries and lists are sent in the order of their `at`, so that cards keep the order typed.

import { editor, post } from "./server.js";
import { store, stored } from "./storage.js";

const DEBOUNCE_MS = 500;
const MAX_DEBOUNCE_MS = 3_000;
const MAX_RETRY_MS = 10_000;
const BATCH_SIZE = 100;

export const entries = new Map();
export const lists = [];
export const events = new EventTarget();
export let lastError = null;

const prefix = `${editor.dataset.storage}:cards:`;
const listsPrefix = `${editor.dataset.storage}:lists:`;
const pageId = crypto.getRandomValues(new Uint32Array(2)).join("");
const [key, listsKey] = [prefix + pageId, listsPrefix + pageId];
// By card and cell: the latest visit in which it was typed in, and the text that was last saved during that visit.
const visits = new Map();
let lastTimestamp = 0;
let timer, sending, due, failures = 0;

const emit = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
const nextTimestamp = () => (lastTimestamp = Math.max(lastTimestamp + 1, Date.now()));
export const unsent = () => entries.size + lists.length > 0;
export const stuck = (entry) => Boolean(entry.error || entry.clashes?.length);
const ready = () => [...entries.values()].filter((entry) => !stuck(entry) && !(entry.at > lists[0]?.at));
export const currentProblem = () => lastError ?? ([...entries.values()].some(stuck) ? { kind: "stuck" } : null);

function changed() {
  store(key, entries.size ? JSON.stringify([...entries.values()]) : "");
  emit("change");
}

function listsChanged() {
  store(listsKey, lists.length ? JSON.stringify(lists) : "");
  emit("change");
}

function schedule(wait) {
  clearTimeout(timer);
  timer = setTimeout(flush, wait);
}

// `cells` is the whole card as its row began, so that the row can be drawn on a page that lacks it.
// `visit` identifies one uninterrupted spell of typing in the cell.
export function write(uid, cells, name, text, visit) {
  const entry = entries.get(uid) ?? { uid, cells, now: {}, was: {}, at: nextTimestamp() };
  if (visits.get(`${uid} ${name}`)?.visit !== visit) visits.set(`${uid} ${name}`, { visit });
  entries.set(uid, entry);
  entry.was[name] ??= [cells[name] ?? ""];
  entry.now[name] = text;
  entry.error = null;
  changed();
  due ??= Date.now() + MAX_DEBOUNCE_MS;
  if (!lastError) schedule(Math.min(DEBOUNCE_MS, due - Date.now()));
}

export function writeList(lines) {
  lists.push({ lines, at: nextTimestamp() });
  listsChanged();
  if (!lastError) flush();
}

// Resolves a conflict in one cell, by keeping this author's text if `mine`, or else the server's.
export function resolveConflict(uid, name, mine) {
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

// Adds each text being sent to `was`, since the server may store it even if no answer arrives.
function expectOwnTexts(entry) {
  for (const [name, text] of Object.entries(entry.now)) {
    const [first, ...later] = new Set([...entry.was[name], text]);
    // Keep both ends: the server has an early text if the connection dropped, and a late one if only responses were lost.
    entry.was[name] = [first, ...(later.length > 40 ? [...later.slice(0, 20), ...later.slice(-20)] : later)];
  }
}

function applyOutcome(outcome, sent) {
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
  emit("outcome", { ...outcome, sent: Object.keys(sent.now), created: sent.was.standard?.[0] === "" });
}

const visitsOf = ({ uid, now }) => Object.keys(now).map((name) => [name, visits.get(`${uid} ${name}`) ?? {}]);

// The server keeps every unpublished text that is overwritten, except the half-typed ones named in `interim`.
async function sendEntries(batch) {
  const during = batch.map(visitsOf);
  const interim = (at) => Object.fromEntries(during[at].map(([name, visit]) => [name, visit.saved]));
  const edits = structuredClone(batch.map(({ uid, now, was }, at) => ({ uid, now, was, interim: interim(at) })));
  batch.forEach(expectOwnTexts);
  changed();
  const { cards } = await post(editor.dataset.save, JSON.stringify(edits));
  cards.forEach((outcome, at) => {
    if (!outcome.error && !outcome.clashes.length) for (const [name, visit] of during[at]) visit.saved = outcome.cells?.[name];
    applyOutcome(outcome, edits[at]);
  });
}

// The server skips lines that the deck already has, so a list whose response was lost can safely be sent again.
async function sendList({ lines }) {
  const form = new FormData();
  form.set("lines", lines);
  const answer = await post(editor.dataset.add, form).catch((error) => {
    if (error.status !== 400 && error.status !== 413) throw error;
    return { left: lines, problem: editor.dataset.tooLong };
  });
  emit("listed", answer);
  lists.shift();
  listsChanged();
}

async function sendAll() {
  try {
    while (ready().length || lists.length) {
      await (ready().length ? sendEntries(ready().slice(0, BATCH_SIZE)) : sendList(lists[0]));
      emit("saved");
    }
    [lastError, failures] = [null, 0];
  } catch (error) {
    lastError = error;
    schedule(Math.min(1_000 * 2 ** failures++, MAX_RETRY_MS));
  }
  changed();
}

// Sends now. Resolves once everything that can be saved has been, or the attempt has failed.
export function flush() {
  clearTimeout(timer);
  due = undefined;
  return (sending ??= sendAll().finally(() => (sending = null)));
}

// Take over what an earlier page left unsent.
export function recover() {
  for (const [name, text] of stored(prefix)) {
    const found = JSON.parse(text);
    // Two pages' edits to one card are not merged: the second waits for the next visit, and is then a conflict.
    const left = found.filter(({ uid }) => entries.has(uid));
    for (const entry of found) if (!entries.has(entry.uid)) entries.set(entry.uid, { ...entry, error: null, clashes: [] });
    changed();
    store(name, left.length ? JSON.stringify(left) : "");
  }
  for (const [name, text] of stored(listsPrefix)) {
    lists.push(...JSON.parse(text));
    listsChanged();
    store(name, "");
  }
}

// A new tab cannot tell this tab from a closed one, so it takes over and sends this tab's entries too.
addEventListener("storage", (event) => {
  if (event.key === key && entries.size) entries.forEach(expectOwnTexts);
});
addEventListener("online", flush);
addEventListener("focus", flush);
addEventListener("pagehide", flush);
document.addEventListener("visibilitychange", flush);
