"""Recognising a language in the name of a column, a sheet or a list."""

import re
from collections.abc import Sequence

from decks.formats.readers import column_names, sentences
from decks.formats.rows import ColumnRole

NAMES = {
    "ar": "arabic, arabe, العربية",
    "cs": "czech, tchèque, čeština",
    "da": "danish, danois, dansk",
    "de": "german, allemand, deutsch, ドイツ語",
    "el": "greek, grec, ελληνικά",
    "en": "english, anglais, englisch, inglés, 英語",
    "es": "spanish, espagnol, español, スペイン語",
    "fi": "finnish, finnois, suomi",
    "fr": "french, français, französisch, francés, フランス語",
    "he": "hebrew, hébreu, עברית",
    "hi": "hindi, हिन्दी",
    "hu": "hungarian, hongrois, magyar",
    "it": "italian, italien, italiano, イタリア語",
    "ja": "japanese, japonais, jp, 日本語",
    "ko": "korean, coréen, 한국어, 韓国語",
    "nb": "norwegian, norvégien, norsk",
    "nl": "dutch, néerlandais, nederlands",
    "pl": "polish, polonais, polski",
    "pt": "portuguese, portugais, português",
    "ro": "romanian, roumain, română",
    "ru": "russian, russe, русский",
    "sv": "swedish, suédois, svenska",
    "th": "thai, ไทย",
    "tr": "turkish, turc, türkçe",
    "uk": "ukrainian, ukrainien, українська",
    "vi": "vietnamese, vietnamien",
    "zh": "chinese, chinois, 中文, 中国語",
}
CODES = {name: code for code, names in NAMES.items() for name in (code, *column_names.name_list(names))}
WITH_REGION = re.compile(r"(?:^|(?<=[\W_]))([a-z]{2})[-_]([A-Z]{2}|[Hh]an[st]|br)\b")
# A two-language sheet of ours may be in any language.
OUR_COLUMN = re.compile(r"((?:standard|extended)(?:_choices)?)_(?!min$|max$)([A-Za-z]{2,3}(?:-[A-Za-z0-9]{2,8}){0,3})")
TEXT_ROLES = (ColumnRole.STANDARD, ColumnRole.STANDARD_CHOICES, ColumnRole.EXTENDED, ColumnRole.EXTENDED_CHOICES)


def split(name: str) -> tuple[str, str]:
    """The code of the one language that a name mentions, or "", and the rest of the name."""
    name = name[:120]
    if ours := OUR_COLUMN.fullmatch(name):
        return ours[2], ours[1]
    if (found := WITH_REGION.search(name)) and found[1] in NAMES:
        return f"{found[1]}-{found[2].lower()}", column_names.normalize(name.replace(found[0], " "))
    words = column_names.normalize(name).split()
    codes = {CODES[word] for word in words if word in CODES}
    return codes.pop() if len(codes) == 1 else "", " ".join(word for word in words if word not in CODES)


def column(name: str) -> tuple[str, ColumnRole, int] | None:
    """The language, role and choice of a column such as `French`, `question_en` or `choices.fr`."""
    language, rest = split(name)
    role, choice = column_names.role_and_choice(rest or "standard")
    return (language, role, choice) if language and role in TEXT_ROLES else None


def of_lone_header(texts: Sequence[str]) -> str:
    """The language that the first text of a single column names, as `French` does above sentences, or ""."""
    found = column(texts[0]) if len(texts) > 1 and not sentences.is_question(texts[0]) else None
    is_header = found and found[1] == ColumnRole.STANDARD and texts[0][0].isalpha()
    return found[0] if found and is_header and sentences.fraction(sentences.is_sentence, texts[1:50]) > 0.7 else ""
