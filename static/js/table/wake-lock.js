// Keeps the screen on during a game. Only HTTPS and localhost have a wake lock.

let held = false;

async function stayAwake() {
  if (held || document.hidden) return;
  held = true;
  try {
    const lock = await navigator.wakeLock?.request("screen");
    lock?.addEventListener("release", () => (held = false));
  } catch {
    held = false;
  }
}

// WebKit grants the lock only after a tap, and every browser takes it back when the page is hidden.
for (const type of ["click", "touchend", "keydown", "visibilitychange"]) document.addEventListener(type, stayAwake, true);
stayAwake();
