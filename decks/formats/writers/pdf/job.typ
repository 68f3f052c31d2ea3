// The job's data and the colours, which every template imports.
#let job = json(bytes(sys.inputs.job))
#let words = job.words

#let ink = rgb("#1e1b2e")
#let soft = rgb("#5f5a70")
#let faint = rgb("#b9b4c2")
#let red = rgb("#b8282e")
#let night = rgb("#131118")
#let felt = rgb("#14413b")
#let gold = rgb("#ffc94a")
#let accent = rgb(job.accent)

#let eyebrow(label, size: 6.5pt, ..style) = text(size: size, weight: "bold", tracking: 0.09em, ..style, upper(label))
