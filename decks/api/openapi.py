"""The description, parameters, responses and examples of each route in the OpenAPI document."""

from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema

from decks.api import pack_schema, request_serializers, response_serializers
from decks.formats.writers import FORMATS


def ref(name: str) -> dict[str, str]:
    return {"$ref": f"#/components/schemas/{name}"}


def path_id(name: str, example: str, title: str = "Example") -> OpenApiParameter:
    schema = {"type": "string", "pattern": "^[-a-zA-Z0-9_]+$"}
    return OpenApiParameter(name, schema, OpenApiParameter.PATH, examples=[OpenApiExample(title, example)])


PACK_REF = ref("Pack")
EXAMPLE_CARD = {
    "id": "k3x9q2",
    "adult": False,
    "standard": {"text": "How many countries have you slept in?", "range": [1, 15]},
    "extended": {"text": "How many kilometres was your longest drive?", "range": [100, 4000]},
}
EXAMPLE_DETAILS = {"title": "Road trip", "kind": "number", "language": "en", "tags": ["travel"], "license": "CC-BY-4.0"}
EXAMPLE_PACK = {
    "format": "parlour-pack",
    "format_version": 1,
    **EXAMPLE_DETAILS,
    "authors": ["maya"],
    "cards": [EXAMPLE_CARD],
}
EXAMPLE_ID = "q7m2xw9dk4c8ht3b"
EXAMPLE_EXPORT_URL = f"https://parlour.example.org/api/v1/decks/{EXAMPLE_ID}/export.json"
EXAMPLE_TIME = "2026-05-01T12:00:00Z"
EXAMPLE_COUNTS = {
    "authors": ["maya"],
    "version": 3,
    "card_count": 40,
    "adult_count": 2,
    "export_url": EXAMPLE_EXPORT_URL,
}
EXAMPLE_DECK = {
    "id": EXAMPLE_ID,
    **EXAMPLE_DETAILS,
    **EXAMPLE_COUNTS,
    "description": "For the back seat.",
    "audience": ["family"],
    "cover": {"colour": "blue", "pattern": "rings", "emblem": "suitcase"},
    "owner": "maya",
    "visibility": "public",
    "listed_version": 3,
    "translation_of": None,
    "translations": [],
    "likes": 12,
    "plays": 31,
    "created_at": EXAMPLE_TIME,
    "updated_at": EXAMPLE_TIME,
    "url": f"https://parlour.example.org/decks/{EXAMPLE_ID}/",
}
CARD_DECK_KEYS = ("id", "title", "kind", "language", "version", "license", "authors", "url")
EXAMPLE_LIBRARY_CARD = EXAMPLE_CARD | {"deck": {key: EXAMPLE_DECK[key] for key in CARD_DECK_KEYS}}
EXAMPLE_WRITTEN_DECK = EXAMPLE_DECK | {"skipped": [], "warnings": ["Unknown keys were ignored: “colour”."]}
EXAMPLE_VERSION = {
    "title": "Road trip",
    "note": "Ten more cards",
    "published_at": EXAMPLE_TIME,
    "approved_at": None,
    **EXAMPLE_COUNTS,
}
EXAMPLE_ERROR = {
    "code": "invalid",
    "detail": "Nothing was saved. Rows that cannot be cards: 1. Mend them, or add skip_bad=true.",
    "errors": [{"field": "text", "row": 7, "detail": "This is 312 characters long, and the limit is 300."}],
}

ERRORS = {
    400: "Refused. `errors` names the fields or rows.",
    401: "The token is missing, wrong or revoked.",
    403: "The token or its account may not do this.",
    404: "It does not exist, or you may not see it.",
    410: "The server has been restored from a backup. Start again without a cursor.",
    412: "The working copy has changed since it was read.",
    413: "The body is too large.",
    415: "The body’s `Content-Type` is not one that this route takes.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
}
BODY_ERRORS = (403, 413, 415)
DECK_ID = path_id("id", "by-the-numbers", "A starter deck")
NOT_MODIFIED = OpenApiResponse(description="What you hold is still current.")


