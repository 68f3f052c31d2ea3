"""Decoding a file's bytes to text, detecting the encoding unless one is given."""

import re
from contextlib import suppress

import chardet

from decks.formats.rows import MAX_FILE_BYTES, ImportNotice, make_notice, truncate
from decks.pack import PackError, gettext_noop

# The encodings that a user may choose, with the names that text editors show.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    **{f"cp{page}": f"Windows-{page}" for page in (1252, 1250, 1251, 1253, 1254, 1255, 1256, 1257, 1258, 874)},
    "cp932": "Shift JIS",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp949": "EUC-KR",
    "mac_roman": "Mac Roman",
    "cp850": "DOS 850",
}
# These have a byte order mark, so nobody needs to choose them.
BOM_ENCODINGS = {"utf-8-sig": "UTF-8", "utf-16": "UTF-16", "utf-32": "UTF-32"}
# Includes chardet's own spellings of two of them.
DISPLAY_NAMES = ENCODINGS | BOM_ENCODINGS | {"big5hkscs": "Big5", "mac-roman": "Mac Roman"}
MOJIBAKE = re.compile("Ã[\xa0-\xbf]|â€[™œ“”¦]")


def decode(data: bytes, encoding: str = "") -> tuple[str, list[ImportNotice]]:
    """The text, with `\\n` for every line ending, and notices of a guessed encoding or garbled letters."""
    text, notes = (decode_as(data, encoding), []) if encoding else detect_and_decode(data)
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if len(re.findall("[\0-\x08\x0e-\x1a]", text[:2000])) > max(2, len(text[:2000]) // 50):
        raise not_text_error()
    if "\ufffd" in text or MOJIBAKE.search(text):
        at = found.start() if (found := MOJIBAKE.search(text)) else text.index("\ufffd")
        message = gettext_noop("Some letters were already garbled in the file, as in “%(text)s”.")
        notes.append(make_notice(message, text=truncate(text[max(0, at - 12) : at + 12])))
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for ending in "\u2028\u2029\x85":
        if "\n" not in text.rstrip():
            text = text.replace(ending, "\n")
    return text, notes


def not_text_error() -> PackError:
    message = gettext_noop("This is neither text nor a spreadsheet. Save it as CSV or xlsx, or paste its questions.")
    return PackError(message, field="file")


def decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise PackError(gettext_noop("No encoding is called “%(name)s”."), name=truncate(encoding)) from None
    except UnicodeError:
        message = gettext_noop("This file is not valid %(encoding)s. It may be damaged, or in another encoding.")
        raise PackError(message, encoding=DISPLAY_NAMES.get(encoding, encoding)) from None


def detect_and_decode(data: bytes) -> tuple[str, list[ImportNotice]]:
    # UTF-8 needs no guess, and chardet would take a list that starts with "BMW" for a bitmap, or one with a stray zero
    # byte for UTF-16. Real UTF-16 has many.
    if data.count(0) * 20 < len(data):
        with suppress(UnicodeDecodeError):
            return data.decode(), []
    # By default chardet looks only at a file's start, and a long list's first accent may come after that.
    found = chardet.detect(
        data, max_bytes=MAX_FILE_BYTES, include_encodings=[*ENCODINGS, *BOM_ENCODINGS], compat_names=False
    )
    if (encoding := found["encoding"]) is None:
        raise not_text_error()
    if encoding.startswith("utf"):
        return decode_as(data, encoding), []
    message = gettext_noop("The text was read as %(encoding)s. If letters look wrong, choose another encoding.")
    return decode_as(data, encoding), [make_notice(message, encoding=DISPLAY_NAMES.get(encoding, encoding))]
