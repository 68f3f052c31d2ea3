import os

from channels.routing import ProtocolTypeRouter
from django.core.asgi import get_asgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
django_application = get_asgi_application()

from config.attending import attended  # noqa: E402
from play.routing import lifespan, sockets  # noqa: E402

application = attended(ProtocolTypeRouter({"http": django_application, "websocket": sockets, "lifespan": lifespan}))
