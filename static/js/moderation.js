// Moderators' shortcuts. `data-key` names the key that presses an element, and j and k move among `data-walk` elements.

const root = document.documentElement;
const form = document.querySelector("[data-decision]");
const reason = form?.elements.reason;
const missing = form?.querySelector("[data-reason-missing]");
const keysSwitch = document.querySelector("[data-keys-switch]");

// Single keys get in the way of speech input, so they can be turned off.
function showKeys() {
  const on = localStorage.getItem("moderation-keys") !== "off";
  root.classList.toggle("keyed", on);
  if (keysSwitch) keysSwitch.checked = on;
}
showKeys();
keysSwitch?.addEventListener("change", () => {
  localStorage.setItem("moderation-keys", keysSwitch.checked ? "on" : "off");
  showKeys();
});

function moveFocus(step) {
  const stops = [...document.querySelectorAll("[data-walk]")];
  const at = stops.indexOf(document.activeElement.closest("[data-walk]"));
  stops[at < 0 ? 0 : at + step]?.focus();
}

function press(key) {
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const row = document.activeElement.closest("[data-walk]");
  const element = row?.querySelector(selector) ?? document.querySelector(`${selector}:not([data-walk] *)`);
  if (!element) return false;
  if (element.matches("summary")) {
    element.parentElement.open = true;
    element.nextElementSibling.focus();
  } else {
    element.click();
    if (element.querySelector("[type=radio]")) reason.focus();
  }
  return true;
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing) return;
  const typing = target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (key === "Enter" && (event.ctrlKey || event.metaKey)) {
    (form?.querySelector("[data-pending]") ?? form?.querySelector("[data-default]"))?.click();
  } else if (typing) {
    const row = target.closest("[data-walk]");
    if (row && (key === "Escape" || key === "Enter")) row.focus();
    else if (key === "Escape") target.blur();
    else return;
  } else if (event.ctrlKey || event.metaKey || event.altKey || !root.classList.contains("keyed")) {
    return;
  } else if (key === "j" || key === "k") {
    moveFocus(key === "j" ? 1 : -1);
  } else if (event.repeat || !press(key)) {
    // A key that is held down must not go on to decide the next page.
    return;
  }
  event.preventDefault();
});

form?.addEventListener("click", (event) => {
  const stock = event.target.closest("[data-stock]");
  if (stock) {
    reason.value = `${reason.value} ${stock.textContent}`.trim();
    reason.dispatchEvent(new Event("input"));
    reason.focus();
  }
  // A button that needs a reason asks for one first, and is the one that Ctrl+Enter then presses.
  const button = event.target.closest("[data-reason-if]");
  if (button && !reason.value.trim() && form.querySelector(button.dataset.reasonIf)) {
    event.preventDefault();
    form.querySelector("[data-pending]")?.removeAttribute("data-pending");
    button.toggleAttribute("data-pending", true);
    missing.hidden = false;
    missing.textContent = button.dataset.reasonPrompt ?? missing.dataset.reasonMissing;
    reason.focus();
    missing.scrollIntoView({ block: "nearest" });
  }
});

reason?.addEventListener("input", () => {
  if (missing) missing.hidden = true;
});

let suggestedReason = "";
form?.addEventListener("change", ({ target }) => {
  if (target.name !== "action" || reason.value !== suggestedReason) return;
  reason.value = suggestedReason = target.closest("label").dataset.reason ?? "";
  reason.setSelectionRange(0, suggestedReason.length);
});
