// Puts the regions that the server sends into the page, without taking away focus or half-typed text.

const SETTLING_MS = 600;

// Typed text by field id. It outlasts a field that leaves the page, as the chat box does while a round is silent.
const drafts = new Map();
let dockedRegion = document.querySelector("#pawn > *") ? "pawn" : "extra";

export const forgetDraft = (id) => drafts.delete(id);

function remember(region) {
  for (const input of region.querySelectorAll("input[id]")) {
    if (input.value) drafts.set(input.id, input.value);
    else drafts.delete(input.id);
  }
  return new Map(Array.from(region.querySelectorAll("details[id]"), (details) => [details.id, details.open]));
}

function restore(region, opened) {
  for (const input of region.querySelectorAll("input[id]")) input.value = drafts.get(input.id) ?? input.defaultValue;
  for (const details of region.querySelectorAll("details[id]")) details.open = opened.get(details.id) ?? details.open;
}

// Returns a function that finds the same control in the replaced region: by its id, its move, or its index.
function controlFinder(element, region) {
  if (element.id) return () => document.getElementById(element.id);
  const moveOf = (control) => (control.name === "move" ? control : control.form?.elements.move)?.value;
  const move = moveOf(element);
  const controls = (within) => Array.from(within.querySelectorAll(element.tagName));
  const index = controls(region).indexOf(element);
  return (fresh) => {
    if (!move) return controls(fresh)[index];
    const isSameMove = (value) => value?.replace(/:(on|off)\b/, "") === move.replace(/:(on|off)\b/, "");
    return controls(fresh).find((control) => isSameMove(moveOf(control)));
  };
}

function settle(control) {
  control.classList.add("settling");
  setTimeout(() => control.classList.remove("settling"), SETTLING_MS);
}

// The pawn and the main button share one docked spot. When one replaces the other, it briefly ignores taps.
function guardDockedControl(changed) {
  const control = document.querySelector("#pawn > *") ?? document.querySelector("#extra > form");
  if (!control) return;
  const earlier = dockedRegion;
  dockedRegion = control.parentElement.id;
  if (earlier === dockedRegion || !changed.some(({ id }) => id === earlier)) return;
  settle(control);
}

// Each of the host's forms for approving a text, by its move, with how far down the screen it is.
function approvalForms() {
  const forms = document.querySelectorAll(".review form, .held form");
  return new Map(Array.from(forms, (form) => [form.elements.move.value, { form, top: form.getBoundingClientRect().top }]));
}

// A text that slides under the host's finger must not be approved unread.
function guardApprovals(before) {
  for (const [move, { form, top }] of approvalForms()) {
    if (before.get(move)?.top !== top) settle(form);
  }
}

// Replaces each region whose version has changed, and returns the new elements.
export function swap(fresh) {
  const changed = [];
  const focused = document.activeElement;
  const approvals = approvalForms();
  for (const region of fresh) {
    const old = document.getElementById(region.id);
    if (!old || old.dataset.v === region.dataset.v) continue;
    const opened = remember(old);
    const find = old.contains(focused) && controlFinder(focused, old);
    const selection = [focused.selectionStart, focused.selectionEnd];
    htmx.swap(old, region.outerHTML, { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
    const placed = document.getElementById(region.id);
    restore(placed, opened);
    changed.push(placed);
    if (!find) continue;
    const nextFocus = find(placed) ?? placed.closest("details")?.querySelector("summary") ?? document.getElementById("turn");
    nextFocus.focus({ preventScroll: true });
    if (nextFocus.id === focused.id && selection[0] !== null) nextFocus.setSelectionRange?.(...selection);
  }
  guardDockedControl(changed);
  guardApprovals(approvals);
  const wantsFocus = changed.map((region) => region.querySelector("[data-focus]")).find(Boolean);
  if (wantsFocus && !document.activeElement.matches("input, #menu[open] *")) wantsFocus.focus({ preventScroll: true });
  return changed;
}
