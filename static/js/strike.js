// Lets a host strike a text by tapping it, and then the button that appears. Only a host's page has the form.

const TEXTS = "q, bdi, .bubble, .card > span, [data-name]";
const NAMES = "[data-name], [data-name] *, b > bdi, #status *, #news *, #awaited *, .caption *, .soft > bdi, .soft span > bdi";
const CONTROLS = "a, button, summary, label, input, #menu, #turn, #secret, #plan, #connection, .own-cards";
const GAP = 8;
let offered;

function withdrawOffer() {
  offered?.button.remove();
  offered?.element.classList.remove("to-strike");
  offered = undefined;
}

function send(kind, text) {
  const form = document.getElementById("strike");
  if (!form) return;
  const fields = form.hasAttribute("action") ? { kind, text } : { move: `strike::${kind}`, text };
  for (const [name, value] of Object.entries(fields)) {
    const input = form.elements[name] ?? form.appendChild(Object.assign(document.createElement("input"), { type: "hidden", name }));
    input.value = value;
  }
  form.querySelector("button").click();
}

function offer(element, form) {
  const kind = element.matches(NAMES) ? "name" : "text";
  // Read now, so that the button strikes what was tapped even if the page has moved on.
  const text = element.dataset.name ?? element.textContent;
  if (!text.trim() || text === "[…]") return;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "button small strike-offer", textContent: form.dataset[kind] });
  button.addEventListener("click", () => send(kind, text));
  element.classList.add("to-strike");
  document.querySelector("main").append(button);
  const [box, origin] = [element, button.offsetParent].map((it) => it.getBoundingClientRect());
  const left = Math.max(GAP, Math.min(box.left, document.documentElement.clientWidth - button.offsetWidth - GAP));
  // Below the text and clear of the finger, so that a double tap strikes nothing.
  Object.assign(button.style, { left: `${left - origin.left}px`, top: `${box.bottom + GAP - origin.top}px` });
  offered = { button, element };
}

document.addEventListener("click", ({ target }) => {
  const earlier = offered?.element;
  withdrawOffer();
  const form = document.getElementById("strike");
  const element = form && target.closest("main") && !target.closest(CONTROLS) && target.closest(TEXTS);
  if (element && element !== earlier) offer(element, form);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && withdrawOffer());
