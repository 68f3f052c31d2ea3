// Turns every card on a deck's page at once.

const button = document.querySelector("[data-turn-all]");

button?.addEventListener("click", () => {
  const turned = button.getAttribute("aria-pressed") !== "true";
  button.setAttribute("aria-pressed", turned);
  for (const card of document.querySelectorAll(".turnable > input")) card.checked = turned;
});

// A search brings in cards that are face up.
document.querySelector("#card-finder")?.addEventListener("htmx:afterRequest", () => button?.setAttribute("aria-pressed", false));
