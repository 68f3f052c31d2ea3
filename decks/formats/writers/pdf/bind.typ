// Joins the parts of a large deck, which lie beside a copy of this file.
#let job = json(bytes(sys.inputs.job))
#set document(title: job.title.text, author: job.authors, date: none)
#set page(width: job.paper.first() * 1mm, height: job.paper.last() * 1mm, margin: 0mm)
#for (part, pages) in job.pages.enumerate() {
  for number in range(1, pages + 1) { page(image(str(part) + ".pdf", page: number, width: 100%)) }
}
