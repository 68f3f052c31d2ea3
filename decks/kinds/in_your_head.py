"""The deck kind of In Your Head."""

from decks.kinds.base import BLACK_CARDS, CHOICES, END, ROUND, SCORING, SET_UP, DeckKind, PrintedGame
from decks.translation import gettext_noop

RULES = {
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
}

IN_YOUR_HEAD = DeckKind(
    key="personal",
    title=gettext_noop("In Your Head"),
    colour="#7c6ad6",
    extra=CHOICES,
    wrong_extra_message=gettext_noop("A card for In Your Head cannot have a range."),
    starter="in-your-head",
    measures=("chosen", "refused", "guessed", "liked"),
    tagline=gettext_noop("Questions that each friend would answer differently."),
    example_question=gettext_noop("What do you always overpack?"),
    first_card_hint=gettext_noop(
        "Ask something that each friend would answer differently, in a few words, such as "
        "“What do you always overpack?”"
    ),
    printed=PrintedGame(
        summary=gettext_noop(
            "For 3 to 18 players. One of you answers personal questions as somebody else would, and the rest race to "
            "say who."
        ),
        rules=RULES,
        credits=gettext_noop(
            "After Gigamic’s game In Your Head, also sold as Focus. These rules are in our own words. Parlour is not "
            "affiliated with or endorsed by Gigamic."
        ),
        pieces="target_cards",
        score_pad="row_per_player",
    ),
)
