"""The field devices on the status page and in the metrics."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from plc.core.field_places import relocated
from plc.host.device_report import Counts, DeviceReport
from plc.host.heartbeats import SUPERVISOR, parts_up
from plc.host.link import Link
from plc.host.messages import StatusReport
from plc.host.roles import ProcessRole
from plc.protocols.web.messages import Json

if TYPE_CHECKING:
    from prometheus_client import Metric


def device_reports(link: Link, status: StatusReport) -> list[DeviceReport]:
    """One for each of the program's devices. What a part that is down has said is no longer known."""
    up, told = parts_up(link.board), {report.name: report for report in status.devices}
    is_fresh = up.get(ProcessRole.FIELD.value) and up.get(SUPERVISOR)
    reports = []
    for device in link.interface.devices:
        if not (report := told.get(device.name)):
            device = relocated(device, link.options.devices)
            report = DeviceReport(
                device.name, device.tcp or device.rtu or "", device.unit, None, None, "", "", Counts()
            )
        reports.append(report if is_fresh else report._replace(online=None, write_failed=None, problem=""))
    return reports


def describe_device(report: DeviceReport) -> Json:
    counts, described = report.counts, report._asdict()
    del described["counts"]
    return described | {
        "requests": counts.requests,
        "errors": counts.errors,
        "latency_ms": counts.latency * 1000 if report.online and counts.latency is not None else None,
        "worst_latency_ms": counts.worst_latency * 1000 if counts.replies else None,
    }


def device_metrics(reports: list[DeviceReport]) -> Iterator[Metric]:
    from prometheus_client.core import CounterMetricFamily as Counter
    from prometheus_client.core import GaugeMetricFamily as Gauge
    from prometheus_client.core import SummaryMetricFamily as Summary

    by_device = ["device"]
    online = Gauge("plc_device_online", "1 while the device is known to answer", labels=by_device)
    failed = Gauge("plc_device_write_failed", "1 while the device refuses a write", labels=by_device)
    requests = Counter("plc_device_requests", "Requests to the device", labels=by_device)
    errors = Counter("plc_device_errors", "Requests and writes that failed", labels=["device", "kind"])
    latency = Summary("plc_device_latency_seconds", "From a request to its reply", labels=by_device)
    worst = Gauge("plc_device_worst_latency_seconds", "The slowest reply", labels=by_device)
    for report in reports:
        name, counts = [report.name], report.counts
        online.add_metric(name, bool(report.online))
        failed.add_metric(name, bool(report.write_failed))
        requests.add_metric(name, counts.requests)
        latency.add_metric(name, counts.replies, counts.total_latency)
        worst.add_metric(name, counts.worst_latency)
        for kind, count in counts.errors.items():
            errors.add_metric([report.name, kind], count)
    if reports:
        yield from (online, failed, requests, errors, latency, worst)
