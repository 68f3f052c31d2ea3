"""Prometheus metrics. No label holds anything that a visitor chose."""

import os
import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from prometheus_client import REGISTRY, CollectorRegistry, Counter, Gauge, Histogram, generate_latest, multiprocess
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.models import User
from accounts.request_limits import Limits, Work
from config.server.types import Application, Message, Receive, Send
from decks.models import Deck
from jobs import queue

AREAS = {"": "home", "r": "rooms", "api": "api", "decks": "decks", "accounts": "accounts", "static": "static"}
CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8"

requests = Counter("parlour_requests", "HTTP requests answered.", ["area", "status"])
seconds = Histogram("parlour_request_seconds", "Time until an answer starts.", ["area"])
sockets = Gauge("parlour_sockets", "Open WebSockets.", multiprocess_mode="livesum")


def count_requests(app: Application) -> Application:
    async def count(scope: Message, receive: Receive, send: Send) -> None:
        if scope["type"] == "websocket":
            with sockets.track_inprogress():
                return await app(scope, receive, send)
        area, began = AREAS.get(scope["path"][1:].partition("/")[0], "other"), time.perf_counter()

        async def noted(message: Message) -> None:
            if message["type"] == "http.response.start":
                requests.labels(area, message["status"]).inc()
                seconds.labels(area).observe(time.perf_counter() - began)
            await send(message)

        return await app(scope, receive, noted)

    return count


class SiteCollector(Collector):
    """Collects the metrics that are read at each scrape, and are the same in every process."""

    def collect(self) -> Iterator[GaugeMetricFamily]:
        free = shutil.disk_usage(settings.PARLOUR_DATA).free
        yield GaugeMetricFamily("parlour_disk_free_bytes", "Room left where the data folder is.", free)
        up = False
        with suppress(DatabaseError):
            yield GaugeMetricFamily("parlour_accounts", "Accounts.", User.objects.count())
            yield GaugeMetricFamily("parlour_decks", "Decks, private ones too.", Deck.objects.count())
            jobs = GaugeMetricFamily("parlour_jobs", "Background jobs.", labels=["state"])
            for state, count in queue.counts().items():
                jobs.add_metric([state], count)
            yield jobs
            yield GaugeMetricFamily(
                "parlour_job_delay_seconds", "The longest wait of a job that is due.", queue.delay()
            )
            up = True
        yield GaugeMetricFamily("parlour_database_up", "1 if the database answers.", up)


@Limits(work=Work.PROBE)
@never_cache
def metrics_view(request: HttpRequest) -> HttpResponse:
    if not settings.PARLOUR_METRICS_TOKEN:
        raise Http404
    given, wanted = request.headers.get("Authorization", ""), f"Bearer {settings.PARLOUR_METRICS_TOKEN}"
    if not secrets.compare_digest(given.encode(), wanted.encode()):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(SiteCollector())
    if folder := os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        forget_dead_workers(Path(folder))
        multiprocess.MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REGISTRY)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE)


def forget_dead_workers(folder: Path) -> None:
    """Delete dead workers' gauge files, or their sockets would count as open for ever."""
    if os.name != "posix":
        return  # on Windows, signal 0 is Ctrl-C
    for file in folder.glob("gauge_live*.db"):
        try:
            os.kill(int(file.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            file.unlink(missing_ok=True)
