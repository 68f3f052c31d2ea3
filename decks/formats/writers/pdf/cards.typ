// The faces of cards, and the sheets that they are cut from.
#import "job.typ": *

#let width = job.width * 1mm
#let height = job.height * 1mm
// Faces are designed for a poker card, and scaled by this.
#let unit = calc.min(job.width / 63, job.height / 88 * 1.25)
// Colour stops this far short of the cut, so that a printer's drift leaves no stripe on the next card.
#let rim = 2.5mm
#let padding = 3.6mm * unit
#let inner = width - 2 * (rim + padding)
#let band = 6.5mm * unit
#let room = height - 2 * (rim + padding + band)

// A run of letters too long for any line may break anywhere. Scripts without spaces have their own rules for breaking.
#let unspaced = "\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u{3000}-\u{30ff}\u{ff00}-\u{ffef}"
#let word = regex("[^\s\u{200b}" + unspaced + "]+")
#let breakable(string) = string.replace(word, found => {
  let letters = found.text.clusters()
  if letters.len() > 28 { letters.join("\u{200b}") } else { found.text }
})

// The largest size, from `size` down, at which `body` fits its room and none of `strings` has a word cut off.
#let fitted(body, strings, size, room, rtl: false, indent: 0) = {
  set text(lang: job.cards_language, dir: if rtl { std.rtl } else { ltr })
  set par(leading: 0.5em, spacing: 0.8em)
  context {
    let longest = strings.map(string => string.matches(word).map(found => found.text)).flatten().sorted(key: str.len)
    let sample = longest.slice(-calc.min(4, longest.len())).join(linebreak())
    let widest = measure(text(size: 10pt, sample)).width / 10pt + indent
    // Measuring is what takes the time and the memory, so long texts start from an estimate. A byte is about half an em.
    let bytes = calc.max(1, strings.sum(default: "").len())
    let size = calc.min(size, inner / calc.max(widest, 1), calc.sqrt(inner.pt() * room.pt() / bytes / 0.72) * 1pt)
    while size > 1pt and measure(text(size: size, body), width: inner).height > room { size *= 0.9 }
    block(width: inner, align(start, text(size: size, body)))
  }
}

#let frame(body, top-left: none, top-right: none, foot: none, fill: none, stroke: none, colour: ink) = {
  set text(fill: colour)
  block(width: width - 2 * rim, height: height - 2 * rim, radius: 3mm * unit, fill: fill, stroke: stroke, inset: padding, {
    place(top + left, top-left)
    place(top + right, top-right)
    place(horizon + center, body)
    place(bottom + center, foot)
  })
}

#let small(label) = eyebrow(label, size: 6.5pt * unit)

#let deck-title = context {
  let title = text(size: 6pt * unit, lang: job.cards_language, dir: if job.title.rtl { rtl } else { ltr }, job.title.text)
  if measure(title).width <= inner { title } else {
    fitted(align(center, breakable(job.title.text)), (), 6pt * unit, band * 0.7, rtl: job.title.rtl)
  }
}

#let card-frame(card, label, body, extended: false, foot: deck-title) = {
  let dark = card.adult and not job.save_ink
  let colour = if dark { if extended { rgb("#ff9a94") } else { white } } else if extended { red } else { ink }
  let badge = box(
    fill: if dark { white } else { night },
    radius: 1em,
    outset: (y: 0.9mm * unit),
    inset: (x: 1.6mm * unit),
    text(fill: if dark { night } else { white }, small(words.adult)),
  )
  frame(
    text(weight: "semibold", body),
    top-left: small(label),
    top-right: if card.adult { badge },
    foot: text(fill: if dark { faint } else { soft }, foot),
    fill: if dark { night },
    stroke: if dark { none } else if card.adult { 2.2pt + night } else { 0.7pt + if extended { red } else { accent } },
    colour: colour,
  )
}

#let question(card, name) = {
  let side = card.at(name)
  let (asked, ..choices) = (side.text, ..side.choices).map(breakable)
  let body = {
    par(asked)
    if choices != () { block(above: 1em, text(size: 0.8em, weight: "regular", list(spacing: 0.7em, ..choices))) }
  }
  let sized = fitted(body, (asked, ..choices), 16pt * unit, room, rtl: side.rtl, indent: if choices == () { 0 } else { 1 })
  card-frame(card, words.at(name), sized, extended: name == "extended")
}

