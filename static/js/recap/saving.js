// Shows the recap's picture, and hands it to a phone's share sheet or saves it as a file.

import { drawPicture } from "./picture.js";

const panel = document.getElementById("picture");
const [canvas, button, problem] = ["canvas", "button", "[role=alert]"].map((selector) => panel.querySelector(selector));

function download(file) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download: file.name });
  link.click();
}

// The file is made beforehand, since Safari shares only in direct answer to a tap.
async function prepare() {
  await drawPicture(canvas);
  const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/png"));
  if (!blob) throw new Error("The canvas gave no picture.");
  const file = new File([blob], panel.dataset.file, { type: blob.type });
  const shares = matchMedia("(pointer: coarse)").matches && navigator.canShare?.({ files: [file] });
  if (shares) button.textContent = button.dataset.share;
  button.addEventListener("click", async () => {
    if (!shares) return download(file);
    // Closing the sheet, or a second tap while it is open, is no failure.
    await navigator.share({ files: [file] }).catch(({ name }) => ["AbortError", "InvalidStateError"].includes(name) || download(file));
  });
  button.disabled = false;
}

prepare().catch(() => (problem.textContent = problem.dataset.text));
