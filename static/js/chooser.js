// Keeps the deck chooser's ticks consistent, and has htmx refresh its themes and its count of cards.

const chooser = document.getElementById("chooser");
const form = chooser.closest("form");
const search = document.getElementById("deck-search");
// These change no count. A refresh on leaving one could replace a control just as it is being pressed.
const IGNORED = ["name", "q"];

function untick(boxes, except) {
  for (const box of boxes) if (box !== except) box.checked = false;
}

// The deck that was ticked for the host gives way to the first that they pick themselves.
function dropSuggestion(picked) {
  const { suggested } = form.elements;
  if (!suggested) return;
  untick(chooser.querySelectorAll("[name=deck]"), picked);
  suggested.remove();
}

// A room plays one game, so ticking a deck for one unticks those for the other.
function untickOtherGames(shelf) {
  for (const other of chooser.querySelectorAll("[data-exclusive]")) {
    if (other !== shelf) untick(other.querySelectorAll("input"));
  }
}

form.addEventListener("change", ({ target }) => {
  if (IGNORED.includes(target.name)) return;
  const shelf = target.closest("[data-exclusive]");
  const theme = target.closest(".theme");
  if (shelf || (target.name === "link" && target.value)) dropSuggestion(target);
  if (shelf && target.checked) untickOtherGames(shelf);
  if (theme) untick(theme.querySelectorAll("input"), target);
  chooser.dispatchEvent(new Event("choose"));
});

search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  chooser.dispatchEvent(new Event("choose"));
});