def add_components(result: dict[str, Any], **kwargs: object) -> dict[str, Any]:
    """A drf-spectacular postprocessing hook that adds the token scheme and the pack's schemas."""
    token = {"type": "http", "scheme": "bearer", "description": "Make one in your account’s settings."}
    result["components"]["securitySchemes"] = {"token": token}
    result["components"]["schemas"] |= pack_schema.definitions("#/components/schemas/")
    result["components"]["schemas"]["LibraryCard"] = library_card_schema(result["components"]["schemas"])
    result["components"]["schemas"] |= single_card_schemas(result["components"]["schemas"])
    return result


def single_card_schemas(schemas: dict[str, Any]) -> dict[str, Any]:
    """The schemas of the bodies that are one card, or part of one."""
    card, side = schemas["Card"], schemas["Side"]
    keys = card["properties"]

    def nullable(properties: dict[str, Any], *but: str) -> dict[str, Any]:
        return {key: it if key in but else {"oneOf": [it, {"type": "null"}]} for key, it in properties.items()}

    warnings = {"type": "array", "items": {"type": "string"}, "description": "What was ignored, if anything."}
    changed = {key: schema for key, schema in keys.items() if key != "id"}
    changed |= {"standard": ref("SideChange"), "extended": ref("SideChange")}
    suggested = {key: keys[key] for key in ("adult", "standard", "extended")} | {
        "note": pack_schema.string_schema(300, description="A word to the authors."),
        "rewords": pack_schema.string_schema(40, description="The id of a published card that this is to replace."),
    }
    return {
        "WrittenCard": card | {"properties": keys | {"warnings": warnings}, "required": ["id", "adult", "standard"]},
        "SideChange": {"type": "object", "properties": nullable(side["properties"], "text")},
        "CardChange": {"type": "object", "properties": nullable(changed, "standard", "adult")},
        "SuggestedCard": card | {"properties": suggested},
    }


def library_card_schema(schemas: dict[str, Any]) -> dict[str, Any]:
    """The schema of a pack's card that also has a `deck`."""
    card, deck_keys = schemas["Card"], schemas["Deck"]["properties"]
    deck = {
        "type": "object",
        "description": "The deck that it is from, with what is needed to credit it.",
        "properties": {key: deck_keys[key] for key in CARD_DECK_KEYS},
        "required": list(CARD_DECK_KEYS),
    }
    return {**card, "properties": card["properties"] | {"deck": deck}, "required": [*card["required"], "deck"]}


def header(name: str, description: str, response: list[int | str] | bool = False) -> OpenApiParameter:
    return OpenApiParameter(name, str, OpenApiParameter.HEADER, description=description, response=response)


ETAG_HEADERS = [
    header("If-None-Match", "The `ETag` of the copy that you hold."),
    header("ETag", "Names this reply.", [200, 304]),
]


def example_response(schema: Any, description: str, example: object) -> OpenApiResponse:
    return OpenApiResponse(schema, description, [OpenApiExample("Example", example)])


def request_examples(example: object) -> list[OpenApiExample]:
    return [OpenApiExample("Example", example, request_only=True)]


def operation(
    name: str,
    tag: str,
    summary: str,
    description: str,
    responses: dict[Any, Any],
    *parameters: Any,
    errors: tuple[int, ...] = (),
    token: bool = False,
    **more: Any,
) -> Any:
    """An `extend_schema` decorator for one operation, with the error responses that all operations share."""
    has_id = any(getattr(parameter, "location", None) == OpenApiParameter.PATH for parameter in parameters)
    failures = {
        status: OpenApiResponse(
            response_serializers.ErrorSerializer,
            ERRORS[status],
            [OpenApiExample("A bad row", EXAMPLE_ERROR)] * (status == 400),
        )
        for status in sorted({400, 401, 429, *errors, *([404] if has_id else [])})
    }
    security: list[Any] = [{"token": []}] if token else [{"token": []}, {}]
    return extend_schema(
        operation_id=name,
        tags=[tag],
        summary=summary,
        description=description,
        parameters=[*parameters, header("Retry-After", "Seconds to wait.", [429])],
        responses=responses | failures,
        auth=security,
        **more,
    )


