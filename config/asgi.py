"""The ASGI application: Django for HTTP, and Channels for WebSockets."""

import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django_application = get_asgi_application()

from config.server.wrapper import wrap  # noqa: E402
from play.routing import lifespan, sockets  # noqa: E402

application = wrap(ProtocolTypeRouter({"http": django_application, "websocket": sockets, "lifespan": lifespan}))
