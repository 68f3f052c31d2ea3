// Sets an element's text on a canvas, which has the browser's fonts but no line breaking.

const FAMILY = getComputedStyle(document.body).fontFamily;
const LEADING = 1.16;
const SHRINK = 0.9;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/u;
const LATIN = /((?:\p{Script=Latin}\p{Mark}*)+)/u;
const [OPENING, CLOSING] = { fr: ["«\u00a0", "\u00a0»"], ja: ["「", "」"] }[document.documentElement.lang] ?? ["“", "”"];

function textOf(element) {
  const text = element.textContent.replace(/[ \t\n]+/g, " ").trim();
  return element.querySelector("q") ? OPENING + text + CLOSING : text;
}

// A flag, an emoji or an accented letter may be several code points. Firefox has no Intl.Segmenter before 125.
const lettersOf = (word) => word.match(/\p{Regional_Indicator}{2}|.(?:\p{Mark}|\p{Emoji_Modifier}|\u200d.)*/gu) ?? [];

// Lines break at spaces. A word that is wider than a line, as Japanese is, breaks anywhere but in a Latin name that fits.
function breakLines(context, text, width) {
  const fits = (line) => context.measureText(line.trim()).width <= width;
  const partsOf = (word) => word.split(LATIN).flatMap((part) => (LATIN.test(part) && fits(part) ? [part] : lettersOf(part)));
  const pieces = text.split(" ").flatMap((word) => (fits(word) ? [`${word} `] : [...partsOf(word), " "]));
  const lines = [""];
  for (const piece of pieces) {
    if (fits(lines.at(-1) + piece)) lines[lines.length - 1] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trim()).filter(Boolean);
}

// Returns the text's height, and a function that draws it centred below a point.
// To keep to `maxLines` and keep its words whole, it is made smaller, down to about half its size. It is never cut.
export function textBlock(context, element, { width, size, weight = 700, colour, maxLines = 2 }) {
  const smallest = size * 0.55;
  const words = textOf(element).split(" ").filter((word) => !UNSPACED.test(word));
  let lines;
  for (; ; size *= SHRINK) {
    context.font = `${weight} ${size}px ${FAMILY}`;
    lines = breakLines(context, textOf(element), width);
    const isWhole = words.every((word) => context.measureText(word).width <= width);
    if ((isWhole && lines.length <= maxLines) || size * SHRINK < smallest) break;
  }
  const { font } = context;
  return {
    height: lines.length * size * LEADING,
    draw(x, y) {
      Object.assign(context, { font, fillStyle: colour, textAlign: "center", textBaseline: "middle", direction: getComputedStyle(element).direction });
      lines.forEach((line, index) => context.fillText(line, x, y + (index + 0.5) * size * LEADING));
    },
  };
}
