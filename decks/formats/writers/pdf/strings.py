"""Every word that the PDF adds to the cards. The template gets them as data, already translated."""

from collections.abc import Callable
from typing import Any

from decks.pack import Kind, gettext_noop

Translate = Callable[[str], str]

LABELS = {
    "standard": gettext_noop("Standard"),
    "extended": gettext_noop("Extended"),
    "adult": gettext_noop("18+"),
    "target": gettext_noop("Target"),
    "answer": gettext_noop("Answer"),
    "name": gettext_noop("Name"),
    "score_pad": gettext_noop("Score pad"),
    "won": gettext_noop("Points won"),
    "lost": gettext_noop("Points lost"),
    "total": gettext_noop("Total"),
    "round": gettext_noop("Round"),
    "how_to_play": gettext_noop("How to play"),
    "target_hint": gettext_noop("Answer as the person with this number on the score pad."),
    "answer_hint": gettext_noop("One number a round. Cross out the last one."),
    "duplex": gettext_noop("Print at actual size, on both sides, flipping on the long edge."),
    "simplex": gettext_noop("Print at actual size."),
    "missing_title": gettext_noop("Some characters could not be printed"),
    "missing_text": gettext_noop(
        "No font on the computer that made this file has the characters below, so the cards show a box in their "
        "place. Install a font that covers them there, such as one of the Noto family, and make the file again."
    ),
    "missing_cards": gettext_noop("The cards affected, counting from the first in this file:"),
}
GAME_TITLES = {Kind.PERSONAL: gettext_noop("In Your Head"), Kind.NUMBER: gettext_noop("By the Numbers")}
RESERVED = gettext_noop("All rights reserved")

SUMMARIES = {
    Kind.PERSONAL: gettext_noop(
        "For 3 to 18 players. One of you answers personal questions as somebody else would, and the rest race to "
        "say who."
    ),
    Kind.NUMBER: gettext_noop(
        "For 3 to 6 players. Everyone but the Answerer answers one question with a number. From the numbers alone, "
        "the Answerer must find that question among dummies."
    ),
}
SET_UP, ROUND, SCORING, END = (
    gettext_noop("Setting up"),
    gettext_noop("A round"),
    gettext_noop("Scoring"),
    gettext_noop("The end"),
)
BLACK_CARDS = gettext_noop("Black cards, marked 18+, are for adults. Take them out unless everyone agrees to them.")
RULES = {
    Kind.PERSONAL: {
        SET_UP: (
            gettext_noop(
                "Write each player’s name beside a number on the score pad, and keep the Target cards with those "
                "numbers. With fewer than five players, add people whom you all know: they take no turns and never "
                "score."
            ),
            BLACK_CARDS,
            gettext_noop(
                "Put something safe to grab in the middle: it is the pawn. The host is questioned first. Shuffle the "
                "questions, and deal three to everyone else."
            ),
        ),
        ROUND: (
            gettext_noop("The questioned player shuffles the Targets and secretly draws one. It may be their own."),
            gettext_noop(
                "Starting on their left and going clockwise, each player asks a question from either side of a card "
                "in their hand, then discards that card. The asking goes round three times at most."
            ),
            gettext_noop("The questioned player answers briefly, as the Target would. There is no passing."),
            gettext_noop("As soon as you think that you know, even out of turn, grab the pawn and name the Target."),
            gettext_noop(
                "When the round is over, the Target card goes back, the next player on the left is questioned, and "
                "the others draw up to three cards. When the pile runs out, shuffle the discards."
            ),
        ),
        SCORING: (
            gettext_noop("A right guess ends the round. The guesser and the questioned player each win 1 point."),
            gettext_noop("After a wrong guess, put the pawn back. You neither ask nor guess again this round."),
            gettext_noop("If everyone guesses wrong, or the questions run out, the questioned player loses 1 point."),
        ),
        END: (
            gettext_noop(
                "The first to reach 10 points wins at once. Otherwise the game ends when everyone has been "
                "questioned twice, and the highest score wins."
            ),
            gettext_noop(
                "On a tie, the player with the lowest score counts to three, and the first of the tied players to "
                "grab the pawn wins."
            ),
        ),
    },
    Kind.NUMBER: {
        SET_UP: (
            gettext_noop(
                "Agree on the Standard sides, the red Extended sides, whose numbers are larger and more varied, or a "
                "mix. In a mix, the player on the Answerer’s left picks the correct card’s side."
            ),
            BLACK_CARDS,
            gettext_noop(
                "Shuffle the questions, and give everyone an Answer card and a pen. Pick the first Answerer at "
                "random. The others are the writers."
            ),
        ),
        ROUND: (
            gettext_noop(
                "Draw one card, the correct card, and show it to the writers alone. From now until it is found, "
                "nobody talks. Writers may pass each other notes on what the question means."
            ),
            gettext_noop(
                "Each writer answers from memory, with a number and nothing else. If someone cannot answer, draw "
                "another card instead."
            ),
            gettext_noop(
                "Each writer then draws two cards, keeps the one that best fits the numbers as their dummy, and puts "
                "the other back. Add two more dummies from the pile with three players, or one with four."
            ),
            gettext_noop(
                "Shuffle the dummies with the correct card, and lay them out. The Answerer looks at everyone’s "
                "numbers, and picks cards until the correct one is found."
            ),
            gettext_noop(
                "The correct card leaves the game, and the dummies are shuffled back in. The next player on the left "
                "becomes the Answerer."
            ),
        ),
        SCORING: (
            gettext_noop("A wrong pick gives 2 points to whoever chose that dummy. One from the pile pays nobody."),
            gettext_noop(
                "The Answerer wins 4 points on the first try, 3 on the second, 2 on the third, 1 on the fourth and "
                "none after that. This table is Parlour’s own."
            ),
        ),
        END: (
            gettext_noop(
                "The game ends when everyone has been the Answerer once, or twice if you agreed on that. The highest "
                "score wins, and tied players all win."
            ),
        ),
    },
}
CREDITS = {
    Kind.PERSONAL: gettext_noop(
        "After Gigamic’s game In Your Head, also sold as Focus. These rules are in our own words. Parlour is not "
        "affiliated with or endorsed by Gigamic."
    ),
    Kind.NUMBER: gettext_noop(
        "After a game by Toryo Hojo. The name By the Numbers is ours, and these rules are in our own words. Parlour "
        "is not affiliated with or endorsed by the game’s designer or its publisher."
    ),
}


def translated(kind: Kind, translate: Translate) -> dict[str, Any]:
    return {name: translate(label) for name, label in LABELS.items()} | {
        "game": translate(GAME_TITLES[kind]),
        "summary": translate(SUMMARIES[kind]),
        "makers": translate(CREDITS[kind]),
        "rules": [
            {"heading": translate(heading), "steps": [*map(translate, steps)], "ordered": heading in (SET_UP, ROUND)}
            for heading, steps in RULES[kind].items()
        ],
    }
