"""Django with no middleware and one view that makes one query: the floor for a page's cost.

Usage: python -m bench.load.bare PORT WORKERS, with a Parlour server's environment, whose database it reads.
"""

import sys

import uvicorn
from django.conf import settings
from django.core.asgi import get_asgi_application
from django.http import HttpResponse
from django.urls import path


def view(request):
    from django.contrib.contenttypes.models import ContentType

    return HttpResponse(ContentType.objects.get(pk=1).model)


urlpatterns = [path("", view)]


def application():
    from config.settings import DATABASES

    apps = ["django.contrib.contenttypes"]
    settings.configure(DATABASES=DATABASES, INSTALLED_APPS=apps, ROOT_URLCONF=__name__, ALLOWED_HOSTS=["127.0.0.1"])
    return get_asgi_application()


if __name__ == "__main__":
    port, workers = map(int, sys.argv[1:])
    uvicorn.run("bench.load.bare:application", factory=True, port=port, workers=workers, log_level="error")
