"""A deck's cover as a PNG, for the preview of its link."""

from dataclasses import dataclass

from decks.covers import COLOUR_VALUES, Cover
from decks.formats.writers import pdf

WIDTH, HEIGHT = 1200, 630


@dataclass(frozen=True, slots=True)
class CoverPicture:
    cover: Cover
    emblem_svg: str
    title: str
    facts: str
    language: str  # the title's, without its region
    site: str


def draw(picture: CoverPicture) -> bytes:
    """Typeset the picture. Characters that no font has, as emoji often are, are left out rather than drawn as boxes."""
    fonts = [*pdf.FONTS, *pdf.HAN_FONTS.get(picture.language, pdf.HAN_FONTS["ja"])]
    texts = [picture.title, picture.facts, picture.site]
    missing = dict.fromkeys(map(ord, pdf.missing_characters({"fonts": fonts, "texts": texts})))
    job = {
        "width": WIDTH,
        "height": HEIGHT,
        "fonts": fonts,
        "colour": COLOUR_VALUES[picture.cover.colour],
        "pattern": picture.cover.pattern,
        "emblem": picture.emblem_svg,
        "title": pdf.text_with_direction(picture.title.translate(missing).strip()),
        "facts": picture.facts.translate(missing),
        "site": picture.site.translate(missing).strip(),
    }
    return pdf.as_pages(pdf.render("cover.typ", job, format="png", ppi=72))[0]
