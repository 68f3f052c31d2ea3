"""The ASGI application: Django for HTTP, and Channels for WebSockets."""

import os

import django
from channels.routing import ProtocolTypeRouter

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django.setup(set_prefix=False)

from config.server.handler import Handler  # noqa: E402
from config.server.wrapper import wrap  # noqa: E402
from play.routing import lifespan, sockets  # noqa: E402

django_application = Handler()
application = wrap(ProtocolTypeRouter({"http": django_application, "websocket": sockets, "lifespan": lifespan}))
