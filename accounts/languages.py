"""The interface language. Pages and sockets read it from a cookie, and an account stores it."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.views.i18n import set_language

from accounts.models import User


def switch(request: HttpRequest) -> HttpResponse:
    """Set the language with Django's `set_language` view, and save it to the account."""
    code = request.POST.get("language", "")
    response = set_language(request)
    if code not in dict(settings.LANGUAGES):
        response.cookies.pop(settings.LANGUAGE_COOKIE_NAME, None)
    elif request.user.is_authenticated:
        User.objects.filter(pk=request.user.pk).update(language=code)
    return response


def choose_at_sign_in(request: HttpRequest, user: User) -> None:
    """Activate a language and save it: this browser's choice, or else the account's, or else the browser's default."""
    if settings.LANGUAGE_COOKIE_NAME not in request.COOKIES and user.language in dict(settings.LANGUAGES):
        translation.activate(user.language)
    User.objects.filter(pk=user.pk).update(language=translation.get_language())


def set_cookie_if_needed(request: HttpRequest, response: HttpResponse) -> None:
    """Set the language cookie if the browser would not choose the active language by itself."""
    if translation.get_language() != translation.get_language_from_request(request):
        response.set_cookie(
            settings.LANGUAGE_COOKIE_NAME,
            translation.get_language(),
            max_age=settings.LANGUAGE_COOKIE_AGE,
            secure=settings.LANGUAGE_COOKIE_SECURE,
            httponly=settings.LANGUAGE_COOKIE_HTTPONLY,
            samesite=settings.LANGUAGE_COOKIE_SAMESITE,
        )
