// Keys, a swipe and a voice for the card on the screen. The form works without any of them.

const form = document.querySelector("#draw");
const trouble = document.querySelector("#trouble");
const next = () => form.querySelector("#next")?.click();
const turner = () => form.querySelector(".turnable > input");

function speak() {
  const face = form.querySelector(turner()?.checked ? ".back" : ".front, .empty");
  document.querySelector("#spoken").textContent = face.innerText;
}

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.repeat || event.target.closest("details")) return;
  if (event.key === "ArrowRight") next();
  // Space on a control is that control's own.
  else if (event.key === " " && !event.target.closest("button, input")) turner()?.click();
  else return;
  event.preventDefault();
});

let start;
form.addEventListener("touchstart", ({ touches }) => (start = touches.length === 1 ? touches[0] : null), { passive: true });
form.addEventListener("touchend", ({ changedTouches: [end] }) => {
  if (start && start.clientX - end.clientX > 60 + Math.abs(start.clientY - end.clientY)) next();
});

form.addEventListener("change", speak);
form.addEventListener("htmx:afterSettle", speak);
form.addEventListener("htmx:afterRequest", ({ detail }) => (trouble.hidden = detail.successful));
