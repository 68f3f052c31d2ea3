"""The deck kind of By the Numbers."""

from decks.kinds.base import BLACK_CARDS, END, RANGE, ROUND, SCORING, SET_UP, DeckKind, PrintedGame
from decks.translation import gettext_noop

RULES = {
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
}

BY_THE_NUMBERS = DeckKind(
    key="number",
    title=gettext_noop("By the Numbers"),
    colour="#e0703a",
    extra=RANGE,
    wrong_extra_message=gettext_noop("A card for By the Numbers cannot have choices."),
    starter="by-the-numbers",
    measures=("answers", "replaced", "fools", "liked"),
    tagline=gettext_noop("Questions that each friend answers with a number."),
    example_question=gettext_noop("How many keys are you carrying?"),
    first_card_hint=gettext_noop(
        "Ask for a number that each friend knows about themselves, such as “How many keys are you carrying?”"
    ),
    printed=PrintedGame(
        summary=gettext_noop(
            "For 3 to 6 players. Everyone but the Answerer answers one question with a number. From the numbers alone, "
            "the Answerer must find that question among dummies."
        ),
        rules=RULES,
        credits=gettext_noop(
            "After a game by Toryo Hojo. The name By the Numbers is ours, and these rules are in our own words. "
            "Parlour is not affiliated with or endorsed by the game’s designer or its publisher."
        ),
        pieces="answer_cards",
        score_pad="row_per_round",
    ),
)
