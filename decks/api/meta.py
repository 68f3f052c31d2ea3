"""API views for the index, the schemas, the documentation page and unknown routes."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiYamlRenderer
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.site_urls import public_url
from decks.api import openapi, pack_schema
from decks.api.base import BaseAPIView, HasWriteTokenOrReadOnly
from decks.api.exceptions import APIError


@cache
def openapi_document() -> dict[str, Any]:
    document: dict[str, Any] = SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
    return document


@cache
def openapi_yaml() -> bytes:
    return bytes(OpenApiYamlRenderer().render(openapi_document()))  # type: ignore[no-untyped-call]


class DescriptionView(BaseAPIView):
    """Describes the API, and so needs no token even where the library is for members."""

    scope = None
    permission_classes = [HasWriteTokenOrReadOnly]


@extend_schema(exclude=True)
class IndexView(DescriptionView):
    def get(self, request: Request) -> Response:
        # The document also has the routes of the higher apps.
        paths = {
            path.split("/")[-2]: path for path in openapi_document()["paths"] if path.endswith("/") and "{" not in path
        }
        paths |= {name: reverse(f"api:{name}") for name in ("schema", "pack_schema", "docs")}
        return Response({name: public_url(request, path) for name, path in paths.items()})


@extend_schema(exclude=True)
class SchemaView(DescriptionView):
    def get(self, request: Request) -> HttpResponse:
        if request.query_params.get("format") == "yaml":
            return HttpResponse(openapi_yaml(), content_type="application/yaml")
        return Response(openapi_document())


@extend_schema_view(get=openapi.get_pack_schema)
class PackSchemaView(DescriptionView):
    def get(self, request: Request) -> Response:
        return Response(pack_schema.document())


@extend_schema(exclude=True)
class NotFoundView(BaseAPIView):
    scope = None

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        """Redirects a GET or HEAD that lacks its trailing slash.

        A write is not redirected, since a client would repeat it as a GET and see success.
        """
        last = request.path.rpartition("/")[2]
        if last and "." not in last and request.method in ("GET", "HEAD"):
            return HttpResponsePermanentRedirect(request.get_full_path(force_append_slash=True))
        return super().dispatch(request, *args, **kwargs)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        raise APIError(404, _("There is no such route. They are listed at /api/v1/docs/."))


@require_safe
def docs(request: HttpRequest) -> HttpResponse:
    routes = [
        {"method": method.upper(), "path": path} | operation
        for path, methods in openapi_document()["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "decks/api/docs.html", {"routes": routes, "root": public_url(request, reverse("api:index"))})
