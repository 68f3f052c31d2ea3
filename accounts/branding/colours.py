"""The stylesheet's colours, worked out from the one that an admin chose.

Contrast depends only on luminance. Each dark shade is at least as dark as the default that it replaces, and each light
one at least as light. So all that is readable in the default colours is readable in these.
"""

from functools import lru_cache

RGB = tuple[int, ...]

BLACK, WHITE = (0, 0, 0), (255, 255, 255)
# As in static/css/site.css.
DEFAULTS = {"felt": "#14413b", "felt-2": "#1d564e", "mint": "#b5dcd2", "link": "#14574e", "dark-link": "#9fdccd"}
# The focus ring is not in the colour, since a red one would look like an error.
STYLESHEET = """\
:root {{ --felt: {felt}; --felt-2: {felt-2}; --mint: {mint}; --link: {link}; --focus: var(--ink); }}
@media (prefers-color-scheme: dark) {{ :root {{ --link: {dark-link}; --focus: var(--gold); }} }}
.masthead {{ border-top: 5px solid {chosen}; }}
"""


def parse(colour: str) -> RGB:
    return tuple(bytes.fromhex(colour.removeprefix("#")))


def luminance(colour: RGB) -> float:
    """The relative luminance, as WCAG defines it."""
    shares = (part / 255 for part in colour)
    red, green, blue = (share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4 for share in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def mix(colour: RGB, other: RGB, percent: int) -> RGB:
    return tuple(round(own + (theirs - own) * percent / 100) for own, theirs in zip(colour, other, strict=True))


def darkened(colour: RGB, to: str) -> RGB:
    shades = (mix(colour, BLACK, percent) for percent in range(101))
    limit = luminance(parse(DEFAULTS[to]))
    return next(shade for shade in shades if luminance(shade) <= limit)


def lightened(colour: RGB, to: str) -> RGB:
    tints = (mix(colour, WHITE, percent) for percent in range(60, 101))  # pale, even if the colour is light enough
    limit = luminance(parse(DEFAULTS[to]))
    return next(tint for tint in tints if luminance(tint) >= limit)


@lru_cache(maxsize=8)
def palette(colour: str) -> dict[str, str]:
    chosen = parse(colour)
    glow = darkened(chosen, "felt-2")
    shades = {
        "chosen": chosen,
        "felt": darkened(mix(glow, BLACK, 24), "felt"),
        "felt-2": glow,
        "link": darkened(chosen, "link"),
        "mint": lightened(chosen, "mint"),
        "dark-link": lightened(chosen, "dark-link"),
    }
    return {name: f"#{bytes(shade).hex()}" for name, shade in shades.items()}


def stylesheet(colour: str) -> str:
    return STYLESHEET.format_map(palette(colour))