list_decks = operation(
    "list_decks",
    "Decks",
    "List decks",
    "The library, or with `mine` the decks that you write. Follow `next` until it is null.",
    {
        200: example_response(
            response_serializers.DeckPageSerializer, "A page of decks.", {"results": [EXAMPLE_DECK], "next": None}
        )
    },
    request_serializers.DecksQuery,
)
create_deck = operation(
    "create_deck",
    "Decks",
    "Make a deck",
    "A pack or an uploaded file becomes the working copy of a private deck. It has no version until you publish.",
    {
        201: example_response(
            response_serializers.WrittenDeckSerializer,
            "The new deck.",
            EXAMPLE_WRITTEN_DECK | {"version": None, "listed_version": None},
        )
    },
    request_serializers.ImportQuery,
    errors=BODY_ERRORS,
    token=True,
    request={"application/json": PACK_REF, "multipart/form-data": request_serializers.UploadSerializer},
    examples=request_examples(EXAMPLE_DETAILS | {"cards": [EXAMPLE_CARD]}),
)
get_deck = operation(
    "get_deck",
    "Decks",
    "Read a deck’s details",
    "A public or link deck needs no token, unless the library is for members.",
    {200: example_response(response_serializers.DeckSerializer, "The deck.", EXAMPLE_DECK)},
    DECK_ID,
)
change_deck = operation(
    "change_deck",
    "Decks",
    "Change a deck’s details or visibility",
    "Others see new details from the next version on. A public deck is listed once a moderator approves it.",
    {200: example_response(response_serializers.DeckSerializer, "The deck.", EXAMPLE_DECK)},
    DECK_ID,
    errors=BODY_ERRORS,
    token=True,
    request=request_serializers.DeckChangeSerializer,
    examples=request_examples({"visibility": "link"}),
)
delete_deck = operation(
    "delete_deck",
    "Decks",
    "Delete a deck",
    "It goes to its owner’s bin, under My decks, for 30 days.",
    {204: OpenApiResponse(description="Deleted.")},
    DECK_ID,
    errors=(403,),
    token=True,
)
get_draft = operation(
    "get_draft",
    "Writing",
    "Read the working copy",
    "For the deck’s authors. Send its `ETag` back as `If-Match`, so as not to write over somebody’s edits.",
    {200: example_response(PACK_REF, "The working copy.", EXAMPLE_PACK), 304: NOT_MODIFIED},
    DECK_ID,
    request_serializers.DraftQuery,
    *ETAG_HEADERS,
    errors=(403,),
    token=True,
)
replace_draft = operation(
    "replace_draft",
    "Writing",
    "Replace the working copy",
    "Cards that the pack lacks are deleted, and the editor can bring them back. Black cards stay if the account "
    "cannot see them, or if the pack’s `omitted_adult` says that they were left out. A pack that names its `side` "
    "leaves the other side alone.",
    {200: example_response(response_serializers.WrittenDeckSerializer, "The deck.", EXAMPLE_WRITTEN_DECK)},
    DECK_ID,
    request_serializers.ImportQuery,
    header("If-Match", "The `ETag` of the working copy that you started from."),
    header("ETag", "For the next `If-Match`.", [200]),
    errors=(*BODY_ERRORS, 412),
    token=True,
    request={"application/json": PACK_REF},
    examples=request_examples(EXAMPLE_DETAILS | {"cards": [EXAMPLE_CARD]}),
)
list_versions = operation(
    "list_versions",
    "Decks",
    "List a deck’s versions",
    "Newest first. Of a public deck, only its authors see versions that have not been approved.",
    {
        200: example_response(
            response_serializers.VersionPageSerializer,
            "A page of versions.",
            {"results": [EXAMPLE_VERSION], "next": None},
        )
    },
    DECK_ID,
    request_serializers.PageQuery,
)
publish = operation(
    "publish",
    "Writing",
    "Publish the working copy",
    "A public deck shows its last approved version until this one passes review.",
    {201: example_response(response_serializers.VersionSerializer, "The new version.", EXAMPLE_VERSION)},
    DECK_ID,
    errors=(*BODY_ERRORS, 412),
    token=True,
    request={"application/json": request_serializers.NewVersionSerializer},
    examples=request_examples({"note": "Ten more cards"}),
)
draw = operation(
    "draw",
    "Cards",
    "Draw cards",
    "One seed is one order, so rising offsets never repeat a card. Pin `version` to keep that across new versions.",
    {
        200: example_response(
            response_serializers.DrawSerializer,
            "The cards.",
            {"cards": [EXAMPLE_CARD], "seed": "friday", "version": 3, "remaining": 39},
        )
    },
    DECK_ID,
    request_serializers.DrawQuery,
    errors=(403,),
)
list_cards = operation(
    "list_cards",
    "Cards",
    "Find cards in the library",
    "Single cards from every listed deck. A page may be short or empty, so follow `next` until it is null.",
    {
        200: example_response(
            response_serializers.CardPageSerializer,
            "A page of cards.",
            {"results": [EXAMPLE_LIBRARY_CARD], "next": None},
        )
    },
    request_serializers.LibraryCardsQuery,
    errors=(403,),
)
list_changes = operation(
    "list_changes",
    "Mirroring",
    "Follow the library",
    "What became of listed decks since the cursor, moderation included. A deck comes once, with its last change.",
    {
        200: example_response(
            response_serializers.ChangePageSerializer,
            "The changes, oldest first.",
            {"results": [{"id": EXAMPLE_ID, "change": "changed"}], "cursor": "NDI.Zk3v", "more": False},
        )
    },
    request_serializers.ChangesQuery,
    errors=(410,),
)
get_pack_schema = operation(
    "get_pack_schema",
    "Cards",
    "The JSON Schema of a pack",
    "For editors and validators.",
    {200: OpenApiResponse(OpenApiTypes.OBJECT, "A JSON Schema, draft 2020-12.")},
)

