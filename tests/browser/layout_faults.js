// Lists whatever on the shared screen scrolls, overlaps, is cut off or is too small to read.
() => {
  const SLACK = 2;
  const table = document.getElementById("table");
  const label = (part) => `${part.className || part.tagName} “${part.textContent.trim().slice(0, 20)}”`;
  const isForScreenReaders = (part) => part !== table && (getComputedStyle(part).clipPath === "inset(50%)" || isForScreenReaders(part.parentElement));
  // The chat shows only the start of its latest line.
  const isShown = (part) => part.checkVisibility() && !part.closest("#chat") && !isForScreenReaders(part);
  const leaves = (box, room) =>
    box.left < room.left - SLACK || box.right > room.right + SLACK || box.top < room.top - SLACK || box.bottom > room.bottom + SLACK;
  const meet = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;

  const texts = [];
  const walker = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode()); ) {
    if (!node.data.trim() || !isShown(node.parentElement)) continue;
    const range = new Range();
    range.selectNode(node);
    for (const { x, y, width, height } of range.getClientRects()) {
      // A line's box is taller than its letters.
      texts.push({ part: node.parentElement, box: new DOMRect(x, y + height * 0.2, width, height * 0.6), text: true });
    }
  }
  const pieces = Array.from(table.querySelectorAll(".card, .bubble, .said, .unmasked, .slate, .seat, .attempt, .stamp, img, #moment .face"))
    .filter(isShown)
    .map((part) => ({ part, box: part.getBoundingClientRect() }));

  const faults = [];
  const stage = document.querySelector(".middle").getBoundingClientRect();
  const all = [...texts, ...pieces];
  for (const [place, { part, box, text }] of all.entries()) {
    if (leaves(box, part.closest("#stage") ? stage : new DOMRect(0, 0, innerWidth, innerHeight))) faults.push(`${label(part)} is outside`);
    if (text) {
      for (let around = part; around !== table; around = around.parentElement) {
        const holds = getComputedStyle(around).overflowX !== "visible" || around.matches(".card, .bubble, .said, .slate, .unmasked");
        if (holds && !part.matches(".points") && leaves(box, around.getBoundingClientRect())) faults.push(`${label(part)} is cut`);
      }
      const size = parseFloat(getComputedStyle(part).fontSize) / innerHeight;
      if (size < 1 / 80 && !part.closest(".boxes")) faults.push(`${label(part)} is ${Math.round(size * 720)} px high at 720`);
    }
    for (const other of all.slice(place + 1)) {
      if (!meet(box, other.box) || part.contains(other.part) || other.part.contains(part)) continue;
      // The boxes of a tilted card's lines cross, though the lines do not. Labels and counts are pinned to a card's edge.
      const card = part.closest(".card, .unmasked, .slate, .real");
      if (card?.contains(other.part) || [part, other.part].some((one) => one.matches(".real h2, .points"))) continue;
      if (other.part.matches(".bubble") && !other.text && part.closest(".laughs")) continue;
      faults.push(`${label(part)} overlaps ${label(other.part)}`);
    }
  }
  const page = document.documentElement;
  if (page.scrollHeight > innerHeight || page.scrollWidth > innerWidth) faults.push("it scrolls");
  return Array.from(new Set(faults)).slice(0, 4);
}
