"""The base API view, with its token authentication, permission, throttle and JSON parser."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _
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
from accounts.models import Token, User
from decks.api.exceptions import APIError
from decks.formats.request_json import parse_json

MAX_SMALL_BODY_BYTES = 64 * 1024


class BearerTokenAuthentication(BaseAuthentication):
    """Authenticates by the `Authorization` header. Cookies are never read, so it is safe to allow any origin."""

    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").strip().partition(" ")
        # Basic credentials are ignored, since they may be meant for a reverse proxy.
        if scheme.lower() in ("", "basic"):
            return None
        if scheme.lower() == "bearer" and (token := tokens.authenticate(secret.strip())):
            return token.user, token
        if seconds := ratelimit.hit("api_anonymous", ratelimit.client_address(request)):
            raise exceptions.Throttled(seconds)
        if tokens.is_suspended(secret.strip()):
            raise APIError(401, _("This token’s account is suspended. The token works again once that is lifted."))
        raise APIError(401, _("This token is wrong or has been revoked. Send it as “Authorization: Bearer TOKEN”."))


def require_user(request: Request) -> User:
    if not request.user.is_authenticated:
        raise APIError(401, _("This needs a token. Send it as “Authorization: Bearer TOKEN”."))
    return request.user


class HasWriteTokenOrReadOnly(BasePermission):
    def has_permission(self, request: Request, view: APIView) -> bool:
        if request.method in SAFE_METHODS or request.method not in view.allowed_methods:
            return True
        require_user(request)
        self.message = _("This token can only read.")
        return isinstance(request.auth, Token) and request.auth.writes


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
    authentication_classes = [BearerTokenAuthentication]
    permission_classes = [HasWriteTokenOrReadOnly]
    throttle_classes = [RateLimitThrottle]
    parser_classes = [SmallJSONParser]
    renderer_classes = [JSONRenderer]
    content_negotiation_class = IgnoreAcceptNegotiation

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        # DRF would treat a chunked body, which has no Content-Length, as empty.
        if "Transfer-Encoding" in request.headers:
            request.META["CONTENT_LENGTH"] = str(len(request.body))

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        response.setdefault("Cache-Control", "private, no-cache")
        patch_vary_headers(response, ["Authorization"])
        return response


def validate(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    """The validated data, or a `ValidationError`. The error for a bad choice lists the valid ones."""
    form = serializer(data=data)
    for field in form.fields.values():
        if isinstance(field, serializers.ChoiceField):
            field.error_messages["invalid_choice"] += f" ({', '.join(field.choices)})"
    form.is_valid(raise_exception=True)
    return dict(form.validated_data)
