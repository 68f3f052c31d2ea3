"""Recognising the names of columns, keys and groups, in English, French, German, Spanish and Japanese."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from decks.formats.rows import ColumnRole


@lru_cache(maxsize=2048)
def normalize(name: str) -> str:
    """The name in lower case, without accents or punctuation: `minAge`, `Min. age` and `MIN_ÂGE` give `min age`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name[:120])
    name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(re.findall(r"(?:[^\W_]|[+#🔞])+", unicodedata.normalize("NFC", name)))


def name_list(names: str) -> tuple[str, ...]:
    return tuple(normalize(name) for name in names.split(","))


FRONT_NAMES = name_list(
    "standard, front, recto, vorderseite, anverso, frente, estándar, 表, 表面, おもて, 標準, スタンダード"
)
BACK_NAMES = name_list(
    "extended, back, verso, dos, étendu, étendue, rückseite, rueckseite, erweitert, reverso, dorso, extendida,"
    "extendido, reverse, definition, 裏, 裏面, うら, 拡張"
)
# The likeliest first, for a file that has several.
QUESTION_NAMES = name_list(
    "question, questions, question text, frage, fragen, fragetext, pregunta, preguntas, 質問, 質問文, 問題, 問題文,"
    "設問, 問い, お題, prompt, prompts, statement, statements, text, texte, texto, テキスト, 本文, card text, énoncé,"
    "affirmation, consigne, aussage, enunciado, afirmación, q, term, terme, begriff, término"
)
NAMES_BY_ROLE_SUFFIX = {
    "": (*QUESTION_NAMES, "side", "face"),
    "_min": name_list("min, minimum, low, lowest, range min, min value, mínimo, 最小, 最小値, 下限"),
    "_max": name_list("max, maximum, high, highest, range max, max value, máximo, 最大, 最大値, 上限"),
    "_range": name_list("range, plage, fourchette, bereich, spanne, rango, 範囲"),
    "_choices": name_list("choices, options, choix, optionen, auswahl, antwortmöglichkeiten, opciones, 選択肢"),
}
ORDINALS = {
    name: at for run in ("abcdefghij", name_list("one, two, three, four, five, six")) for at, name in enumerate(run, 2)
}
ONE_CHOICE = re.compile(
    r"(options?|answers?|choices?|answer option|reponse|choix|antwort|auswahl|respuesta|opcion|選択肢|回答|答え)"
    r" ?#? ?([0-9]{1,2}|[a-j]|one|two|three|four|five|six)"
)
ADULT_NAMES = name_list(
    "adult, adults, black, nsfw, 18+, +18, 18 +, 18 plus, over 18, r18, r 18, 🔞, explicit, mature, adulte, adultes,"
    "noir, noire, erwachsene, ab 18, fsk 18, schwarz, schwarze, adulto, adultos, negra, negro, 成人, 成人向け,"
    "大人向け, アダルト, 18禁, 黒, not safe work"
)
FLAG_NAMES = {
    ColumnRole.ADULT: ADULT_NAMES,
    ColumnRole.SAFE: name_list("sfw, safe, safe work, family friendly, kid friendly, jugendfrei, tout public"),
    ColumnRole.AGE: name_list(
        "age, min age, minimum age, age min, age minimum, age limit, age rating, age restriction, mindestalter, alter,"
        "altersfreigabe, fsk, edad, edad mínima, 年齢, 対象年齢, 最低年齢, 年齢制限"
    ),
    ColumnRole.RATING: name_list("rating, maturity, audience"),
}
SIDE_ROLES = (ColumnRole.STANDARD, ColumnRole.EXTENDED)
PARTY_GAME_NAMES = name_list(
    "truth, truths, dare, dares, challenge, challenges, would you rather, never have i ever, most likely to,"
    "action, vérité, wahrheit, pflicht, verdad, reto"
)
FILLER_WORDS = frozenset(
    name_list(
        "is, it, this, a, an, the, card, cards, only, content, flag, flags, for, edition, version, pack, deck, round,"
        "section, mode, list, ones, carte, cartes, karte, karten, carta, cartas, pour, für, para, nur, solo"
    )
)
# Matches in a normalized name. Unlike the words of ADULT_NAMES, these mean adult in any context.
ADULT_MARK = re.compile(
    r"nsfw|🔞|18 ?禁|成人向け|大人向け|(?<![\d+])(?:18|21) ?(?:\+(?!\d)|plus\b)|(?<![\w+])\+18\b"
    r"|\b(?:r ?18|xxx|x rated|not safe for work|adults? only|only for adults|adult content|(?:over|ab|fsk) 18s?"
    r"|18 (?:and|or) (?:over|up|older)|(?:plus|mayores) de 18)\b"
)
NEGATED_ADULT_MARK = re.compile(
    rf"\b(?:no|not|non|nothing|without|except|sans|pas|ohne|keine?|nicht|sin) ?(?:{ADULT_MARK.pattern}|adult\b)"
    rf"|(?:{ADULT_MARK.pattern}) free\b"
)
SAFE_MARK = re.compile(
    r"\b(?:sfw|(?<!not )(?:safe for work|(?:family|kid|child) friendly"
    r"|(?:suitable|appropriate|safe|ok) for (?:kids|children)))\b"
)
# A label in brackets, before a colon, after the sentence's end, or as a hashtag.
LABEL = re.compile(
    r"[(\[（【]([^()\[\]]{1,20})[)\]）】]"
    r"|^([^:：]{1,12})(?:[:：]| [-–—] )"
    r"|[?.!？。] ?([^?.!]{1,14})$|#(\S+)|(🔞)"
)
FAMILY_NAMES = name_list(
    "family, kids, children, clean, safe, mild, general, normal, regular, everyone, all ages, famille, familie, familia"
)
COLOUR_NAMES = {
    "black": name_list("black, blacks, noir, noire, noires, schwarz, schwarze, negra, negras, negro, 黒"),
    "white": name_list("white, whites, blanc, blanche, blanches, weiss, weisse, blanca, blancas, blanco, 白"),
}
PROJECT_HEADINGS = name_list(
    "contributing, contribute, contribution, contributions, how to contribute, contribution guidelines, contributors,"
    "contributing guidelines, want to contribute, license, licence, licensing, install, installation, setup, usage,"
    "development, building, requirements, prerequisites, credits, acknowledgements, acknowledgments, references,"
    "sources, see also, further reading, table of contents, changelog, code of conduct, contribuer, mitmachen, lizenz,"
    "contribuir, licencia"
)
GAME_NOTE_HEADINGS = name_list(
    "rules, how to play, how to use, how it works, instructions, getting started, about, introduction, notes, tips,"
    "resources, links, contents, features, todo, to do, roadmap, authors, règles, regeln, reglas"
)
# Words in the name of a column that says something about a card, or says it again in another language.
REMARK_WORDS = frozenset(
    name_list(
        "answer, answers, correct, solution, response, responses, reply, punchline, hint, hints, explanation, why,"
        "reason, note, notes, comment, comments, remark, remarks, description, details, context, example, examples,"
        "source, sources, author, title, follow, followup, tip, tips, rules, instructions, errors, penalty, feedback,"
        "translation, option, options, réponse, antwort, respuesta, 答え, en, fr, de, es, ja, pt, english, french,"
        "german, spanish, japanese, français, deutsch, español"
    )
)
# Lists that describe cards, and so are not cards.
METADATA_LIST_NAMES = name_list(
    "tags, tag, keywords, labels, languages, language, langs, locales, categories, category, topics, themes, types,"
    "genres, levels, authors, contributors, credits, sources, links, answers, incorrect answers, wrong answers, hints,"
    "rules, instructions, notes, errors, langues, sprachen, kategorien, idiomas, categorías, etiquetas,"
    "タグ, カテゴリ, 言語"
)
OTHER_KNOWN_NAMES = name_list(
    "id, #, nr, number, index, type, level, difficulty, topic, theme, author, source, answer, correct answer, hint,"
    "content, email, email address, respondent, nom, nombre, 名前, note, comment, time, date, name, title, summary,"
    "body, description, réponse, antwort, respuesta, catégorie,"
    "kategorie, categoría, 答え, 番号"
)
SECTIONS = name_list(
    "category, topic, theme, section, group, round, level, catégorie, niveau, kategorie, thema, categoría, カテゴリ"
)
# A survey export's first column has one of these names, and its other columns are named by its questions.
SURVEY_NAMES = name_list(
    "timestamp, start time, horodateur, heure de début, zeitstempel, startzeit, marca temporal, hora de inicio,"
    "タイムスタンプ, 開始時刻"
)
CARD_LIST_NAMES = (*QUESTION_NAMES, *name_list("cards, items, cartes, karten, cartas, カード"))


