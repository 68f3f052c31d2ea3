// A file goes straight to its preview, whether it is chosen, pasted or dropped anywhere on the page.

const form = document.querySelector("#choose");
const { file, text } = form.elements;

function send() {
  if (!file.files.length) return;
  if (file.files[0].size > Number(form.dataset.largest)) {
    Object.assign(document.querySelector("#refusal"), { textContent: form.dataset.tooLarge, hidden: false });
    file.value = "";
  } else if (!text.value.trim()) {
    form.querySelector("[type=submit]").click();
  }
}

function useFirstFile(event, files) {
  event.preventDefault();
  const one = new DataTransfer();
  one.items.add(files[0]);
  file.files = one.files;
  send();
}

file.addEventListener("change", send);

document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  form.classList.add("dragging");
});

document.addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || form.classList.remove("dragging"));

document.addEventListener("drop", (event) => {
  form.classList.remove("dragging");
  if (event.dataTransfer.files.length) useFirstFile(event, event.dataTransfer.files);
});

// Cells copied from a spreadsheet come with a picture of themselves, so text takes priority.
document.addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  if (files.length && !types.includes("text/plain")) useFirstFile(event, files);
});
