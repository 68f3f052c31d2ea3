// A room plays one game, so ticking a deck for one unticks those for the other.

document.addEventListener("change", ({ target }) => {
  const own = target.closest("[data-exclusive]");
  if (!own || !target.checked) return;
  for (const box of document.querySelectorAll("[data-exclusive] input")) {
    if (!own.contains(box)) box.checked = false;
  }
});
