"""The base API view, with its token authentication, permission, throttle and JSON parser."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from types import MappingProxyType
from typing import IO, Any, ClassVar

from django.conf import settings
from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.http import QueryDict
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from rest_framework import exceptions, serializers
from rest_framework.authentication import BaseAuthentication
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.renderers import BaseRenderer, JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

from accounts import ratelimit, tokens
from accounts.models import Scope, Token, User
from decks.api import idempotency
from decks.api.exceptions import APIError
from decks.formats.request_json import parse_json

MAX_SMALL_BODY_BYTES = 64 * 1024


def credentials(request: Request) -> tuple[str, str]:
    scheme, _space, secret = request.headers.get("Authorization", "").strip().partition(" ")
    return scheme.lower(), secret.strip()


class BearerTokenAuthentication(BaseAuthentication):
    """Authenticates by the `Authorization` header. Cookies are never read, so it is safe to allow any origin."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, secret = credentials(request)
        # Basic credentials are ignored, since they may be meant for a reverse proxy.
        if scheme in ("", "basic"):
            return None
        if scheme == "bearer" and (token := tokens.authenticate(secret)):
            return token.user, token
        if seconds := ratelimit.hit("api_anonymous", ratelimit.client_address(request)):
            raise exceptions.Throttled(seconds)
        if tokens.is_suspended(secret):
            raise APIError(401, _("This token’s account is suspended. The token works again once that is lifted."))
        raise APIError(401, _("This token is wrong or has been revoked. Send it as “Authorization: Bearer TOKEN”."))


def missing_scope(scope: Scope | None) -> APIError:
    message = _("This token lacks the scope “%(scope)s”. Make one that has it in your account’s settings.")
    return APIError(403, message % {"scope": scope})


def require_user(request: Request) -> User:
    if request.auth and not request.user.is_authenticated:
        raise missing_scope(request.parser_context["view"].scope)
    if not request.user.is_authenticated:
        raise APIError(401, _("This needs a token. Send it as “Authorization: Bearer TOKEN”."))
    return request.user


class HasTokenOrLibraryIsOpen(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        return not settings.PARLOUR_MEMBERS_ONLY or bool(require_user(request))


class HasWriteTokenOrReadOnly(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        if request.method in SAFE_METHODS or request.method not in view.allowed_methods:
            return True
        require_user(request)
        self.message = _("This token can only read.")
        return isinstance(request.auth, Token) and request.auth.writes


class HasScope(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        assert isinstance(view, BaseAPIView)
        if request.method not in view.allowed_methods or (view.visitors_may_read and request.method in SAFE_METHODS):
            return True
        require_user(request)
        if not view.is_in_scope(request):
            raise missing_scope(view.scope)
        return True


class RateLimitThrottle(BaseThrottle):
    """Throttles with the site's rate limiter. DRF's own throttles rewrite a list of timestamps on every request."""

    def allow_request(self, request: Request, view: APIView) -> bool:
        if request.user.is_authenticated:
            self.seconds = ratelimit.hit("api_token", str(request.user.pk))
        else:
            self.seconds = ratelimit.hit("api_anonymous", ratelimit.client_address(request))
        return not self.seconds

    def wait(self) -> int:
        return self.seconds


def check_rate(name: str, user: User) -> None:
    """Count one use of a limit that the account shares with its pages, or raise a 429 error."""
    if seconds := ratelimit.hit(name, f"user{user.pk}"):
        raise exceptions.Throttled(seconds)


class SmallJSONParser(BaseParser):
    """Parses a JSON body of up to 64 KB, for routes that take no cards."""

    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        data = stream.read(MAX_SMALL_BODY_BYTES + 1)
        if len(data) > MAX_SMALL_BODY_BYTES:
            raise APIError(413, _("This route takes a body of up to 64 KB."))
        return parse_json(data)


class IgnoreAcceptNegotiation(DefaultContentNegotiation):
    """Always picks the first renderer. The URL decides the format, so `Accept` cannot make a request fail."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class BaseAPIView(APIView):
    """A route that needs a token with its `scope`, or any token if that is None. Every subclass must set it.

    With `visitors_may_read`, reading needs no token, and one that lacks the scope sees what a visitor does.

    A POST with an `Idempotency-Key` runs in one transaction, which also stores its reply. A view that would hold the
    database for too long that way sets `stores_own_reply`, and calls `store_reply` inside the commit that counts.
    """

    scope: ClassVar[Scope | None]
    visitors_may_read = False
    stores_own_reply = False
    not_found_message = gettext_lazy("There is no such deck or version, or you may not see it.")
    forbidden_message = gettext_lazy("This account may not do that to this deck.")
    idempotent: idempotency.IdempotentRequest | None = None
    post: Callable[..., Response]

    authentication_classes = [BearerTokenAuthentication]
    permission_classes = [HasTokenOrLibraryIsOpen, HasScope, HasWriteTokenOrReadOnly]
    throttle_classes = [RateLimitThrottle]
    parser_classes = [SmallJSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = IgnoreAcceptNegotiation

    def is_in_scope(self, request: Request) -> bool:
        return self.scope is None or (isinstance(request.auth, Token) and self.scope in request.auth.scopes)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        if not self.is_in_scope(request):
            request.user = AnonymousUser()
        if request.method == "POST" and "POST" in self.allowed_methods and idempotency.HEADER in request.headers:
            self.idempotent = idempotent = idempotency.IdempotentRequest(request, credentials(request)[1])
            handler = partial(self.post_and_store, partial(self.post, request, *args, **kwargs))
            self.post = lambda *_args, **_kwargs: idempotent.run(handler)

    def post_and_store(self, post: Callable[[], Response]) -> Response:
        if self.stores_own_reply:
            return post()
        with transaction.atomic():
            response = post()
            self.store_reply(lambda: response)
        return response

    def store_reply(self, reply: Callable[[], Response]) -> None:
        if self.idempotent:
            self.idempotent.store(reply())

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        response.setdefault("Cache-Control", "private, no-cache")
        patch_vary_headers(response, ["Authorization"])
        return response


class DeckAPIView(BaseAPIView):
    """A route of decks, which the access module shows to visitors if they are public or shared by link."""

    scope = Scope.DECKS
    visitors_may_read = True


def validate(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """The validated data, or a `ValidationError`. The error for a bad choice lists the valid ones."""
    form = serializer(data=data)
    for field in form.fields.values():
        if isinstance(field, serializers.ChoiceField):
            field.error_messages["invalid_choice"] += f" ({', '.join(field.choices)})"
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)


@lru_cache(maxsize=64)
def validate_query(serializer: type[serializers.Serializer[Any]], query_string: str) -> Mapping[str, Any]:
    """Like `validate`, for a query that is often repeated. DRF copies every field for each serializer that it makes."""
    return MappingProxyType(validate(serializer, QueryDict(query_string)))
