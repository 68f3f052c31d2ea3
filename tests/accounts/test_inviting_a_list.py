import pytest
from allauth.account.models import EmailAddress
from django.test import Client

from accounts import people_lists
from accounts.models import Invitation

ANA, BEN = ("", "ana@school.example"), ("", "ben@school.example")
NAMED = [("Ana Ruiz", "ana@school.example"), ("Ben O'Neil", "ben@school.example")]


@pytest.mark.parametrize(
    ("pasted", "people"),
    [
        ("ana@school.example, Ben@School.example;", [ANA, BEN]),
        ("ana@school.example ben@school.example", [ANA, BEN]),
        ("- mailto:ana@school.example\r\n\r\n2. \u200bben＠school.example.", [ANA, BEN]),
        ("'ana@school.example' and <ben@school.example>", [ANA, BEN]),
        ('To: Ana Ruiz <ana@school.example>; "Ben O\'Neil" <ben@school.example>', NAMED),
        ("First name\tLast name\tEmail\nAna\tRuiz\tana@school.example\nBen\tO'Neil\tben@school.example", NAMED),
        ("ana@school.example (Ana Ruiz)\nBen O'Neil - ben@school.example", NAMED),
        ("ana@school.example (Ana Ruiz), ben@school.example (Ben O'Neil)", NAMED),
        ('First name,Last name,Email\nAna,Ruiz,ana@school.example\n"Ben","O\'Neil","ben@school.example"', NAMED),
        ("Ana,ana@school.example,Ruiz\nBen,ben@school.example,O'Neil", NAMED),
        ("Ana Ruiz,ana@school.example\nben@school.example,Ben O'Neil", NAMED),
        ('"Ruiz, Ana" <ana@school.example>, ben@school.example', [("Ruiz, Ana", ANA[1]), BEN]),
        ("[ana@school.example](mailto:ana@school.example)", [ANA]),
        ("Ana, Ben", [("Ana", ""), ("Ben", "")]),
        ("Ruiz, Ana\n山田\t花子", [("Ruiz, Ana", ""), ("山田 花子", "")]),
        ("Ana Ruiz\nben@school.example", [("Ana Ruiz", ""), BEN]),
    ],
)
def test_a_list_is_read_as_people_paste_it(pasted, people):
    found = people_lists.read(pasted)
    assert ([(each.name, each.email) for each in found.people], found.bad_lines) == (people, [])


@pytest.fixture
def invite(client, admin):
    client.force_login(admin)
    return lambda note, **more: client.post("/accounts/invitations/", {"note": note, "places": 1, "days": 7} | more)


def outcomes(response):
    return [each.outcome for each in response.context["results"]]


def links(response):
    return [each.link for each in response.context["links"]]


@pytest.mark.parametrize(
    "bad", ["ben@school", "ben @school.example", "ben.school.example", "b.school.org, c@school.org", "x" * 61]
)
def test_a_bad_line_is_named_and_nobody_is_invited_until_it_is_mended(invite, bad):
    page = invite(f"ana@school.example\n\n{bad}").text
    assert "Line 3 is" in page
    assert f"ana@school.example\n\n{bad}</textarea>" in page
    assert not Invitation.objects.exists()


def test_without_mail_each_gets_a_link_and_sending_the_list_again_invites_nobody_twice(invite):
    pasted = "Ana\nben@school.example\nana"
    first, tapped_twice = (invite(pasted, nonce="one", send_mail="on") for _twice in range(2))
    assert outcomes(first) == ["invited", "invited", "listed_twice"]
    assert links(tapped_twice) == links(first)
    assert [Client().get(link).status_code for link in links(first)] == [302, 302]

    later = invite(f"{pasted}\nCho", nonce="two")
    assert outcomes(later) == ["invited_already", "invited_already", "listed_twice", "invited"]
    renewed = invite(f"{pasted}\nCho", nonce="two", renew="")
    assert [Client().get(link).status_code for link in links(first) + links(later)] == [404, 404, 302]
    assert Invitation.objects.count() == len(links(renewed)) == 3

    Invitation.objects.all().delete()
    assert set(links(invite(pasted, nonce="one"))).isdisjoint(links(first))


def test_with_mail_each_new_address_is_sent_its_link_once(invite, owner, settings, mailoutbox, run_jobs):
    settings.PARLOUR_MAIL, settings.ACCOUNT_SIGNUP_FIELDS = True, ["username*", "email*", "password1*"]
    EmailAddress.objects.create(user=owner, email="ben@school.example", verified=True)
    for _twice in range(2):
        response = invite("ana@school.example\nben@school.example\nCho", nonce="one", send_mail="on")
    run_jobs()

    assert outcomes(response) == ["mailed", "has_account", "invited"]
    (mail,) = mailoutbox
    assert (mail.to, mail.subject) == (["ana@school.example"], "[Parlour] You are invited")
    assert links(response)[0] in mail.body
    assert 'value="ana@school.example"' in Client().get(links(response)[0], follow=True).text


def test_a_link_for_a_whole_class_keeps_its_label(invite):
    invite("Year 9, autumn", places=30)
    assert list(Invitation.objects.values_list("note", "places")) == [("Year 9, autumn", 30)]
