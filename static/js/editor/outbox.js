// What an author has typed and the server has not confirmed. It is kept in this browser, and sent until it arrives.
//
// An entry has `now`, the texts of the cells that were changed, and `was`, every text that the server may hold for each
// because of this author: the one they started from, and any sent without an answer. The server overwrites only those.
// A list is pasted lines. Entries and lists are sent in the order of their `at`, so that cards keep the order typed.

import { editor, post } from "./server.js";
import { store, stored } from "./storage.js";

const PAUSE = 500;
const LONGEST_PAUSE = 3_000;
const LONGEST_RETRY = 10_000;
const AT_ONCE = 100;

export const entries = new Map();
export const lists = [];
export const events = new EventTarget();
export let trouble = null;

const prefix = `${editor.dataset.storage}:cards:`;
const listsPrefix = `${editor.dataset.storage}:lists:`;
const page = crypto.getRandomValues(new Uint32Array(2)).join("");
const [key, listsKey] = [prefix + page, listsPrefix + page];
// By card and cell: the latest visit in which it was typed in, and the text that was last saved during that visit.
const visits = new Map();
let clock = 0;
let timer, sending, due, failures = 0;

const tell = (name, detail) => events.dispatchEvent(new CustomEvent(name, { detail }));
const tick = () => (clock = Math.max(clock + 1, Date.now()));
export const unsent = () => entries.size + lists.length > 0;
export const stuck = (entry) => Boolean(entry.error || entry.clashes?.length);
const ready = () => [...entries.values()].filter((entry) => !stuck(entry) && !(entry.at > lists[0]?.at));
export const concern = () => trouble ?? ([...entries.values()].some(stuck) ? { kind: "stuck" } : null);

function changed() {
  store(key, entries.size ? JSON.stringify([...entries.values()]) : "");
  tell("change");
}

function listsChanged() {
  store(listsKey, lists.length ? JSON.stringify(lists) : "");
  tell("change");
}

function schedule(wait) {
  clearTimeout(timer);
  timer = setTimeout(flush, wait);
}

// `cells` is the whole card as its row began, so that the row can be drawn on a page that lacks it.
// `visit` numbers the stretch of typing in one cell that the text belongs to.
export function write(uid, cells, name, text, visit) {
  const entry = entries.get(uid) ?? { uid, cells, now: {}, was: {}, at: tick() };
  if (visits.get(`${uid} ${name}`)?.visit !== visit) visits.set(`${uid} ${name}`, { visit });
  entries.set(uid, entry);
  entry.was[name] ??= [cells[name] ?? ""];
  entry.now[name] = text;
  entry.error = null;
  changed();
  due ??= Date.now() + LONGEST_PAUSE;
  if (!trouble) schedule(Math.min(PAUSE, due - Date.now()));
}

export function writeList(lines) {
  lists.push({ lines, at: tick() });
  listsChanged();
  if (!trouble) flush();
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

const visitsOf = ({ uid, now }) => Object.keys(now).map((name) => [name, visits.get(`${uid} ${name}`) ?? {}]);

// The server keeps every unpublished text that is typed over, but for the half-typed ones named in `interim`.
async function sendEntries(batch) {
  const during = batch.map(visitsOf);
  const interim = (at) => Object.fromEntries(during[at].map(([name, visit]) => [name, visit.saved]));
  const edits = structuredClone(batch.map(({ uid, now, was }, at) => ({ uid, now, was, interim: interim(at) })));
  batch.forEach(expectOwnTexts);
  changed();
  const { cards } = await post(editor.dataset.save, JSON.stringify(edits));
  cards.forEach((outcome, at) => {
    if (!outcome.error && !outcome.clashes.length) for (const [name, visit] of during[at]) visit.saved = outcome.cells?.[name];
    settle(outcome, edits[at]);
  });
}

// The server passes over lines that the deck has, so a list whose answer was lost can be sent again.
async function sendList({ lines }) {
  const answer = await post(editor.dataset.add, new URLSearchParams({ lines })).catch((error) => {
    if (error.status !== 400 && error.status !== 413) throw error;
    return { left: lines, problem: editor.dataset.tooLong };
  });
  tell("listed", answer);
  lists.shift();
  listsChanged();
}

async function sendAll() {
  try {
    while (ready().length || lists.length) {
      await (ready().length ? sendEntries(ready().slice(0, AT_ONCE)) : sendList(lists[0]));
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

// A new tab cannot tell this one from a dead one, and sends its entries too.
addEventListener("storage", (event) => {
  if (event.key === key && entries.size) entries.forEach(expectOwnTexts);
});
addEventListener("online", flush);
addEventListener("focus", flush);
addEventListener("pagehide", flush);
document.addEventListener("visibilitychange", flush);
