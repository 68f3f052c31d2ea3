// Shows the cover as it will look, while its author picks it and types the title.

const picker = document.querySelector("#cover-picker");
const preview = picker.querySelector(".cover");
const fields = picker.form.elements;

function show() {
  picker.className = `field colour-${fields.colour.value}`;
  preview.className = `cover pattern-${fields.pattern.value}`;
  preview.querySelector("img").src = picker.querySelector(":checked ~ img").src;
  preview.querySelector("b").textContent = fields.title.value;
}

picker.form.addEventListener("input", show);
show();
