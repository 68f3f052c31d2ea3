// A deck's cover, for the preview of its link. One point is one pixel. The patterns are those of static/css/covers.css.
#let job = json(bytes(sys.inputs.job))
#let (width, height) = (job.width * 1pt, job.height * 1pt)
#let tint = rgb("#ffffff11")

#let patterns = (
  rays: () => for angle in range(-96, 96, step: 16) {
    let (x, y) = (width / 2, height * 1.2)
    let tip(degrees) = (x + width * calc.sin(degrees * 1deg), y - width * calc.cos(degrees * 1deg))
    place(top + left, polygon(fill: tint, (x, y), tip(angle), tip(angle + 8)))
  },
  dots: () => for x in range(20, job.width, step: 70) {
    for y in range(20, job.height, step: 70) { place(top + left, dx: x * 1pt, dy: y * 1pt, circle(radius: 14pt, fill: tint)) }
  },
  stripes: () => for x in range(-job.height, job.width, step: 100) {
    let x = x * 1pt
    place(top + left, polygon(fill: tint, (x, 0pt), (x + 50pt, 0pt), (x + 50pt + height, height), (x + height, height)))
  },
  rings: () => for radius in range(20, job.width + job.height, step: 80) {
    let arc(radius) = range(91).map(angle => (width - radius * calc.cos(angle * 1deg), radius * calc.sin(angle * 1deg)))
    place(top + left, polygon(fill: tint, ..arc(radius * 1pt), ..arc((radius + 40) * 1pt).rev()))
  },
  checks: () => for x in range(0, job.width, step: 70) {
    for y in range(calc.rem(x, 140), job.height, step: 140) { place(top + left, dx: x * 1pt, dy: y * 1pt, square(size: 70pt, fill: tint)) }
  },
  plain: () => none,
)

#set page(
  width: width, height: height, margin: 70pt, fill: rgb(job.colour),
  background: block(width: width, height: height, (patterns.at(job.pattern))()),
)
#set text(font: job.fonts, fill: white, weight: "extrabold")
#set par(leading: 0.36em)

#let title(size) = text(size: size, tracking: -0.02em, dir: if job.title.rtl { rtl } else { ltr }, job.title.text)

// The title at the largest size at which it fits, with its longest word on one line.
#let fitted-title(room) = {
  let fits(size) = (
    measure(block(width: room, title(size))).height <= 330pt
      and job.title.text.split(regex("[\\s\\p{Han}\\p{Hiragana}\\p{Katakana}\\p{Thai}]")).all(word => (
        measure(text(size: size, word)).width <= room
      ))
  )
  let size = (104pt, 88pt, 72pt, 60pt, 50pt, 42pt).find(fits)
  if size != none { return title(size) }
  // A word that is too long at any size may break anywhere.
  text(size: 42pt, job.title.text.clusters().join(sym.zws))
}

#block(height: 100%, grid(
  columns: (320pt, 1fr), rows: 100%, column-gutter: 60pt, align: horizon,
  image(bytes(job.emblem), format: "svg", width: 100%),
  layout(room => stack(
    spacing: 44pt,
    block(width: 100%, fitted-title(room.width)),
    text(size: 34pt, weight: "semibold", job.facts),
  )),
))
#place(bottom + right, dy: 22pt, text(size: 32pt, fill: rgb("#ffc94a"), job.site))
