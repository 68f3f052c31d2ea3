"""Reading a file that has its cards in several languages: in columns side by side, or in a list for each."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from decks.formats.assemble import assemble
from decks.formats.import_result import GROUP_KEY, Adjustments, ImportResult
from decks.formats.readers import column_names, column_roles, language_names, sentences, tables
from decks.formats.rows import Column, ColumnRole, Location, ParsedFile, Row, as_list, join_truncated, make_notice
from decks.pack import Card, Kind, Pack, gettext_noop

MAX_LANGUAGES = 12


def split(source: ParsedFile) -> dict[str, ParsedFile]:
    """A file for each language, in which rows that translate each other have one place. Empty if it has only one."""
    files = {} if source.is_pack else split_columns(source) or split_lists(source)
    # A translator may delete the original's columns from our sheet.
    is_our_sheet = any(language_names.OUR_COLUMN.fullmatch(column.name) for column in source.columns.values())
    return files if (1 if is_our_sheet else 2) <= len(files) <= MAX_LANGUAGES else {}


def copy_of(source: ParsedFile, language: str, columns: dict[str, Column], rows: list[Row]) -> ParsedFile:
    """The file with these rows, and with `columns` in place of those that have their keys. Others are dropped."""
    kept = [replace(row, cells={columns[k].key: cell for k, cell in row.cells.items() if k in columns}) for row in rows]
    return replace(
        source,
        columns={column.key: column for column in columns.values()},
        rows=kept,
        details=source.details | {"language": language},
        notes=[note for note in source.notes if not is_about_columns(note.message)],
        left_out=list(source.left_out),
    )


def is_about_columns(message: str) -> bool:
    """Whether this is a reader's guess at the question's column, which the languages' names overrule."""
    return message in (column_roles.GUESSED_COLUMN_MESSAGE, column_roles.LISTS_MESSAGE, tables.GUESSED_HEADER_MESSAGE)


def split_columns(source: ParsedFile) -> dict[str, ParsedFile]:
    own: dict[str, dict[str, Column]] = defaultdict(dict)
    shared: dict[str, Column] = {}
    for key, column in source.columns.items():
        if (found := language_names.column(column.name)) and holds_words(source, key):
            own[found[0]][key] = Column(column.name, found[1], found[2])
        else:
            shared[key] = column
    own = {code: found for code, found in own.items() if any(c.role == ColumnRole.STANDARD for c in found.values())}
    unnamed = {key: shared.pop(key) for key in list(shared) if shared[key].role in language_names.TEXT_ROLES}
    if own and any(column.role == ColumnRole.STANDARD for column in unnamed.values()):
        # As in `Question, French`, where the first is in the file's own language.
        if (language := source.details.get("language", "en")) in own:
            return {}
        own = {language: unnamed} | own
    elif own:
        next(iter(own.values())).update(unnamed)
    if any(language_names.OUR_COLUMN.fullmatch(column.name) for column in source.columns.values()):
        shared |= {key: Column("id", ColumnRole.ID) for key in source.keys_named("id")}
    return {language: copy_of(source, language, columns | shared, source.rows) for language, columns in own.items()}


def holds_words(source: ParsedFile, key: str) -> bool:
    """Whether a column is empty or has words, unlike one that ticks which languages a card is available in."""
    texts = [text for row in source.rows[: column_roles.SAMPLE_SIZE] for text in as_list(row.cells.get(key, ()))]
    return not texts or (
        sentences.fraction(sentences.is_words, texts) >= 0.5 and not column_roles.is_flag_column(texts)
    )


