// Each character on a page of its own, to find those that no font has.
#let job = json(bytes(sys.inputs.job))
#set page(width: 20pt, height: 20pt, margin: 0pt)
#set text(font: job.fonts, weight: "semibold")
#job.characters.map(character => box(character)).join(pagebreak())
