"""The language that somebody reads in. A cookie says it, which pages and sockets read alike; an account keeps it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.i18n import set_language

from accounts.models import User


def switch(request: HttpRequest) -> HttpResponse:
    """Django's own view, which goes back to the page that the visitor was on."""
    code = request.POST.get("language", "")
    response = set_language(request)
    if code not in dict(settings.LANGUAGES):
        response.cookies.pop(settings.LANGUAGE_COOKIE_NAME, None)
    elif request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(language=code)
    return response


def choose_at_sign_in(request: HttpRequest, user: User) -> None:
    """A choice made in this browser wins over the account's, which wins over the browser's own preference."""
    if settings.LANGUAGE_COOKIE_NAME not in request.COOKIES and user.language in dict(settings.LANGUAGES):
        translation.activate(user.language)
    User.objects.filter(pk=user.pk).update(language=translation.get_language())


def set_cookie_if_needed(request: HttpRequest, response: HttpResponse) -> None:
    """Hands the account's language to a browser that would not pick it by itself."""
    if translation.get_language() != translation.get_language_from_request(request):
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            translation.get_language(),
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            httponly=settings.LANGUAGE_COOKIE_HTTPONLY,
            samesite=settings.LANGUAGE_COOKIE_SAMESITE,
        )
