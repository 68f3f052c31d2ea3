"""Recognising the columns and keys that hold a card's tags or its source, and splitting their values."""

import re
from functools import lru_cache

from decks.formats import cell_values
from decks.formats.readers import column_names
from decks.formats.readers.column_names import name_list
from decks.formats.rows import Cell, ColumnRole, ErrorCell, as_list

# Each value under one of these may list several tags.
TAG_LIST_NAMES = name_list(
    "tags, tag, keywords, keyword, labels, hashtags, étiquettes, étiquette, mots clés, schlagwörter, stichwörter,"
    "etiquetas, タグ, キーワード"
)
PLURAL_CATEGORY_NAMES = name_list("categories, topics, themes, genres, sujets, kategorien, themen, categorías, temas")
CATEGORY_NAMES = name_list(
    "category, subcategory, sub category, topic, subtopic, theme, subject, section, chapter, group, round, set, deck,"
    "type, genre, mood, tone, level, difficulty, difficulty level, depth, intensity, catégorie, sous catégorie, sujet,"
    "thématique, rubrique, niveau, difficulté, kategorie, thema, stufe, schwierigkeit, categoría, tema, nivel,"
    "dificultad, カテゴリ, カテゴリー, テーマ, トピック, ジャンル, 分類, 種類, レベル, 難易度"
)
SOURCE_NAMES = name_list(
    "source, sources, source url, source link, credit, credits, attribution, author, authors, origin, reference,"
    "contributor, submitted by, written by, auteur, autrice, provenance, quelle, autor, fuente, 出典, 引用元, 作者,"
    "ソース"
)
# Words that add nothing to such a name, as in `Question type` and `category.name`.
SPARE_WORDS = frozenset(name_list("question, card, name, title, meta, metadata, main"))
SEPARATOR = re.compile(r"[,;、，；]|(?:^|\s)#(?=\w)")
MAX_CELL_LENGTH = 2_000


@lru_cache(maxsize=2048)
def bare_name(name: str) -> str:
    return " ".join(word for word in column_names.spellings(name)[1].split() if word not in SPARE_WORDS)


@lru_cache(maxsize=2048)
def role_of(name: str) -> ColumnRole:
    """`TAGS` or `SOURCE` for a column or key that holds those, and otherwise `IGNORED`."""
    bare = bare_name(name)
    if bare in (*TAG_LIST_NAMES, *PLURAL_CATEGORY_NAMES, *CATEGORY_NAMES):
        return ColumnRole.TAGS
    return ColumnRole.SOURCE if bare in SOURCE_NAMES else ColumnRole.IGNORED


def is_tag_list(name: str) -> bool:
    """Whether a column of this name holds all of a card's tags, and not one such as its level."""
    return bare_name(name) in TAG_LIST_NAMES


def tags_in(name: str, cell: Cell, *, only_bars: bool = False) -> list[str]:
    """The tags in a cell of this column. With `only_bars`, as in our own tables, nothing else separates them.

    A category may have a comma in its name, so commas separate only under a name such as `tags`.
    """
    texts = [text[:MAX_CELL_LENGTH] for text in as_list(cell)[:100] if not isinstance(text, ErrorCell)]
    if isinstance(cell, str):
        texts = [part for text in texts for part in cell_values.split_choices(text)]
    if only_bars and is_tag_list(name):
        return texts
    if isinstance(cell, str) and (is_tag_list(name) or bare_name(name) in PLURAL_CATEGORY_NAMES):
        texts = [part for text in texts for part in SEPARATOR.split(text)]
    # Anki writes nested decks and tags with two colons.
    tags = [tag for text in texts for part in text.split("::") if (tag := part.strip())]
    if is_tag_list(name):
        return tags
    return [f"{spoken_name(name)} {re.sub(r'[.,]0$', '', tag)}" if needs_name(tag) else tag for tag in tags]


def values_in(name: str, cell: Cell) -> list[str]:
    """A cell's values as they are written: each tag under a name such as `tags`, and otherwise the whole cell."""
    return tags_in(name, cell) if is_tag_list(name) else as_list(cell)


def needs_name(tag: str) -> bool:
    """Whether a value means nothing without its column's name, as `2` or `B` under Level."""
    return bool(re.fullmatch(r"\d[\d.,+–-]*|[A-Za-z]", tag))


def spoken_name(name: str) -> str:
    """A column's name without its remark or its path: `Level (1-3)` and `meta.level` give `level`."""
    return re.split(r"[(\[（]", name.rpartition(".")[2] or name)[0].replace("_", " ").strip().lower()
