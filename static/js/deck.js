// Turns every card on a deck's page at once.

const button = document.querySelector("[data-turn-all]");

button?.addEventListener("click", () => {
  const turned = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", turned);
  for (const card of document.querySelectorAll(".turnable > input")) card.checked = turned;
});
