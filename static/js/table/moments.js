// Finds the moments that are new to this page, marks them for the stylesheet to animate, and announces each as an event.

const keyOf = ({ dataset }) => `${dataset.moment} ${dataset.momentId}`;
const shown = () => Array.from(document.querySelectorAll("[data-moment]"));
let seen = new Set(shown().map(keyOf));

// A phone's own bars take the game's colour.
function tintBrowser() {
  document.querySelector("meta[name=theme-color]").content = getComputedStyle(document.body).getPropertyValue("--felt");
}

// A page that is catching up, and so is not `live`, only takes note of what it shows.
export function playMoments(changed, live) {
  const moments = shown().filter((element) => !seen.has(keyOf(element)));
  // The bar changes with the round, and a laugh or a stamp has an id that holds only within its round.
  if (changed.some(({ id }) => id === "bar")) {
    seen = new Set();
    tintBrowser();
  }
  for (const element of shown()) seen.add(keyOf(element));
  if (!live) return;
  for (const element of moments) {
    element.toggleAttribute("data-new", true);
    document.dispatchEvent(new CustomEvent("moment", { detail: { name: element.dataset.moment, element } }));
  }
}

tintBrowser();
