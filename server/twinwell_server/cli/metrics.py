"""Prometheus metrics, on loopback only."""

from collections.abc import Iterator

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from ..errors import StartupError
from ..history.history import History
from ..logic.hub import Hub
from ..transport.gateway import Gateway

HOST = "127.0.0.1"


class _Figures(Collector):
    """Read on the HTTP thread, so it takes copies and changes nothing."""

    def __init__(self, hub: Hub, gateway: Gateway, history: History) -> None:
        self._hub, self._gateway, self._history = hub, gateway, history

    def collect(self) -> Iterator[Metric]:
        rooms = list(self._hub.lobby.rooms.values())
        for name, meaning, value in (
            ("connections", "Open connections", self._gateway.connections),
            ("members", "People and bots logged in", len(self._hub.people.by_token)),
            ("rooms", "Rooms", len(rooms)),
            ("rounds_in_play", "Rounds being played", sum(len(r.rounds.in_play) for r in rooms)),
            ("disk_jobs", "Disk work waiting", len(self._history.queue)),
        ):
            yield GaugeMetricFamily(f"twinwell_{name}", meaning, value)
        yield CounterMetricFamily("twinwell_rounds", "Rounds finished", self._history.rounds)
        refusals = CounterMetricFamily("twinwell_refusals", "Refusals", labels=["code"])
        for code, count in dict(self._hub.refusals).items():
            refusals.add_metric([code], count)
        yield refusals


def serve_metrics(port: int, hub: Hub, gateway: Gateway, history: History) -> str:
    """Returns the address to scrape."""
    registry = CollectorRegistry()
    ProcessCollector(registry=registry)
    registry.register(_Figures(hub, gateway, history))
    try:
        server, _ = start_http_server(port, HOST, registry)
    except OSError as error:
        raise StartupError(f"cannot serve metrics on port {port}: {error.strerror}") from error
    return f"http://{HOST}:{server.server_port}/metrics"