def spellings(name: str) -> tuple[str, str]:
    """The name, and the name without a remark such as `(optional)` or `- max 120 characters`."""
    return normalize(name), normalize(re.split(r"[(\[（\n]| [-–] ", name[:120].strip(), maxsplit=1)[0])


@lru_cache(maxsize=2048)
def role_and_choice(name: str) -> tuple[ColumnRole, int]:
    """A column's role by its name alone, and which choice it holds if it holds only one."""
    for spelling in spellings(name):
        tokens = spelling.split()
        bare = " ".join(token for token in tokens if token not in FILLER_WORDS)
        for role, known in FLAG_NAMES.items():
            if bare in known:
                return role, 0
        side = "extended" if any(token in BACK_NAMES for token in tokens) else "standard"
        rest = " ".join(token for token in tokens if token not in FRONT_NAMES and token not in BACK_NAMES)
        if tokens and not rest:
            return ColumnRole(side), 0
        if found := ONE_CHOICE.fullmatch(rest):
            return ColumnRole(f"{side}_choices"), ORDINALS.get(found[2]) or int(found[2]) + 1
        for suffix, known in NAMES_BY_ROLE_SUFFIX.items():
            if rest in known and (rest != spelling or rest not in ("side", "face")):
                return ColumnRole(side + suffix), 0
    # An unknown name with an adult mark, such as `contains_nsfw`, is safer read as a flag than ignored.
    if is_adult_group(name) or has_adult_mark(name):
        return ColumnRole.ADULT, 0
    return (ColumnRole.SAFE if has_safe_mark(name) else ColumnRole.IGNORED), 0


