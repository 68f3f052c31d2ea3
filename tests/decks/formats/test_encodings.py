"""Detecting a file's text encoding, and choosing one."""

import pytest

from decks.pack import PackError
from tests.support.import_files import cards, notices_text, read

LISTS = {
    "fr": ["Où dors-tu l’été ?", "Quel cœur as-tu brisé ?"],
    "fr-one-accent": ["Quel est ton plat préféré ?", "Qui chante faux ?"],
    "de": ["Wofür würdest du früh aufstehen?", "Wie groß ist dein Kühlschrank?"],
    "es": ["¿Qué soñaste ayer?", "¿Cuál es tu canción favorita?"],
    "pt": ["Qual é a sua canção preferida?", "O que você não come?"],
    "en": ["What’s your “phone voice” like?", "Tea – or £5?"],
    "pl": ["Jaką książkę czytałeś ostatnio?", "Gdzie chciałbyś mieszkać?"],
    "cs": ["Kterou knihu čteš před spaním?", "Co tě včera rozesmálo?"],
    "tr": ["En sevdiğin şarkı hangisi?", "Dün akşam ne yaptın?"],
    "lt": ["Kokią knygą skaitei vėliausiai?", "Kur norėtum gyventi žiemą?"],
    "ru": ["Какую книгу ты читал последней?", "Где ты хотел бы жить?"],
    "el": ["Ποιο είναι το αγαπημένο σου φαγητό", "Πού θα ήθελες να ζεις"],
    "he": ["מה האוכל האהוב עליך?", "איפה היית רוצה לגור?"],
    "ar": ["ما هو طعامك المفضل؟", "أين تريد أن تعيش؟"],
    "th": ["อาหารที่คุณชอบที่สุดคืออะไร", "คุณอยากไปเที่ยวที่ไหนมากที่สุด"],
    "ja": ["好きな食べ物は何ですか？", "最近笑ったのはいつですか？"],
    "zh": ["你最喜欢的食物是什么？", "你想住在哪个城市？"],
    "tw": ["你最喜歡的食物是什麼？", "你想住在哪個城市？"],
    "ko": ["가장 좋아하는 음식은 무엇인가요?", "어디에서 살고 싶나요?"],
}
SAVED = (
    "fr cp1252, fr-one-accent cp1252, de cp1252, es cp1252, pt cp1252, en cp1252, pl cp1250, cs cp1250, tr cp1254,"
    "lt cp1257, ru cp1251, el cp1253, he cp1255, ar cp1256, th cp874, ja cp932, zh gbk, tw cp950, ko cp949,"
    "fr mac_roman, de mac_roman, de cp850, fr utf-8-sig, ja utf-16, ja utf-16-le, ja utf-16-be,"
    "ru utf-16-le, fr utf-16-be, zh utf-16-le, fr utf-32"
)


@pytest.mark.parametrize(("language", "encoding"), [pair.split() for pair in SAVED.split(",")])
def test_two_questions_are_enough_to_tell_the_encoding(language, encoding):
    assert cards("\r\n".join([*LISTS[language], ""]).encode(encoding)) == LISTS[language]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n", "\u2028"])
def test_any_line_ending_will_do(ending):
    assert cards(ending.join(LISTS["fr"])) == LISTS["fr"]


def test_a_guessed_code_page_is_named_and_can_be_overruled():
    data = "Où?".encode("cp1252")
    assert "Windows-1252" in notices_text(read(data))
    assert cards(data, encoding="cp1250") == ["Oů?"]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_long_lists_first_accent_may_come_at_its_end(encoding):
    lines = [*(f"Who is number {n} in the queue at the old post office?" for n in range(5000)), *LISTS["fr"]]
    assert cards("\n".join(lines).encode(encoding)) == lines


@pytest.mark.parametrize("text", ["BMW or Citroën?", "ID3 tags or none?"])
def test_a_list_that_starts_like_a_binary_file_is_read(text):
    assert cards(text) == [text]


def test_letters_that_came_garbled_are_pointed_out():
    assert "Ã©tÃ©" in notices_text(read("Quel été ?".encode().decode("cp1252")))


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "no questions"),
        (b" \n\n", "no questions"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "neither text nor"),
        (b"%PDF-1.7\n1 0 obj\n", "Paste its questions"),
        (b"<!DOCTYPE html><p>Why?</p>", "Paste its questions"),
        (b"PK\x03\x04 cut short", "damaged"),
        ("Why?".encode("utf-16")[:-1], "not valid UTF-16"),
    ],
)
def test_what_is_no_list_is_refused_with_the_reason(data, reason):
    with pytest.raises(PackError, match=reason):
        read(data)
