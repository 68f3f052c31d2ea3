"""Adding, testing and removing a webhook, on the page and through the API."""

import pytest
from django.test import Client

from accounts import tokens
from accounts.models import Scope
from tests.support.http_players import Page
from webhooks import subscriptions
from webhooks.models import Delivery, Webhook

PAGE, API = "/accounts/webhooks/", "/api/v1/webhooks/"


@pytest.fixture
def browser(client, owner):
    client.force_login(owner)
    return client


def program(user, scopes=Scope.values, writes=True):
    secret = tokens.issue(user=user, name="Bot", writes=writes, scopes=scopes)[1]
    return Client(headers={"Authorization": f"Bearer {secret}"})


def post(client, path, **body):
    return client.post(path, body, content_type="application/json")


def test_the_page_adds_tests_and_removes_one_and_shows_its_secret_once(browser, receiver, run_jobs):
    form = {"url": receiver.url, "events": ["room.opened"], "format": "json"}
    [secret] = Page(browser.post(PAGE, form, follow=True).text).all("#secret")
    assert "You already have a webhook with this address." in browser.post(PAGE, form).text
    address = Webhook.objects.get().get_absolute_url()

    browser.post(f"{address}test/")
    run_jobs()
    assert [body["type"] for body in receiver.take(secret.text)] == ["webhook.test"]
    shown = browser.get(address).text + browser.get(PAGE).text
    assert "The receiver answered 200." in shown
    assert secret.text not in shown
    assert "hidden-path" not in shown

    browser.post(f"{address}test/")
    assert [browser.post(f"{address}remove/").url for _ in range(2)] == [PAGE, PAGE]
    run_jobs()
    assert (receiver.requests, Delivery.objects.count()) == ([], 0)


def test_a_refusal_names_the_allowed_hosts_and_keeps_what_was_typed(browser, receiver):
    page = Page(browser.post(PAGE, {"url": "https://bot.example", "events": ["room.opened"], "format": "chat"}).text)

    assert receiver.host in page.all(".errorlist")[0].text_content()
    assert page.all("[name=url]")[0].get("value") == "https://bot.example"


def test_webhooks_are_off_until_the_operator_names_a_host(browser, owner):
    assert "Webhooks are off" in browser.get(PAGE).text
    assert "Webhooks are off" in post(program(owner), API, url="https://bot.example/").json()["detail"]


def test_an_account_has_only_so_many(subscribe, owner, receiver):
    for _ in range(subscriptions.MAX_WEBHOOKS):
        subscribe(owner)

    assert "Remove one first" in post(program(owner), API, url=receiver.url).json()["detail"]


def test_the_api_adds_tests_and_removes_one(owner, receiver, run_jobs):
    api = program(owner)
    made = post(api, API, url=f"http://{receiver.host}").json()
    address = f"{API}{made['id']}/"
    assert len(made["events"]) == 5
    assert api.get(API).json()["results"] == [api.get(address).json()]
    assert made.keys() - api.get(address).json().keys() == {"secret", "url"}

    test = post(api, f"{address}test/").json()
    run_jobs()
    assert len(receiver.take(made["secret"])) == 1
    [logged] = api.get(f"{address}deliveries/").json()["results"]
    assert (logged["id"], logged["state"], logged["status"]) == (test["id"], "delivered", 200)
    assert [api.delete(address).status_code for _ in range(2)] == [204, 404]


def test_a_token_gains_nothing_by_a_webhook_and_takes_it_along_when_revoked(owner, receiver):
    for lacking in (program(owner, ["decks"]), program(owner, writes=False), program(owner, ["webhooks"])):
        assert post(lacking, API, url=receiver.url).status_code == 403
    api = program(owner, ["webhooks", "rooms"])
    assert "“games”" in post(api, API, url=receiver.url, events=["game.finished"]).json()["detail"]
    assert post(api, API, url=receiver.url).json()["events"] == ["room.opened"]

    owner.tokens.first().delete()
    assert not Webhook.objects.exists()


def test_nobody_else_reaches_a_webhook(webhook, stranger, client):
    page, address, api = webhook.get_absolute_url(), f"{API}{webhook.slug}/", program(stranger)
    assert (client.get(page).status_code, client.get(API).status_code) == (302, 401)
    client.force_login(stranger)
    client.post(f"{page}remove/")
    answers = [client.get(page), client.post(f"{page}test/"), api.get(address), api.delete(address)]
    answers += [api.get(f"{address}deliveries/"), post(api, f"{address}test/")]

    assert {answer.status_code for answer in answers} == {404}
    assert (api.get(API).json()["results"], Webhook.objects.count()) == ([], 1)
