"""Admins' Markdown as HTML. HTML in it stays text, and it loads no picture."""

from collections.abc import Sequence
from functools import lru_cache

from django.utils.html import urlize
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token


def render_text(_renderer: object, tokens: Sequence[Token], index: int, *_rest: object) -> str:
    """Escape a run of text, and make links of the web and email addresses in it, unless it is in a link already."""
    text = tokens[index].content
    if "." not in text or sum(token.nesting for token in tokens[:index] if token.tag == "a") > 0:
        return escapeHtml(text)
    return urlize(text, autoescape=True)


parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")
parser.add_render_rule("text", render_text)


@lru_cache(maxsize=4)
def render_line(text: str) -> SafeString:
    return SafeString(parser.renderInline(text))


def render_page(text: str, *, title: str) -> SafeString:
    """Render a page with one top heading: the one that the text starts with, or else `title`."""
    tokens = parser.parse(text)
    if not tokens or tokens[0].tag != "h1":
        tokens = parser.parse(f"# {title}") + tokens
    for token in tokens[3:]:  # after the heading's opening, text and closing
        token.attrs.pop("style", None)  # a column's alignment, which the Content Security Policy would refuse
        if token.tag == "h1":
            token.tag = "h2"
    return SafeString(parser.renderer.render(tokens, parser.options, {}))
