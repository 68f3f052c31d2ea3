// Puts the regions that the server sends into the page, without taking away focus or half-typed text.

const SETTLING = 600;

// What was typed in a field that has left the page, as the chat's does while a round is silent.
const drafts = new Map();
let underThumb = document.querySelector("#pawn > *") ? "pawn" : "extra";

function remember(region) {
  for (const input of region.querySelectorAll("input[id]")) {
    if (input.value) drafts.set(input.id, input.value);
    else drafts.delete(input.id);
  }
  return new Map(Array.from(region.querySelectorAll("details[id]"), (details) => [details.id, details.open]));
}

function restore(region, opened) {
  for (const input of region.querySelectorAll("input[id]")) input.value = drafts.get(input.id) ?? "";
  for (const details of region.querySelectorAll("details[id]")) details.open = opened.get(details.id) ?? details.open;
}

// The same control in a region that has been replaced: by its id, its move, or its place among its like.
function finder(element, region) {
  if (element.id) return () => document.getElementById(element.id);
  const move = element.form?.elements.move?.value;
  const controls = (within) => Array.from(within.querySelectorAll(element.tagName));
  const place = controls(region).indexOf(element);
  return (fresh) => {
    if (!move) return controls(fresh)[place];
    const kin = (value) => value?.replace(/:(on|off)$/, "") === move.replace(/:(on|off)$/, "");
    return controls(fresh).find((control) => kin(control.form?.elements.move?.value));
  };
}

// The pawn and the main button take turns under the thumb, and a tap meant for the one must not press the other.
function settle(changed) {
  const control = document.querySelector("#pawn > *") ?? document.querySelector("#extra > form");
  if (!control) return;
  const earlier = underThumb;
  underThumb = control.parentElement.id;
  if (earlier === underThumb || !changed.some(({ id }) => id === earlier)) return;
  control.classList.add("settling");
  setTimeout(() => control.classList.remove("settling"), SETTLING);
}

// Gives the regions that changed.
export function swap(fresh) {
  const changed = [];
  const focused = document.activeElement;
  for (const region of fresh) {
    const old = document.getElementById(region.id);
    if (!old || old.dataset.v === region.dataset.v) continue;
    const opened = remember(old);
    const find = old.contains(focused) && finder(focused, old);
    const selection = [focused.selectionStart, focused.selectionEnd];
    htmx.swap(old, region.outerHTML, { swapStyle: "outerHTML", swapDelay: 0, settleDelay: 0 });
    const placed = document.getElementById(region.id);
    restore(placed, opened);
    changed.push(placed);
    if (!find) continue;
    const heir = find(placed) ?? placed.closest("details")?.querySelector("summary") ?? document.getElementById("turn");
    heir.focus({ preventScroll: true });
    if (heir.id === focused.id && selection[0] !== null) heir.setSelectionRange?.(...selection);
  }
  settle(changed);
  const asking = changed.map((region) => region.querySelector("[data-focus]")).find(Boolean);
  if (asking && !document.activeElement.matches("input, #menu[open] *")) asking.focus({ preventScroll: true });
  return changed;
}
