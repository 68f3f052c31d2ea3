// Draws the time that is left. It goes by the server's clock, so the phone's may be as wrong as it likes.

let serverAhead = 0;

export function setServerTime(millis) {
  serverAhead = millis - Date.now();
  draw();
}

export function draw() {
  const timer = document.querySelector(".timer");
  if (!timer) return;
  const left = Math.max(0, timer.dataset.due - Date.now() - serverAhead);
  timer.style.setProperty("--left", Math.min(1, left / timer.dataset.total));
  timer.dataset.seconds = Math.ceil(left / 1000);
  timer.classList.toggle("short", left < Math.min(10_000, timer.dataset.total / 3));
}

setInterval(draw, 200);
