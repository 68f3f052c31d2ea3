"""What make.py stores: something of every kind that people keep on a server.

All but `play_games` run in the server's own shell. Those that return `(account, path, text)` say what a page must
show in every later release.
"""

import io
from datetime import UTC, datetime, time, timedelta

from PIL import Image

from tests.support.forms import submit
from tests.support.http_players import HttpPlayer, play


def write_decks():
    """Returns what the tests need to know of the decks."""
    from accounts import tokens
    from accounts.models import User
    from decks import publishing
    from decks.collaboration import coauthors, copying
    from decks.collaboration.suggestions import suggest
    from decks.drafts import authoring, card_edits
    from decks.library import favourites
    from decks.models import Visibility
    from decks.models.moderation import Review
    from decks.moderation import decisions, reporting, review
    from decks.pack import Card, Kind, License, Pack, Side

    author, reader, moderator = (User.objects.get(username=name) for name in ("author", "reader", "moderator"))

    def publish(deck, note, visibility):
        publishing.publish(deck=deck, by=deck.owner, note=note, visibility=visibility)
        for waiting in Review.objects.filter(deck=deck, state=Review.State.WAITING):
            review.approve(review=waiting, by=moderator)
        deck.refresh_from_db()

    def reword(deck, card, old, new):
        card_edits.save(deck=deck, edits=[card_edits.Edit(card, {"standard": new}, {"standard": [old]})], adult=True)
        deck.refresh_from_db()

    def report(deck, card, text):
        target = reporting.card_target(deck.latest.places.get(card__uid=card).card, version=deck.latest)
        case = reporting.file_report(target=target, ground="other", text=text, reporter=reader, source="reader")
        case.refresh_from_db()
        return case

    cards = [Card(Side(f"What did you see at stop {n}?"), Side(f"Who was at stop {n}?"), id=f"s{n}") for n in range(20)]
    cards += [
        Card(Side("Window or aisle?", ("Window", "Aisle | either")), id="choices"),
        Card(Side('Café, 喫茶店 or "<b>pub</b>" 🚗?'), id="letters"),
        Card(Side("Which night do you regret?"), adult=True, id="black"),
    ]
    details = {"description": "For long drives.", "tags": ("travel",), "license": License.BY, "authors": ("A club",)}
    trip = authoring.create_deck(owner=author, pack=Pack("Road trip", Kind.PERSONAL, tuple(cards), **details))
    publish(trip, "The first cards", Visibility.PUBLIC)
    reword(trip, "s0", "What did you see at stop 0?", "Where did you set off from?")
    publish(trip, "A better start", Visibility.PUBLIC)
    fork = copying.fork(version=trip.latest, by=reader, adult=False)
    authoring.update_details(deck=fork, title="Rail trip")
    publish(fork, "", Visibility.LINK)
    reword(trip, "s1", "What did you see at stop 1?", "What have you not published yet?")
    card_edits.delete(deck=trip, uids=["s2"], adult=True)
    suggest(deck=trip, card=Card(Side("Who packs the snacks?")), sender=reader)
    favourites.add(user=reader, deck=trip)
    decisions.take_down_card(case=report(trip, "s3", "It names somebody."), by=moderator, reason="It is private.")
    case = report(trip, "s4", "Nobody has answered this.")

    cards = [Card(Side(f"How many trips did you make in year {n}?", range=(0, 12)), id=f"y{n}") for n in range(40)]
    figures = authoring.create_deck(owner=author, pack=Pack("Travel figures", Kind.NUMBER, tuple(cards)))
    publish(figures, "", Visibility.LINK)
    coauthors.invite(deck=figures, name="reader", by=author)
    coauthors.accept(deck=figures, user=reader)

    return {
        "token": tokens.issue(user=author, name="A script", writes=True)[1],
        "decks": {"personal": trip.slug, "number": figures.slug, "fork": fork.slug},
        "open_report": case.pk,
        "notices": {user.username: [str(notice) for notice in user.notices.all()] for user in (author, reader)},
    }


def play_games(server, deck, **settings):
    """Plays one game to its end, saves the room as a group, and leaves the next game in its second round."""
    host = HttpPlayer.at(server, "Ana").sign_in("author")
    room = host.host(deck, turns=1, **settings)
    people = [host, *(HttpPlayer.at(server, name, room).join() for name in ("Bo", "Cy"))]
    assert people[1].move(people[1].look().form("add_card"), "How many maps do you own?") == ""
    over = play(people)
    recap = next(link.get("href") for link in over.all("a[href^='/games/']") if link.get("href") != "/games/")
    group = submit(host.client, room + "group/", name="Thursdays").headers["Location"]
    assert host.post(f"{recap}cards/", {"to": "group"}).status_code == 302
    assert host.move("again") == ""
    play(people, until=lambda page: page.phase != "over" and any(page.scores.values()))
    after_a_round = host.look().phase
    play(people, until=lambda page: page.phase != after_a_round)
    under_way = host.look().says("#status")
    page = play(people, until=lambda page: page.says("#status") != under_way)
    assert page.phase not in ("lobby", "over")
    return {
        "room": room,
        "recap": recap,
        "group": group,
        "phase": page.phase,
        "scores": page.scores,
        "cookies": {person.name: dict(person.client.cookies) for person in people},
    }


