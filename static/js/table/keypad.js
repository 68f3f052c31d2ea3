// Keeps notices, and the button of the field that is being typed in, above the keypad.
// iOS lays its keypad over the page and does not make the page shorter, so no media query knows that it is up.

const GAP = 8;
const visibleBottom = () => visualViewport.offsetTop + visualViewport.height;
const zoomed = () => visualViewport.scale > 1.01;

function measure() {
  const covered = zoomed() ? 0 : Math.max(0, document.documentElement.clientHeight - visibleBottom());
  document.documentElement.style.setProperty("--keypad", `${covered}px`);
}

function showButton() {
  const field = document.activeElement;
  if (zoomed() || !field.matches("#turn input")) return;
  const hidden = field.form.getBoundingClientRect().bottom - visibleBottom();
  if (hidden > 0) scrollBy(0, hidden + GAP);
}

visualViewport.addEventListener("scroll", measure);
visualViewport.addEventListener("resize", () => {
  measure();
  showButton();
});
