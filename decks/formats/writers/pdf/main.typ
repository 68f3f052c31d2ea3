#import "job.typ": *
#import "cards.typ": paper-height, paper-width, plain-back, question, sheets
#import "box.typ": pieces, rules, score-pad

// A part's pages are counted by searching its bytes, so none of the deck's text may stand in them uncompressed.
#set document(title: job.title.text, author: job.authors) if job.whole
#set document(date: none)
#set page(width: paper-width, height: paper-height)
#set text(font: job.fonts, fill: ink, lang: job.language, hyphenate: false)

// First, so that it is seen before any ink is spent.
#if job.missing != none {
  page(margin: 22mm, {
    text(size: 20pt, weight: "extrabold", fill: red, words.missing_title)
    par(words.missing_text)
    block(text(size: 8pt, list(..job.missing.characters)))
    if job.missing.cards != () { par(words.missing_cards + " " + job.missing.cards.join(", ")) }
  })
  // A front must start on an odd page.
  if job.side == "both" { pagebreak(to: "odd", weak: true) }
}

#sheets(sources: job.cards.map(card => card.source), job.cards.map(card => if job.side == "both" {
  (question(card, "standard"), if card.extended == none { plain-back(card) } else { question(card, "extended") })
} else {
  (question(card, job.side),)
}))

#if job.box {
  sheets(pieces)
  rules
  score-pad
}
