import pytest
from django.test import Client

from tests.support.http_players import Page
from tests.support.server import PASSWORD

pytestmark = pytest.mark.django_db


def language_of(client, path="/accounts/login/"):
    return Page(client.get(path, follow=True).text).tree.get("lang")


def sign_in(client, user):
    user.set_password(PASSWORD)
    user.save(update_fields=["password"])
    assert client.post("/accounts/login/", {"login": user.username, "password": PASSWORD}).status_code == 302


@pytest.mark.parametrize(
    ("asked", "given"), [("fr-CA,en;q=0.5", "fr"), ("de,ja;q=0.8", "ja"), ("de", "en"), ("", "en")]
)
def test_the_language_follows_the_browser(asked, given):
    assert language_of(Client(headers={"accept-language": asked})) == given


def test_a_switch_outranks_the_browser_and_returns_to_the_page():
    client = Client(headers={"accept-language": "ja"})
    response = client.post("/language/", {"language": "fr"}, headers={"referer": "http://testserver/decks/?q=a"})
    assert response.url == "http://testserver/decks/?q=a"
    page = Page(client.get("/decks/").text)
    assert page.says(".languages [aria-current]") == "Français"
    assert "modèle d’IA" in page.says(".languages")
    assert page.says(".languages button") == "English Français 日本語"


@pytest.mark.parametrize("code", ["de", "", "fr-" + "x" * 50])
def test_a_language_that_is_not_offered_changes_nothing(client, owner, code):
    client.force_login(owner)
    client.post("/language/", {"language": "fr"})
    assert client.post("/language/", {"language": code}).status_code == 302
    owner.refresh_from_db()
    assert (owner.language, language_of(client)) == ("fr", "fr")


def test_a_choice_follows_its_account_to_another_browser(client, owner):
    client.force_login(owner)
    client.post("/language/", {"language": "fr"})
    elsewhere = Client(headers={"accept-language": "en"})
    sign_in(elsewhere, owner)
    assert language_of(elsewhere) == "fr"


def test_a_choice_made_just_before_signing_in_is_the_one_kept(client, make_user):
    user = make_user("maya", language="ja")
    client.post("/language/", {"language": "fr"})
    sign_in(client, user)
    user.refresh_from_db()
    assert (user.language, language_of(client)) == ("fr", "fr")


def test_the_libraries_speak_french_too():
    client = Client(headers={"accept-language": "fr"})
    assert "sont incorrects" in client.post("/accounts/login/", {"login": "nobody", "password": "wrong"}).text
    assert "trop court" in client.post("/accounts/signup/", {"username": "maya", "password1": "x"}).text
    assert "n’est pas un choix valide" in client.get("/api/v1/decks/?kind=odd").text.replace("'", "’")
