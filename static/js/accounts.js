// Sign-up asks for the password once, so it offers to show what was typed.

for (const box of document.querySelectorAll("[data-show-password]")) {
  const field = box.form.querySelector("[type=password]");
  box.addEventListener("change", () => (field.type = box.checked ? "text" : "password"));
  // Otherwise the browser would save the password as a suggestion for text fields.
  box.form.addEventListener("submit", () => (field.type = "password"));
}
