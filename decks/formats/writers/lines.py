"""Writing plain text: only the questions, one card on each line, with a tab before the Extended side."""

from decks.pack import Pack


def write(pack: Pack) -> bytes:
    return "".join("\t".join(side.text for side in card.sides) + "\n" for card in pack.cards).encode()
