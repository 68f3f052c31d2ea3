"""The import page as a browser without JavaScript uses it."""

import lxml.html
from django.core.files.uploadedfile import SimpleUploadedFile

from decks.drafts import authoring
from decks.models import Deck
from tests.support.import_files import describe_card


class Preview:
    """The preview page and its form."""

    def __init__(self, client, content, name="", **fields):
        data = content.encode() if isinstance(content, str) else content
        given = {"file": SimpleUploadedFile(name, data)} if name else {"text": content}
        self.client, self.url = client, client.post("/decks/import/", given | fields).url
        self.load(client.get(self.url))

    def load(self, response):
        self.response = response
        if response.status_code == 200:
            self.form = lxml.html.fromstring(response.text).cssselect("#preview")[0]
            self.text = " ".join(self.form.text_content().split())
        return self

    def field(self, label):
        return next(found.for_element for found in self.form.cssselect("label[for]") if found.text == label)

    def send(self, **pressed):
        data = {}
        for name, value in self.form.form_values():
            data.setdefault(name, []).append(value)
        return self.load(self.client.post(self.url, data | pressed))

    def accept(self):
        return self.send(**{"import": ""})


def stored_cards(deck=None):
    decks = Deck.objects.filter(pk=deck.pk) if deck else Deck.objects.all()
    return [describe_card(card) for card in authoring.draft_as_pack(decks.get()).cards]
