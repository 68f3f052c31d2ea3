"""What the word filter stops, and what it lets through."""

import json
from pathlib import Path

import pytest

from play.word_filter import corrections, is_rude, word_lists

STARTER = Path(__file__).parents[2] / "decks/starter"
SIDES = ("standard", "extended")


def stopped(texts, language="en"):
    return [text.strip() for text in texts.split(",") if is_rude(text.strip(), language)]


def passed(texts, language="en"):
    return [text.strip() for text in texts.split(",") if not is_rude(text.strip(), language)]


def test_words_and_names_that_only_hold_a_rude_word_pass():
    assert not stopped("""
        Scunthorpe, Penistone, Essex, class, assassin, assess, cocktail, peacock, Hitchcock, Dickens, Dickinson,
        Dick Van Dyke, Moby Dick, Philip K. Dick, Matsushita, shiitake, therapist, grape, analysis, rapping, title,
        Peter, cocker spaniel, a blue tit, cum laude, Maine Coon, cul-de-sac,
        paint stripper, oilseed rape, 45s, the pen is red, it's hit, 455, 8008, A B C, *sigh*, **
    """)
    assert not stopped("concombre, député, calcul, habiter, gruyère râpé, baissée", "fr")
    assert not stopped("un pique-nique, mon p’tit frère, des carottes râpées, un baiser, Les Enfoirés", "fr")
    assert not stopped("ききちがい, さんまんこ, スヌード, 楽しいしね, シネマ", "ja")
    assert not stopped("ピエロ, イエロー, カフェラテ, がちんこ勝負, 裸足", "ja")
    assert not stopped("ファンタジー, アナログ, ブース, デブリ, ホモサピエンス", "ja")


def test_plain_dodges_are_caught():
    assert not passed("""
        FUCK, ｆｕｃｋ, fück, f*ck, sh1t, $hit, a55, b!tch, shiiiit, fuuck, cuntt, f u c k, s.h.i.t, a s s, fu ck,
        phuck, sh\u200bit, ѕhit, BigDick69, xXfuckXx, dickhead, Mr Dick, Dick Head, j3rk off, waaankeeer, 🖕,
        m3rde, enculé, encule, p u t e, ちんこ, チンコ, ﾁﾝｺ, ち ん こ, ち・ん・こ, お前死ね, セックスしたい
    """)


def test_the_names_that_pupils_try_first_are_caught():
    assert not passed("Hitler, Ben Dover, MikeHunt, Hugh Jass, Jean Cule, しね！, nique ta mère", "fr")


@pytest.mark.parametrize("room", ["en", "fr", "ja"])
def test_a_word_that_is_rude_in_one_language_is_read_by_the_words_around_it(room):
    assert not stopped("a bite to eat, the con of it, je suis en retard", room)
    assert not passed("ma bite, gros con, you retard", room)


def test_alone_such_a_word_is_read_in_the_rooms_language():
    assert stopped("bite, retard", "en") == ["retard"]
    assert stopped("bite, retard", "fr") == ["bite"]


def test_nothing_in_a_starter_deck_is_stopped_but_its_black_cards():
    packs = [json.loads(path.read_text()) for path in STARTER.glob("*.json")]
    cards = [(card, pack["language"]) for pack in packs for card in pack["cards"] if not card.get("adult")]
    sides = [(card[name], language) for card, language in cards for name in SIDES if name in card]
    texts = {(text, language) for side, language in sides for text in (side["text"], *side.get("choices", ()))}
    assert len(texts) > 3_000
    assert not [text for text, language in texts if is_rude(text, language)]


def test_the_package_still_gives_a_list_for_each_language():
    """It prints a warning, and returns no words, for a list that it cannot load."""
    assert word_lists.listed_entries() - corrections.MISSING >= {"bollocks", "enfoiré", "やりまん"}
