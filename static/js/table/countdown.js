// Draws the time that is left. It uses the server's clock, so the phone's own may be wrong.

let serverAhead = 0;

export function setServerTime(millis) {
  serverAhead = millis - Date.now();
  draw();
}

export function draw() {
  const timer = document.querySelector(".timer");
  if (!timer) return;
  const left = Math.min(timer.dataset.total, Math.max(0, timer.dataset.due - Date.now() - serverAhead));
  const seconds = Math.ceil(left / 1000);
  document.querySelector(".seconds")?.setAttribute("data-seconds", seconds);
  if (timer.dataset.seconds === String(seconds)) return;
  timer.dataset.seconds = seconds;
  // The bar's transition takes a second, so aim one second ahead.
  timer.style.setProperty("--left", (Math.max(0, seconds - 1) * 1000) / timer.dataset.total);
  timer.classList.toggle("short", left < Math.min(10_000, timer.dataset.total / 3));
}

setInterval(draw, 200);
