// The rest of the game: its other cards, the score pad and the rules.
#import "job.typ": *
#import "cards.typ": frame, inner, room, small, unit

#let piece(label, body, hint: none) = frame(
  body,
  top-left: small(label),
  foot: text(size: 6.5pt * unit, fill: soft, hint),
  stroke: 0.7pt + felt,
  colour: felt,
)

#let cover(label) = frame(
  align(center, {
    text(size: 20pt * unit, weight: "extrabold", fill: if job.save_ink { felt } else { gold }, label)
    block(above: 4mm * unit, small(words.game))
  }),
  fill: if not job.save_ink { felt },
  stroke: if job.save_ink { 0.7pt + felt },
  colour: if job.save_ink { felt } else { white },
)

#let target(number) = (
  piece(words.target, text(size: 72pt * unit, weight: "extrabold", str(number)), hint: words.target_hint),
  cover(words.target),
)

#let answer = {
  let spaces = table(columns: (inner / 2,) * 2, rows: (room / 5 - 0.4mm,) * 5, stroke: 0.4pt + faint)
  (piece(words.answer, spaces, hint: words.answer_hint),) * 2
}

#let pieces = (target_cards: range(1, 19).map(target), answer_cards: (answer,) * 6).at(job.pieces)

#let masthead(label) = {
  eyebrow(words.game, size: 9pt, fill: soft)
  block(above: 3mm, below: 6mm, text(size: 26pt, weight: "extrabold", label))
}

#let rule-under = (x, y) => (bottom: if y == 0 { 0.8pt + ink } else { 0.4pt + faint })
#let heads(..labels) = labels.pos().map(label => eyebrow(label, size: 7.5pt, fill: soft))
#let boxes(count, ..style) = stack(dir: ltr, spacing: 1.2mm, ..(square(size: 5.4mm, radius: 1mm, ..style),) * count)

#let score-pad = page(margin: 16mm, {
  masthead(words.score_pad)
  if job.score_pad == "row_per_player" {
    table(
      columns: (auto, 1fr, auto, auto, 16mm),
      rows: (8mm, ..(11.5mm,) * 18),
      align: horizon,
      stroke: rule-under,
      ..heads(words.target, words.name, words.won, words.lost, words.total),
      ..for number in range(1, 19) {
        let won = boxes(10, stroke: 0.5pt + soft)
        let lost = boxes(3, stroke: 0.5pt + red)
        (text(size: 14pt, weight: "extrabold", fill: felt, str(number)), none, won, lost, none)
      },
    )
  } else {
    let line(label) = (label, ..(none,) * 6)
    table(
      columns: (auto, ..(1fr,) * 6),
      rows: (15mm,) * 14,
      align: horizon,
      stroke: (x, y) => (bottom: if y in (0, 12) { 0.8pt + ink } else { 0.4pt + faint }, left: if x > 0 { 0.4pt + faint }),
      ..heads(words.round),
      ..(table.cell(align: top, ..heads(words.name)),) * 6,
      ..for number in range(1, 13) { line(text(size: 14pt, weight: "extrabold", fill: felt, str(number))) },
      ..line(..heads(words.total)),
    )
  }
})

#let rules = page(margin: (x: 22mm, y: 18mm), {
  set text(size: 10pt)
  set par(leading: 0.6em)
  masthead(words.how_to_play)
  text(size: 12pt, words.summary)
  for part in words.rules {
    block(above: 7mm, below: 3.5mm, sticky: true, text(size: 13pt, weight: "bold", fill: felt, part.heading))
    (if part.ordered { enum } else { list })(spacing: 0.95em, ..part.steps)
  }
  v(1fr)
  line(length: 100%, stroke: 0.4pt + faint)
  text(size: 8pt, fill: soft, words.makers)
})
