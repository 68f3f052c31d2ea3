// Shows the settings of the game whose decks are ticked. A setting that the host has changed keeps its value.

const defaults = JSON.parse(document.getElementById("game-defaults").textContent);
const rules = document.querySelector("[data-current-game]");
const form = rules.closest("form");
const edited = new Set();
let shown = rules.dataset.currentGame;
for (const name of Object.keys(defaults[shown])) defaults[shown][name].value = form.elements[name].value;

function showSettings() {
  for (const group of rules.querySelectorAll("[data-game]")) {
    group.hidden = group.disabled = group.dataset.game !== shown;
  }
}

form.addEventListener("change", ({ target }) => {
  edited.add(target.name);
  const game = target.checked && target.closest("[data-exclusive]")?.dataset.exclusive;
  if (!game || game === shown) return;
  shown = game;
  for (const [name, { value, max }] of Object.entries(defaults[game])) {
    const field = form.elements[name];
    if (!edited.has(name)) field.value = value;
    if (max) field.max = max;
  }
  showSettings();
});
showSettings();
