// Keeps the second tap of a double tap from pressing whatever has taken the first one's place.
//
// A transparent element, the shield, briefly covers the spot that was tapped. The first tap is never delayed,
// and the rest of the page and the keyboard stay live. This is a blocking script and not a module, because a page can
// be tapped before its modules have run.

{
  const AFTER_TAP_MS = 500;
  // On a slow network the control is replaced late, just as an impatient second tap may be coming.
  const AFTER_CHANGE_MS = 300;
  const MAX_WAIT_MS = 5000;
  const MARGIN_PX = 4;

  const shield = Object.assign(document.createElement("div"), { id: "tap-shield" });
  let tap, control, hideTimer;

  // The position is relative to the visual viewport, which iOS moves as its keypad opens and closes.
  function position() {
    if (!tap) return;
    shield.style.left = `${tap.left + visualViewport.offsetLeft - MARGIN_PX}px`;
    shield.style.top = `${tap.top + visualViewport.offsetTop - MARGIN_PX}px`;
    shield.style.width = `${tap.width + 2 * MARGIN_PX}px`;
    shield.style.height = `${tap.height + 2 * MARGIN_PX}px`;
  }

  function showShield() {
    clearTimeout(hideTimer);
    position();
    if (!shield.isConnected) document.documentElement.append(shield);
  }

  function hideShieldSoon() {
    const left = Math.min(AFTER_TAP_MS, tap.time + AFTER_TAP_MS - Date.now());
    hideTimer = setTimeout(() => shield.remove(), Math.max(left, AFTER_CHANGE_MS));
  }

  const isRecent = () => tap && Date.now() - tap.time < MAX_WAIT_MS;

  const removalObserver = new MutationObserver(() => {
    if (control.isConnected && isRecent()) return;
    removalObserver.disconnect();
    if (!isRecent()) return;
    showShield();
    hideShieldSoon();
  });

  function onClick({ target, detail }) {
    const tapped = detail > 0 && target.closest("button, summary, a[href], input[type=submit]");
    if (!tapped) return;
    control = tapped;
    const { left, top, width, height } = control.getBoundingClientRect();
    tap = { left: left - visualViewport.offsetLeft, top: top - visualViewport.offsetTop, width, height, time: Date.now() };
    showShield();
    hideShieldSoon();
    removalObserver.observe(document.body, { childList: true, subtree: true });
    // Some browsers refuse storage altogether.
    try {
      sessionStorage.setItem("tap", JSON.stringify(tap));
    } catch {}
  }

  addEventListener("click", onClick, true);
  for (const type of ["scroll", "resize"]) visualViewport.addEventListener(type, position);

  // A tap on the shield neither moves the focus nor shuts a menu.
  for (const type of ["mousedown", "click"]) {
    shield.addEventListener(type, (event) => {
      event.preventDefault();
      event.stopPropagation();
    });
  }

  // Also cover the spot of the tap that led to this page.
  try {
    tap = JSON.parse(sessionStorage.getItem("tap"));
    sessionStorage.removeItem("tap");
  } catch {}
  if (isRecent()) {
    showShield();
    document.addEventListener("DOMContentLoaded", hideShieldSoon);
  }
}
