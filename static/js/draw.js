// Keyboard shortcuts, swiping and screen-reader announcements for the drawn card. The form works without any of them.

const form = document.querySelector("#draw");
const errorNotice = document.querySelector("#trouble");
const next = () => form.querySelector("#next")?.click();
const flipToggle = () => form.querySelector(".turnable > input");

function announce() {
  const face = form.querySelector(flipToggle()?.checked ? ".back" : ".front, .empty");
  document.querySelector("#spoken").textContent = face.innerText;
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat || event.target.closest("details")) return;
  if (event.key === "ArrowRight") next();
  // Leave Space to a focused control.
  else if (event.key === " " && !event.target.closest("button, input")) flipToggle()?.click();
  else return;
  event.preventDefault();
});

let start;
form.addEventListener("touchstart", ({ touches }) => (start = touches.length === 1 ? touches[0] : null), { passive: true });
form.addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (start && start.clientX - end.clientX > 60 + Math.abs(start.clientY - end.clientY)) next();
});

form.addEventListener("change", announce);
form.addEventListener("htmx:afterSettle", announce);
form.addEventListener("htmx:afterRequest", ({ detail }) => (errorNotice.hidden = detail.successful));
