"""Inviting a list of people, each with a link of their own, and mailing the links."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum, auto

from allauth.account.models import EmailAddress
from django.core.mail import EmailMessage
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from accounts import invitations, mail
from accounts.branding import reading
from accounts.models import Invitation, User
from accounts.models.token import digest_of
from accounts.people_lists import Person


class Outcome(StrEnum):
    INVITED = auto()
    MAILED = auto()
    INVITED_ALREADY = auto()
    HAS_ACCOUNT = auto()
    LISTED_TWICE = auto()


@dataclass(frozen=True, slots=True)
class Result:
    person: Person
    outcome: Outcome
    link: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class Sending:
    """What an admin asked for, in one form."""

    by: User
    nonce: str  # the form's own. It is not stored, and no link can be worked out without it.
    site_url: str
    places: int = 1
    days: int = 7
    send_mail: bool = False
    renew: bool = False  # replace the links of those who were invited already


def invite_all(*, people: list[Person], sending: Sending) -> list[Result]:
    """Invite whoever has neither an account nor an invitation.

    The same form, sent again, makes and mails nothing more, and gives the same links.
    """
    results, seen = [], set()
    for person in people:
        results.append(Result(person, Outcome.LISTED_TWICE) if person.key in seen else invite_one(person, sending))
        seen.add(person.key)
    return results


@transaction.atomic
def invite_one(person: Person, sending: Sending) -> Result:
    User.objects.select_for_update().get(pk=sending.by.pk)  # a double tap's two requests take turns
    if person.email and EmailAddress.objects.filter(email=person.email, verified=True).exists():
        return Result(person, Outcome.HAS_ACCOUNT)
    outcome = Outcome.MAILED if person.email and sending.send_mail else Outcome.INVITED
    waiting = invitations.usable().filter(email=person.email, makes_admin=False)
    earlier = [each for each in waiting if Person(each.note, each.email).key == person.key]
    for invitation in earlier:
        if invitation.digest == digest_of(secret := secret_for(person, invitation.expires_at, sending)):
            return Result(person, outcome, link_to(secret, sending))
    # There may be any number of links for nobody in particular, or for a whole class.
    if earlier and (person.email or (person.name and sending.places == 1)):
        if not sending.renew:
            return Result(person, Outcome.INVITED_ALREADY)
        waiting.filter(pk__in=[each.pk for each in earlier]).delete()
    expires_at = timezone.now() + timedelta(days=sending.days)
    secret = secret_for(person, expires_at, sending)
    Invitation.objects.create(
        digest=digest_of(secret),
        made_by=sending.by,
        note=person.name,
        email=person.email,
        places=sending.places,
        expires_at=expires_at,
    )
    link = link_to(secret, sending)
    if outcome == Outcome.MAILED:
        mail.send_on_commit(compose(person.email, link, expires_at, sending.by), sending.by)
    return Result(person, outcome, link)


def secret_for(person: Person, expires_at: datetime, sending: Sending) -> str:
    """The time is part of it, so a link that was withdrawn or used is never made again."""
    made_of = f"{sending.nonce} {expires_at.timestamp()} {person.key}"
    return salted_hmac("accounts.invitation", made_of, algorithm="sha256").hexdigest()[:32]


def link_to(secret: str, sending: Sending) -> str:
    return sending.site_url + reverse("accounts:invitation", args=[secret])


def compose(address: str, link: str, expires_at: datetime, by: User) -> EmailMessage:
    branding = reading.current()
    context = {"site": branding.name, "sender": by.name, "link": link, "expires_at": expires_at}
    body = render_to_string("accounts/invitation_mail.txt", context)
    return EmailMessage(mail.subject(_("You are invited")), body, mail.sender(), [address])
