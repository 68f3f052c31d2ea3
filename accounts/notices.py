from accounts.models import Notice, User


def notify(*, user: User, message: str, url: str = "", **params: str | int) -> Notice:
    """Tell someone. Mark `message` with `gettext_noop`, and put no card's text in it: the page at `url` shows that."""
    return Notice.objects.create(user=user, message=message, params=params, url=url)
