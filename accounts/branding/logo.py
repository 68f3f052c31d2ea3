"""Making the logo and the icons from an uploaded picture. Each is drawn afresh, so no byte of the upload is served."""

import io
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageChops, ImageOps, ImageStat

FORMATS = ("PNG", "JPEG", "WEBP", "GIF")
MAX_PIXELS = 16_000_000
LOGO_BOX = (640, 192)
# Each icon's side, and the share of it that the picture may fill. A phone cuts the last two to its own shape.
ICONS = {"icon-192": (192, 1.0), "icon-512": (512, 1.0), "icon-full": (512, 0.62), "apple-touch-icon": (180, 0.9)}
LIGHT_GROUND, DARK_GROUND = "#ffffff", "#1e1b2e"
NOISE = 24  # of 255: how far a JPEG or a scan strays from a plain ground's colour


def make_pictures(file: IO[bytes]) -> dict[str, bytes]:
    """Return the PNGs by their slugs, or raise `ValidationError`."""
    picture = with_narrow_margin(on_own_ground(read(file)))
    ground = picture.getpixel((0, 0))
    made = {"logo": ImageOps.contain(picture, LOGO_BOX, Image.Resampling.LANCZOS)}
    for slug, (side, share) in ICONS.items():
        inner = ImageOps.contain(picture, (round(side * share),) * 2, Image.Resampling.LANCZOS)
        made[slug] = Image.new("RGB", (side, side), ground)
        made[slug].paste(inner, ((side - inner.width) // 2, (side - inner.height) // 2))
    return {slug: as_png(each) for slug, each in made.items()}


def read(file: IO[bytes]) -> Image.Image:
    too_large = ValidationError(_("This picture has too many pixels. Make it at most 4,000 by 4,000."))
    try:
        with Image.open(file, formats=FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise too_large
            opened.thumbnail((1024, 1024))
            picture = (ImageOps.exif_transpose(opened) or opened).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(
            _("This is not a PNG, JPEG, WebP or GIF picture, or it is damaged. Save an SVG as a PNG first.")
        ) from None
    if not (drawn := picture.getbbox()):
        raise ValidationError(_("This picture is wholly transparent."))
    picture = picture.crop(drawn)
    if max(picture.size) > 20 * min(picture.size):
        raise ValidationError(_("This picture is too narrow to be a logo."))
    return picture


def on_own_ground(picture: Image.Image) -> Image.Image:
    """Put a picture with transparent parts on a ground that it stands out from, since pages are both light and dark."""
    opacity = picture.getchannel("A")
    is_light = ImageStat.Stat(picture.convert("L"), opacity).mean[0] > 200
    margin = 0 if ImageStat.Stat(opacity).mean[0] == 255 else min(picture.size) // 8
    size = (picture.width + 2 * margin, picture.height + 2 * margin)
    ground = Image.new("RGB", size, DARK_GROUND if is_light else LIGHT_GROUND)
    ground.paste(picture, (margin, margin), opacity)
    return ground


def with_narrow_margin(picture: Image.Image) -> Image.Image:
    """Cut away most of a plain margin, since a logo is often saved in the middle of a white page."""
    difference = ImageChops.difference(picture, Image.new("RGB", picture.size, picture.getpixel((0, 0))))
    if not (drawn := difference.point(lambda level: 255 * (level > NOISE)).getbbox()):
        return picture
    left, top, right, bottom = drawn
    width, height = right - left, bottom - top
    margin = max(min(width, height) // 8, max(width, height) // 40)
    return picture.crop(
        (
            max(left - margin, 0),
            max(top - margin, 0),
            min(right + margin, picture.width),
            min(bottom + margin, picture.height),
        )
    )


def as_png(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