def share_decks():
    """A deck with tags, a source and a cover, its translation, and a collection."""
    from accounts.models import User
    from decks import covers, publishing
    from decks.collaboration import collection_edits, copying, side_by_side, translating
    from decks.drafts import authoring, card_edits, tagging, tidying
    from decks.models import Deck, Visibility
    from decks.pack import Audience, Card, Kind, Pack, Side

    author = User.objects.get(username="author")
    cards = (
        Card(Side("What is in your picnic basket?"), id="basket", tags=("food",), source="A family notebook"),
        Card(Side("Which hill would you climb again?"), id="hill", tags=("walks",)),
    )
    cover = covers.Cover(*(next(iter(table)) for table in (covers.COLOURS, covers.PATTERNS, covers.EMBLEMS)))
    pack = Pack("Days out", Kind.PERSONAL, cards, audience=(Audience.FAMILY,), cover=cover)
    deck = authoring.create_deck(owner=author, pack=pack)
    tagging.add(deck=deck, uids=["hill"], tags=["weekends"], adult=False)
    publishing.publish(deck=deck, by=author, visibility=Visibility.LINK)
    pair = tuple(tidying.Member(deck, card.id, card.standard.key) for card in cards)
    tidying.mark_distinct(different=[pair], token="stored")
    french = translating.start(original=deck, language="fr", title="En balade", by=author)
    edit = card_edits.Edit("basket", {"standard": "Que mets-tu dans ton panier ?"})
    side_by_side.save(deck=french, edits=[edit], by=author, adult=False)
    publishing.publish(deck=french, by=author, visibility=Visibility.LINK)
    copying.fork(version=french.latest, by=author, adult=False)
    spoilt = authoring.create_deck(owner=author, pack=Pack("Spoilt", Kind.PERSONAL, cards), taken_down=True)
    authoring.destroy_deck(deck=spoilt)
    collection = collection_edits.create(
        owner=author, title="Summer", decks=[deck, Deck.objects.get(title="Road trip")]
    )
    collection_edits.update(collection=collection, title="Summer", description="For July.", visibility=Visibility.LINK)
    return [
        ("reader", f"/decks/{deck.slug}/?tag=weekends", "Which hill would you climb again?"),
        ("reader", f"/decks/{deck.slug}/", "A family notebook"),
        ("reader", f"/decks/{french.slug}/", "Que mets-tu dans ton panier"),
        ("author", f"/decks/{french.slug}/translation/", "What is in your picnic basket?"),
        ("reader", collection.get_absolute_url(), "Days out"),
    ]


def gather_group():
    """A group's member, weekly evening and reply, with an invitation, a block and choices of notices."""
    from accounts import preferences
    from accounts.models import Channel, NoticeKind, User
    from play.models import Block, Evening, Group, Invite, InvitePreference, Membership
    from play.social import evenings, members, schedule

    users = User.objects.in_bulk(field_name="username")
    author, reader, group = users["author"], users["reader"], Group.objects.earliest("pk")
    members.join(group=group, user=reader)
    day = datetime.now(UTC).date() + timedelta(days=3)
    evenings.plan(group=group, by=author, day=day, at=time(20), zone="Europe/Paris", weekly=True)
    evenings.skip_week(group=group, by=author, day=day + timedelta(weeks=1))
    starts = schedule.usual_start(Evening.objects.get(), day)
    evenings.reply(group=group, user=reader, starts=starts, answer=Membership.Reply.YES)
    Invite.objects.create(sender=author, sender_name="Ana", recipient=users["moderator"], group=group)
    Block.objects.create(user=reader, blocked=users["admin"], name="Dimitra")
    InvitePreference.objects.create(user=reader, senders=InvitePreference.Senders.GROUPS)
    preferences.save(user=reader, muted={Channel.MAIL: [NoticeKind.DECK]}, quiet_hours=(time(22), time(7)))
    return [
        ("reader", "/groups/", "Thursdays"),
        ("author", group.get_absolute_url(), "Next evening · Every week"),
        ("author", group.get_absolute_url(), "1 person is coming."),
        ("author", f"{group.get_absolute_url()}cards/", "How many maps do you own?"),
        ("moderator", "/invitations/", "Ana invites you to join Thursdays"),
        ("reader", "/invitations/", "Dimitra"),
    ]


def set_up_site():
    """The site's own name, look and page, and a token with scopes that has a webhook. No host is allowed for that."""
    from accounts import tokens
    from accounts.branding import editing, logo
    from accounts.models import Scope, User
    from webhooks.models import Event, Format, Webhook

    editing.change_settings(name="The Club", colour="336699", announcement="Closed on Mondays.")
    editing.set_page(kind="privacy", text="We keep **very little**.")
    Image.new("RGB", (256, 256), "#336699").save(picture := io.BytesIO(), "PNG")
    editing.set_logo(pictures=logo.make_pictures(io.BytesIO(picture.getvalue())))
    author = User.objects.get(username="author")
    token, _ = tokens.issue(user=author, name="A chat bot", writes=True, scopes=(Scope.ROOMS, Scope.WEBHOOKS))
    Webhook.objects.create(
        user=author, token=token, url="https://bot.invalid/", events=[Event.GAME_FINISHED], format=Format.CHAT
    )
    return [("reader", "/privacy/", "We keep very little"), ("author", "/accounts/tokens/", "A chat bot")]
