"""From bytes to text, whatever saved them."""

import codecs
import re
from collections import Counter

from decks.formats.source import Note, note, short
from decks.pack import PackError, gettext_noop

# With the names that editors show for them.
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
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
# A list of questions is too short for statistics to tell Latin code pages apart, but each language has few accents.
WESTERN = ("àâæçéèêëîïôœùûüÿ", "äöüßé", "áéíñóúü", "áâãàçéêíóôõú", "àèéìòù", "åäöé", "åæøé", "áðéíóúýþæö", "àçèéíïòóú")
ALPHABETS = {
    "cp1252": WESTERN,
    "cp1250": ("ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"),
    "cp1254": ("çğıİöşüâî",),
    "cp1257": ("ąčęėįšųūž", "āčēģīķļņšūž", "äöõüšž"),
    "mac_roman": WESTERN[:5],
    "cp850": WESTERN[:5],
}
# The commonest letters of scripts that fill the upper half of their code page.
COMMON = {
    "cp932": "[ぁ-んァ-ヶー、。？]",
    "cp949": "[이가은는을를에의하고지나요까습니어무엇인한다장것있신당]",
    "gb18030": "[的你是什么最有一不了在吗会个人我多少过，？]",
    "cp950": "[的你是什麼最有一不了在嗎會個人我多少過，？]",
    "cp1251": "[оеаинтсрвлк]",
    "cp1253": "[αοιετσνηυάέίόςπ]",
    "cp1255": "[יוהאלמרתבש]",
    "cp1256": "[اليمونهرتب]",
}
PUNCTUATION = "‘’“”„«»–—…•€£°¿¡\xa0"
GARBLED = re.compile("Ã[\xa0-\xbf]|â€[™œ“”¦]")
SAMPLE = 20_000


def decode(data: bytes, encoding: str = "") -> tuple[str, list[Note]]:
    """The text, with `\\n` for every line ending, and what had to be guessed."""
    text, notes = (as_told(data, encoding), []) if encoding else as_found(data)
    text = text.lstrip("\ufeff").rstrip("\0\x1a")
    if len(re.findall("[\0-\x08\x0e-\x1a]", text[:2000])) > max(2, len(text[:2000]) // 50):
        raise not_text()
    if "\ufffd" in text or GARBLED.search(text):
        at = found.start() if (found := GARBLED.search(text)) else text.index("\ufffd")
        message = gettext_noop("Some letters were already garbled in the file, as in “%(text)s”.")
        notes.append(note(message, text=short(text[max(0, at - 12) : at + 12])))
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    for ending in "\u2028\u2029\x85":
        if "\n" not in text.rstrip():
            text = text.replace(ending, "\n")
    return text, notes


def not_text() -> PackError:
    message = gettext_noop("This is neither text nor a spreadsheet. Save it as CSV or xlsx, or paste its questions.")
    return PackError(message, field="file")


def as_told(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise PackError(gettext_noop("No encoding is called “%(name)s”."), name=short(encoding)) from None
    except UnicodeError:
        message = gettext_noop("This file is not valid %(encoding)s. It may be damaged, or in another encoding.")
        raise PackError(message, encoding=ENCODINGS.get(encoding, encoding)) from None


def as_found(data: bytes) -> tuple[str, list[Note]]:
    for mark, encoding in MARKS.items():
        if data.startswith(mark):
            return as_told(data, encoding), []
    if wide := utf16_order(data[:SAMPLE]):
        return as_told(data, wide), []
    data = data.removeprefix(codecs.BOM_UTF8)
    try:
        return data.decode(), []
    except UnicodeDecodeError as error:
        start = data.rfind(b"\n", max(0, error.start - 1000), error.start) + 1 or max(0, error.start - 1000)
    if is_mixed(data):
        message = gettext_noop("This file mixes UTF-8 with Windows-1252. Check its accented letters.")
        return data.decode(errors="parlour-western"), [note(message)]
    encoding = code_page(data[start : start + SAMPLE])
    message = gettext_noop("The text was read as %(encoding)s. If letters look wrong, choose another encoding.")
    return as_told(data, encoding), [note(message, encoding=ENCODINGS.get(encoding, encoding))]


def utf16_order(sample: bytes) -> str:
    """Empty unless this is UTF-16, whose sign is more zero bytes than a stray one."""
    zeros = sample.rstrip(b"\0").count(0)
    if not zeros or (zeros * 20 < len(sample) and attempt(sample, "utf-8")):
        return ""

    def plainness(encoding: str) -> float:
        text = sample.decode(encoding, "ignore")
        return 20 * len(re.findall("[\r\n\t]", text)) + len(re.findall("[ -~ぁ-ん]", text))

    best = max(("utf-16-le", "utf-16-be"), key=plainness)
    return best if plainness(best) * 10 > len(sample) else ""


def is_mixed(data: bytes) -> bool:
    """Whether this is UTF-8 to which another program added a few lines."""
    text = data.decode(errors="ignore")
    stray = len(data) - len(text.encode())
    sound = len(text) - len(text.encode("ascii", "ignore"))
    western = len(text.encode("cp1252", "ignore")) - (len(text) - sound)
    return stray <= 10_000 and (sound >= 2 * stray or western * 4 >= stray)


def as_western(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return bytes(error.object[error.start : error.end]).decode("cp1252", "replace"), error.end


codecs.register_error("parlour-western", as_western)


def attempt(sample: bytes, encoding: str) -> str:
    """Empty if the sample cannot be in this encoding. It may end in the middle of a character."""
    try:
        return codecs.getincrementaldecoder(encoding)().decode(sample)
    except UnicodeDecodeError:
        return ""


def code_page(sample: bytes) -> str:
    latin = {page: latin_fit(attempt(sample, page), alphabets) for page, alphabets in ALPHABETS.items()}
    scripts = {page: script_fit(attempt(sample, page), letters) for page, letters in COMMON.items()}
    best_latin, best_script = max(latin, key=latin.__getitem__), max(scripts, key=scripts.__getitem__)
    if latin[best_latin] >= 0.75:
        return best_latin
    if scripts[best_script] >= 0.3:
        return best_script

    from charset_normalizer import from_bytes

    if match := from_bytes(sample[: sample.rfind(b"\n") + 1] or sample, cp_isolation=list(ENCODINGS)).best():
        return match.encoding.replace("_", "-") if match.encoding.startswith("utf") else match.encoding
    if not latin[best_latin]:
        raise not_text()
    return best_latin


def latin_fit(text: str, alphabets: tuple[str, ...]) -> float:
    """The share of the letters beyond ASCII that one language accounts for."""
    counts = Counter(re.findall(r"[^\0-\x7f]", text))
    if not counts:
        return 0

    def share(letters: str) -> float:
        return sum(counts[letter] for letter in set(letters + letters.upper() + PUNCTUATION)) / counts.total()

    odd = len(re.findall(r"[a-z][À-ÖØ-ÞŠŽŒŸ]|[a-z][‚„“”«»•¿¡£°€][a-z]|[^\0-\x7f]{4}", text))
    runs = sum(map(len, re.findall(r"[^\0-\x7f]{3,}", text)))
    return max(0.9 * share("".join(alphabets)), *map(share, alphabets)) - (odd + runs / 2) / counts.total()


def script_fit(text: str, letters: str) -> float:
    return len(re.findall(letters, text)) / (len(re.findall(r"[^\0-\x7f]", text)) or 1)