def role_of(name: str) -> ColumnRole:
    return role_and_choice(name[:120])[0]


def question_name_rank(name: str) -> int:
    """How likely the name is to be the question's column. Lower is likelier."""
    order = ("standard", "standard text", *QUESTION_NAMES)
    return min(order.index(spelling) if spelling in order else len(order) for spelling in spellings(name))


def is_known(name: str) -> bool:
    return (
        role_of(name) != ColumnRole.IGNORED
        or normalize(name) in METADATA_LIST_NAMES
        or normalize(name) in OTHER_KNOWN_NAMES
    )


def is_our_header(headings: Iterable[str]) -> bool:
    """Whether these are the columns of one of our own tables, whose ids are those of cards."""
    spelt = set(map(normalize, headings))
    if "id" not in spelt:
        return False
    return bool(spelt & {"standard", "standard text"}) or (
        bool(spelt & {"extended", "extended text"}) and not spelt & set(QUESTION_NAMES)
    )


def mentions_question(name: str) -> bool:
    return any(token in QUESTION_NAMES for token in normalize(name).split())


def without_fillers(name: str) -> str:
    return " ".join(
        token
        for token in normalize(name).split()
        if not (token in FILLER_WORDS or token in QUESTION_NAMES or token in PARTY_GAME_NAMES)
    )


@lru_cache(maxsize=2048)
def has_adult_mark(name: str) -> bool:
    """Whether a name has a mark such as NSFW or 18+ anywhere in it, and does not deny it."""
    return bool(ADULT_MARK.search(NEGATED_ADULT_MARK.sub("", normalize(name))))


def has_safe_mark(name: str) -> bool:
    return bool(SAFE_MARK.search(normalize(name)) or NEGATED_ADULT_MARK.search(normalize(name)))


@lru_cache(maxsize=2048)
def is_adult_group(name: str) -> bool:
    """Whether the cards under this heading, sheet, key or category are for adults."""
    return has_adult_mark(name) or any(without_fillers(spelling) in ADULT_NAMES for spelling in spellings(name))


def is_only_adult_mark(name: str) -> bool:
    """Whether a line says "NSFW" or "Adult questions" and no more, and so cannot be a card."""
    name = name[:120].replace("#", "")
    rest = without_fillers(ADULT_MARK.sub("", normalize(name)))
    if has_adult_mark(name):
        return not rest or rest in ADULT_NAMES
    return rest in ADULT_NAMES and (rest not in COLOUR_NAMES["black"] or rest != normalize(name))


def has_adult_label(text: str) -> bool:
    """Whether a card is labelled, as in `Whose bed? (NSFW)`, which is more than mentioning the word."""
    labels = ("".join(found) for found in LABEL.findall(text[:400].strip()))
    return any(is_only_adult_mark(label) and not colour_of([label]) for label in labels)


def is_family_group(name: str) -> bool:
    return (
        without_fillers(name) in FAMILY_NAMES
        or normalize(name) in QUESTION_NAMES
        or (has_safe_mark(name) and len(name.split()) <= 3)
    )


def is_category(name: str) -> bool:
    """Whether this is one of the usual names of a list of cards, such as `Dares`, `Family` or `NSFW`."""
    return normalize(name) in PARTY_GAME_NAMES or is_family_group(name) or is_only_adult_mark(name)


def colour_of(groups: Iterable[str]) -> str:
    """`black` or `white` if one of the groups has that name, or else ""."""
    return next(filter(None, map(colour_named, groups)), "")


@lru_cache(maxsize=2048)
def colour_named(name: str) -> str:
    bare = re.sub(r"cards?$", "", without_fillers(spellings(name)[1]))
    return next((colour for colour, known in COLOUR_NAMES.items() if bare in known and not has_adult_mark(name)), "")


def is_about_project(name: str) -> bool:
    return normalize(name).lstrip("0123456789 ") in PROJECT_HEADINGS


def is_about_game(name: str) -> bool:
    return normalize(name).lstrip("0123456789 ") in GAME_NOTE_HEADINGS


@lru_cache(maxsize=2048)
def is_remark(name: str) -> bool:
    """Whether a column of this name describes or translates a card, as `Hint` and `French` do."""
    return not REMARK_WORDS.isdisjoint(normalize(name).split())
