"""A message as a request's body: JSON for a program, or a line for a chat."""

import html
import json
import re
from collections.abc import Callable
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from webhooks.messages import Message
from webhooks.models import Delivery, Format

# A chat makes a mention of "@all", "#news" or "<@U1>", and a link of "https://…", "example.org" or "[…](…)".
BEFORE_MENTION_OR_LINK = re.compile(r"(?<=[@#<.。:/\]])(?=\S)")
ZERO_WIDTH_SPACE = "\u200b"
DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]#-]")
DISCORD_SUPPRESS_EMBEDS = 4


def build(delivery: Delivery, message: Message) -> bytes:
    if delivery.webhook.format == Format.CHAT:
        body = for_chat(message)
    else:
        body = {"type": delivery.event, "timestamp": delivery.created_at, "data": message.data}
    return json.dumps(body, cls=DjangoJSONEncoder, ensure_ascii=False).encode()


def for_chat(message: Message) -> dict[str, Any]:
    """One body for both services, each of which ignores the other's keys."""
    slack = {
        "text": line(message, lambda text: html.escape(text, quote=False)),
        "mrkdwn": False,
        "unfurl_links": False,
    }
    discord = {
        "content": line(message, lambda text: DISCORD_MARKUP.sub(r"\\\g<0>", text)),
        "allowed_mentions": {"parse": []},
        "flags": DISCORD_SUPPRESS_EMBEDS,
    }
    return slack | discord


def line(message: Message, escape: Callable[[str], str]) -> str:
    """The message's sentence and link. What people typed shows as they typed it, and does nothing."""
    texts = {name: escape(BEFORE_MENTION_OR_LINK.sub(ZERO_WIDTH_SPACE, text)) for name, text in message.texts.items()}
    return f"{message.line % texts} {message.url}".strip()
