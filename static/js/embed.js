// Draws the next card in place. Following the link would lose the focus, and add to the history of the page around the frame.

let waiting = false;

async function draw(address) {
  const response = await fetch(address, { credentials: "omit" });
  // A deck that has gone has a page too.
  if (!response.ok && response.status !== 404) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  document.body.className = page.body.className;
  if (!response.ok) document.querySelector("header").remove();
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.querySelector("#next")?.focus({ preventScroll: true });
  document.querySelector("#spoken").textContent = document.querySelector(".front, .empty").innerText;
  scrollTo(0, 0);
}

document.addEventListener("click", async (event) => {
  const link = event.target.closest("#next");
  if (!link) return;
  event.preventDefault();
  if (waiting) return;
  waiting = true;
  const drawn = await draw(link.href).then(() => true, () => false);
  document.querySelector("#trouble").hidden = drawn;
  waiting = false;
});