EXPORTS = {
    "json": ("Export a pack", "Everything about a version. Any Parlour reads it back as it was."),
    "csv": ("Export CSV", "A card to a row, in UTF-8 with the mark that Excel needs."),
    "tsv": ("Export TSV", "Like CSV, with tabs."),
    "xlsx": ("Export a workbook", "A card to a row."),
    "txt": ("Export plain lines", "The questions alone, a card to a line, with a tab before the Extended side."),
    "pdf": ("Export cards to print", "Sheets with cut marks, and backs that line up when flipped on the long edge."),
}


def export(extension: str) -> Any:
    media_type = FORMATS[extension].media_type.partition(";")[0]
    if extension == "json":
        file = example_response(PACK_REF, "The pack.", EXAMPLE_PACK | {"version": 3, "omitted_adult": 2})
    else:
        file = OpenApiResponse(OpenApiTypes.STR if media_type.startswith("text/") else OpenApiTypes.BINARY, "The file.")
    missing = header("Parlour-Missing-Characters", "Code points that none of the server’s fonts has.", [200])
    return operation(
        f"export_{extension}",
        "Cards",
        *EXPORTS[extension],
        {(200, media_type): file, 304: NOT_MODIFIED},
        DECK_ID,
        *([request_serializers.PrintQuery, missing] if extension == "pdf" else [request_serializers.ExportQuery]),
        *ETAG_HEADERS,
        errors=(403,),
    )
