// The buttons that tick all cards, or none, on the download page.

const form = document.getElementById("download");

form.addEventListener("click", ({ target }) => {
  if (!target.dataset.tick) return;
  for (const box of form.querySelectorAll("[name=card]")) box.checked = target.dataset.tick === "all";
  form.dispatchEvent(new Event("change"));
});
