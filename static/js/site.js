// Behaviour that any page may ask for with an attribute.

document.documentElement.classList.add("js");

// The clipboard API is missing over plain HTTP, which is how the site is served on a home network.
async function copy(text) {
  if (navigator.clipboard) return navigator.clipboard.writeText(text);
  const field = Object.assign(document.createElement("textarea"), { value: text, className: "unseen", readOnly: true });
  document.body.append(field);
  field.select();
  document.execCommand("copy");
  field.remove();
}

document.addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
  const button = target.closest("[data-copy]");
  if (!button) return;
  await copy(button.dataset.copy);
  button.focus();
  button.dataset.label ??= button.textContent;
  button.textContent = button.dataset.copied;
  setTimeout(() => (button.textContent = button.dataset.label), 2000);
});

document.addEventListener("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest("details.menu[open]");
  if (!menu) return;
  menu.open = false;
  menu.querySelector("summary").focus();
});

document.addEventListener(
  "submit",
  (event) => {
    const question = event.submitter?.dataset.confirm;
    if (question && !confirm(question)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  true,
);

// A double click must not make two decks. The block expires, since a download leaves the page in place.
const RESUBMIT_BLOCK_MS = 10_000;
let sent = null;
for (const type of ["input", "pageshow"]) addEventListener(type, () => (sent = null), true);

addEventListener("submit", (event) => {
  const { target: form, submitter, timeStamp } = event;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (sent?.form === form && sent.submitter === submitter && timeStamp - sent.timeStamp < RESUBMIT_BLOCK_MS) event.preventDefault();
  else sent = { form, submitter, timeStamp };
});

// A secret that is shown once is the response to a POST. Reloading must not repeat the POST and create another.
if (document.querySelector("[data-shown-once]")) history.replaceState(null, "", location.href);