def split_lists(source: ParsedFile) -> dict[str, ParsedFile]:
    """Split sheets or lists that are named after languages. Rows pair up by id, or by order if they are as many."""
    lists: dict[str, list[Row]] = defaultdict(list)
    languages = {part: language_of_list(part) for part in {row.place.part for row in source.rows}}
    for row in source.rows:
        if row.cells:
            groups = tuple(group for group in row.groups if not language_of_list(group))
            lists[languages[row.place.part]].append(replace(row, groups=groups))
    if "" in lists or len(lists) < 2:
        return {}
    id_keys = source.keys_named("id")
    by_id = {
        language: {next((row.cells[key] for key in id_keys if key in row.cells), ""): row for row in rows}
        for language, rows in lists.items()
    }
    if any("" in rows or len(rows) < len(lists[language]) for language, rows in by_id.items()):
        if len({len(rows) for rows in lists.values()}) > 1:
            source.add_notice(
                gettext_noop("The lists in each language differ in length and have no ids, so they cannot be paired.")
            )
            return {}
        by_id = {language: {str(at): row for at, row in enumerate(rows)} for language, rows in lists.items()}
    places = {uid: row.place for rows in reversed(by_id.values()) for uid, row in rows.items()}
    return {
        language: copy_of(source, language, source.columns, [replace(row, place=places[k]) for k, row in rows.items()])
        for language, rows in by_id.items()
    }


def language_of_list(part: str) -> str:
    found = (language_names.split(name) for name in part.split(" › "))
    return next((code for code, rest in found if code and (not rest or rest in column_names.CARD_LIST_NAMES)), "")


def nearest(languages: list[str], wanted: str) -> str:
    """The language among these that is `wanted`, or else a regional form of it, or else the first."""
    wanted = wanted.lower()
    return min(languages, key=lambda code: (code.lower() != wanted, code.split("-")[0] != wanted.split("-")[0]))


def without_untranslated(source: ParsedFile) -> ParsedFile:
    texts = {key for key, column in source.columns.items() if column.role in language_names.TEXT_ROLES}
    return replace(source, rows=[row for row in source.rows if row.problem or not texts.isdisjoint(row.cells)])


def assemble_all(
    files: dict[str, ParsedFile], *, title: str, kind: Kind | None, adjustments: Adjustments
) -> ImportResult:
    """Build the pack in `adjustments.language`, with the other languages as its translations.

    A card is black in all of them if it is in any.
    """
    filled = {code: without_untranslated(file) for code, file in files.items()}
    first = next((code for code, file in filled.items() if file.rows), next(iter(files)))
    language = nearest(list(files), adjustments.language or first)
    source = (filled if adjustments.language else files)[language]
    # A choice that was made for another language's column does not apply to this one's.
    roles = {name: role for name, role in adjustments.roles.items() if source.keys_named(name)}
    marks = frozenset(mark for mark in adjustments.black if mark[0] == GROUP_KEY or source.keys_named(mark[0]))
    main = assemble(source, title=title, kind=kind, adjustments=replace(adjustments, roles=roles, black=marks))
    cards, notices = dict(zip(main.places, main.pack.cards, strict=True)), list(main.notices)
    others: list[ImportResult] = []
    for code, file in filled.items():
        if code == language:
            continue
        options = Adjustments(left_out=adjustments.left_out)
        other = assemble(file, title=title, kind=main.pack.kind, adjustments=options)
        others.append(other)
        cards |= {at: replace(cards[at], adult=True) for at, card in by_place(other) if card.adult and at in cards}
        lost = [row.place for row in other.bad_rows] + [at for at in other.places if at not in cards]
        if lost and not adjustments.language:
            message = gettext_noop(
                "Rows in “%(language)s” that are faulty or have no original were left out: %(rows)s."
            )
            notices.append(make_notice(message, language=code, rows=join_truncated([at.number for at in lost])))

    def translation(other: ImportResult) -> Pack:
        paired = (replace(card, id=cards[at].id, adult=cards[at].adult) for at, card in by_place(other) if at in cards)
        return replace(other.pack, cards=tuple(paired))

    return replace(
        main,
        pack=replace(main.pack, cards=tuple(cards.values())),
        notices=tuple(notices),
        translations=tuple(pack for pack in map(translation, others) if pack.cards),
    )


def by_place(result: ImportResult) -> Iterator[tuple[Location, Card]]:
    return zip(result.places, result.pack.cards, strict=True)
