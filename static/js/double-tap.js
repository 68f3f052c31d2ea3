// Keeps the second tap of a double tap from pressing whatever has taken the first one's place.
//
// A transparent shield lies for a moment over the place of the control that was tapped. The first tap is never delayed,
// and the rest of the page and the keyboard stay live. This is a blocking script and not a module, because a page can
// be tapped before its modules have run.

{
  const AFTER_TAP = 500;
  // On a slow network the control goes late, when an impatient second tap may already be on its way.
  const AFTER_CHANGE = 300;
  const LONGEST_WAIT = 5000;
  const MARGIN = 4;

  const shield = Object.assign(document.createElement("div"), { id: "tap-shield" });
  let tap, control, lowering;

  // The place is kept relative to the screen, which iOS slides over the page as its keypad comes and goes.
  function position() {
    if (!tap) return;
    shield.style.left = `${tap.left + visualViewport.offsetLeft - MARGIN}px`;
    shield.style.top = `${tap.top + visualViewport.offsetTop - MARGIN}px`;
    shield.style.width = `${tap.width + 2 * MARGIN}px`;
    shield.style.height = `${tap.height + 2 * MARGIN}px`;
  }

  function raise() {
    clearTimeout(lowering);
    position();
    if (!shield.isConnected) document.documentElement.append(shield);
  }

  function lowerSoon() {
    const left = Math.min(AFTER_TAP, tap.time + AFTER_TAP - Date.now());
    lowering = setTimeout(() => shield.remove(), Math.max(left, AFTER_CHANGE));
  }

  const isRecent = () => tap && Date.now() - tap.time < LONGEST_WAIT;

  const removal = new MutationObserver(() => {
    if (control.isConnected && isRecent()) return;
    removal.disconnect();
    if (!isRecent()) return;
    raise();
    lowerSoon();
  });

  function onClick({ target, detail }) {
    const tapped = detail > 0 && target.closest("button, summary, a[href], input[type=submit]");
    if (!tapped) return;
    control = tapped;
    const { left, top, width, height } = control.getBoundingClientRect();
    tap = { left: left - visualViewport.offsetLeft, top: top - visualViewport.offsetTop, width, height, time: Date.now() };
    raise();
    lowerSoon();
    removal.observe(document.body, { childList: true, subtree: true });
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

  // The tap that led to this page.
  try {
    tap = JSON.parse(sessionStorage.getItem("tap"));
    sessionStorage.removeItem("tap");
  } catch {}
  if (isRecent()) {
    raise();
    document.addEventListener("DOMContentLoaded", lowerSoon);
  }
}
