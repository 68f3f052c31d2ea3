"""What people call their columns, keys and groups, in English, French, German, Spanish and Japanese."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from decks.formats.source import Role


@lru_cache(maxsize=2048)
def plain(name: str) -> str:
    """`minAge`, `Min. age` and `MIN_ÂGE` are all `min age`."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z0-9])", " ", name[:120])
    name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return " ".join(re.findall(r"(?:[^\W_]|[+#🔞])+", unicodedata.normalize("NFC", name)))


def words(names: str) -> tuple[str, ...]:
    return tuple(plain(name) for name in names.split(","))


FRONT = words("standard, front, recto, vorderseite, anverso, frente, estándar, 表, 表面, おもて, 標準, スタンダード")
BACK = words(
    "extended, back, verso, dos, étendu, étendue, rückseite, rueckseite, erweitert, reverso, dorso, extendida,"
    "extendido, reverse, definition, 裏, 裏面, うら, 拡張"
)
# The likeliest first, for a file that has several.
TEXT = words(
    "question, questions, question text, frage, fragen, fragetext, pregunta, preguntas, 質問, 質問文, 問題, 問題文,"
    "設問, 問い, お題, prompt, prompts, statement, statements, text, texte, texto, テキスト, 本文, card text, énoncé,"
    "affirmation, consigne, aussage, enunciado, afirmación, q, term, terme, begriff, término"
)
PARTS = {
    "": (*TEXT, "side", "face"),
    "_min": words("min, minimum, low, lowest, range min, min value, mínimo, 最小, 最小値, 下限"),
    "_max": words("max, maximum, high, highest, range max, max value, máximo, 最大, 最大値, 上限"),
    "_range": words("range, plage, fourchette, bereich, spanne, rango, 範囲"),
    "_choices": words("choices, options, choix, optionen, auswahl, antwortmöglichkeiten, opciones, 選択肢"),
}
ORDINALS = {
    name: at for run in ("abcdefghij", words("one, two, three, four, five, six")) for at, name in enumerate(run, 2)
}
ONE_CHOICE = re.compile(
    r"(options?|answers?|choices?|answer option|reponse|choix|antwort|auswahl|respuesta|opcion|選択肢|回答|答え)"
    r" ?#? ?([0-9]{1,2}|[a-j]|one|two|three|four|five|six)"
)
BLACK = words(
    "adult, adults, black, nsfw, 18+, +18, 18 +, 18 plus, over 18, r18, r 18, 🔞, explicit, mature, adulte, adultes,"
    "noir, noire, erwachsene, ab 18, fsk 18, schwarz, schwarze, adulto, adultos, negra, negro, 成人, 成人向け,"
    "大人向け, アダルト, 18禁, 黒, not safe work"
)
FLAGS = {
    Role.ADULT: BLACK,
    Role.SAFE: words("sfw, safe, safe work, family friendly, kid friendly, jugendfrei, tout public"),
    Role.AGE: words(
        "age, min age, minimum age, age min, age minimum, age limit, age rating, age restriction, mindestalter, alter,"
        "altersfreigabe, fsk, edad, edad mínima, 年齢, 対象年齢, 最低年齢, 年齢制限"
    ),
    Role.RATING: words("rating, maturity, audience"),
}
FILLERS = frozenset(words("is, card, cards, only, content, flag, flags, for, carte, karte, carta, pour, für, para"))
# Lists that describe cards, and so are not cards.
ABOUT = words(
    "tags, tag, keywords, labels, languages, language, langs, locales, categories, category, topics, themes, types,"
    "genres, levels, authors, contributors, credits, sources, links, answers, incorrect answers, wrong answers, hints,"
    "rules, instructions, notes, errors, langues, sprachen, kategorien, idiomas, categorías, etiquetas,"
    "タグ, カテゴリ, 言語"
)
OTHERS = words(
    "id, #, nr, number, index, type, level, difficulty, topic, theme, author, source, answer, correct answer, hint,"
    "content, note, comment, time, date, name, title, summary, description, réponse, antwort, respuesta, catégorie,"
    "kategorie, categoría, 答え, 番号"
)
# A survey's answers start with these, and its other columns are named by its own questions.
SURVEY = words(
    "timestamp, start time, horodateur, heure de début, zeitstempel, startzeit, marca temporal, hora de inicio,"
    "タイムスタンプ, 開始時刻"
)
CARD_LISTS = (*TEXT, *words("cards, items, cartes, karten, cartas, カード"))


def spellings(name: str) -> tuple[str, str]:
    """The name, and the name without a remark such as `(optional)` or `- max 120 characters`."""
    return plain(name), plain(re.split(r"[(\[（\n]| [-–] ", name[:120].strip(), maxsplit=1)[0])


@lru_cache(maxsize=2048)
def meaning(name: str) -> tuple[Role, int]:
    """A column's role by its name alone, and which choice it holds if it holds only one."""
    for spelling in spellings(name):
        tokens = spelling.split()
        bare = " ".join(token for token in tokens if token not in FILLERS)
        for role, known in FLAGS.items():
            if bare in known:
                return role, 0
        side = "extended" if any(token in BACK for token in tokens) else "standard"
        rest = " ".join(token for token in tokens if token not in FRONT and token not in BACK)
        if tokens and not rest:
            return Role(side), 0
        if found := ONE_CHOICE.fullmatch(rest):
            return Role(f"{side}_choices"), ORDINALS.get(found[2]) or int(found[2]) + 1
        for suffix, known in PARTS.items():
            if rest in known and (rest != spelling or rest not in ("side", "face")):
                return Role(side + suffix), 0
    # An unknown name with one of these in it, such as `contains_nsfw`, is safer as a flag that may be unclear.
    return (Role.ADULT if is_black_group(name) else Role.IGNORED), 0


def role_of(name: str) -> Role:
    return meaning(name[:120])[0]


def rank(name: str) -> int:
    """Of two columns that could be the text, the lower."""
    order = ("standard", "standard text", *TEXT)
    return min(order.index(spelling) if spelling in order else len(order) for spelling in spellings(name))


def is_known(name: str) -> bool:
    return role_of(name) != Role.IGNORED or plain(name) in ABOUT or plain(name) in OTHERS


def is_our_header(headings: Iterable[str]) -> bool:
    """Whether these are the columns of one of our own tables, whose ids are those of cards."""
    spelt = set(map(plain, headings))
    if "id" not in spelt:
        return False
    return bool(spelt & {"standard", "standard text"}) or (
        bool(spelt & {"extended", "extended text"}) and not spelt & set(TEXT)
    )


def mentions_text(name: str) -> bool:
    return any(token in TEXT for token in plain(name).split())


def is_black_group(name: str) -> bool:
    tokens = plain(name).split()
    if len(tokens) > 5 or name.rstrip().endswith(("?", "？")):
        return False
    if " ".join(token for token in tokens if token not in FILLERS and token not in TEXT) in BLACK:
        return True
    return bool({"nsfw", "18+", "+18", "18禁", "🔞"} & set(tokens)) and not {"no", "not", "non", "sans"} & set(tokens)
