// Sign-up asks for the password once, so it offers to show what was typed.

for (const box of document.querySelectorAll("[data-show-password]")) {
  const field = box.form.querySelector("[type=password]");
  box.addEventListener("change", () => (field.type = box.checked ? "text" : "password"));
  // A browser keeps what was sent from a text field, and suggests it later.
  box.form.addEventListener("submit", () => (field.type = "password"));
}