// The back of a card that has no Extended side.
#let plain-back(card) = {
  let title = breakable(job.title.text)
  let sized = fitted(align(center, title), (title,), 13pt * unit, room, rtl: job.title.rtl)
  card-frame(card, words.game, text(fill: if card.adult and not job.save_ink { faint } else { accent }, sized), foot: none)
}

#let (paper-width, paper-height) = job.paper.map(length => length * 1mm)
#let left-edge = (paper-width - job.columns * width) / 2
#let top-edge = (paper-height - job.rows * height) / 2

#let cut-marks(rows) = {
  let mark(x, y, ..shape) = place(dx: x, dy: y, line(stroke: 0.3pt + black, ..shape))
  let xs = range(job.columns + 1).map(column => left-edge + column * width)
  let ys = range(rows + 1).map(row => top-edge + row * height)
  for x in xs {
    mark(x, ys.first() - 4.5mm, length: 3.5mm, angle: 90deg)
    mark(x, ys.last() + 1mm, length: 3.5mm, angle: 90deg)
  }
  for y in ys {
    mark(xs.first() - 3mm, y, length: 2mm)
    mark(xs.last() + 1mm, y, length: 2mm)
    // These outlast the first cuts, which take the margins away.
    for x in xs {
      mark(x - 0.6mm, y, length: 1.2mm)
      mark(x, y - 0.6mm, length: 1.2mm, angle: 90deg)
    }
  }
}

#let margin-note(x, body) = place(dx: x - 1.5mm, dy: 0mm, rotate(-90deg, reflow: true, block(
  width: paper-height,
  height: 3mm,
  align(center + horizon, text(size: 5.5pt, fill: soft, body)),
)))

#let cut-to(string, limit) = {
  let letters = string.clusters()
  if letters.len() > limit { letters.slice(0, limit - 1).join() + "…" } else { string }
}

// The credit line ends with the sheet's sources. If they do not fit, it takes two lines of smaller type, and then the
// longest sources are shortened.
#let credit-note(sources) = context {
  let line(limit) = {
    let named = sources.map(source => box(cut-to(source, limit))).join("; ")
    let parts = (job.title.text, ..job.credit).map(box) + if sources == () { () } else { ([#words.sources #named],) }
    parts.join(" · ")
  }
  let (length, limit) = (paper-height - 16mm, 150)
  if sources == () or measure(text(size: 5.5pt, line(limit))).width <= length { return line(limit) }
  let small(limit) = block(width: length, text(size: 4pt, par(leading: 0.3em, line(limit))))
  while limit > 10 and measure(small(limit)).height > 3mm { limit -= 10 }
  small(limit)
}

#let margin-notes(sources) = {
  margin-note(left-edge - 4.4mm, credit-note(sources))
  margin-note(paper-width - left-edge + 4.4mm, if job.side == "both" { words.duplex } else { words.simplex })
}

// The grid is centred, so a back lies behind its front once its column is mirrored.
#let sheet(faces, sources: (), back: false) = page(margin: 0mm, {
  if not back {
    cut-marks(calc.ceil(faces.len() / job.columns))
    margin-notes(sources)
  }
  for (at, face) in faces.enumerate() {
    let column = calc.rem(at, job.columns)
    if back { column = job.columns - 1 - column }
    place(dx: left-edge + column * width + rim, dy: top-edge + calc.quo(at, job.columns) * height + rim, face)
  }
})

// `pairs` holds each card's front and back, and `sources` each card's source.
#let per-sheet = job.columns * job.rows
#let sheets(pairs, sources: ()) = for (at, some) in pairs.chunks(per-sheet).enumerate() {
  let own = if sources == () { () } else { sources.slice(at * per-sheet, count: some.len()) }
  sheet(some.map(array.first), sources: own.filter(source => source != "").dedup())
  if job.side == "both" { sheet(some.map(array.last), back: true) }
}
