// Brings a missed reveal into view, ahead of the move below it. It never takes the focus from half-typed text.

function show(section) {
  if (!section || document.activeElement.value || document.activeElement.closest("#menu[open]")) return;
  section.focus({ preventScroll: true });
  scrollTo({ top: 0 });
}

show(document.querySelector("#missed > section"));
document.addEventListener("htmx:load", ({ target }) => target.matches("#missed > section") && show(target));
