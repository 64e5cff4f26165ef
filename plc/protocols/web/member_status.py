"""A system's members and links, on the status page and in the metrics."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from plc.core.requests import Mode
from plc.host.messages import Frame
from plc.model.program import Interface
from plc.model.program.members import Member, MemberLink, members_of
from plc.model.values import MILLISECOND
from plc.protocols.web.messages import Json

if TYPE_CHECKING:
    from prometheus_client import Metric


def describe_members(interface: Interface, frame: Frame) -> list[Json]:
    members, image = members_of(interface), frame.image
    return [
        {
            "name": member.name,
            "mode": Mode(member.shown_mode(image)).name,
            "reason": member.reason(image),
            "cycle_ms": member.interface.cycle / MILLISECOND,
            "unit": member.unit,
            "links": [{"to": members[link.target].name, **_link_state(member, link, frame)} for link in member.links],
        }
        for member in members
    ]


def _link_state(member: Member, link: MemberLink, frame: Frame) -> Json:
    """Nothing polls while the whole system stands still, so its links are not known then."""
    tags = {"online": link.device.online_tag, "write_failed": link.device.write_failed_tag}
    known = {key: name for key, name in tags.items() if name and frame.mode is Mode.RUN}
    state = {key: bool(frame.image[member.base + member.interface.tag(name).offset]) for key, name in known.items()}
    return {"device": link.device.name, **dict.fromkeys(tags), **state}


def members_in_fault(interface: Interface, frame: Frame) -> int:
    return sum(member.shown_mode(frame.image) == Mode.FAULT for member in members_of(interface))


def member_metrics(interface: Interface, frame: Frame) -> Iterator[Metric]:
    from prometheus_client.core import GaugeMetricFamily as Gauge

    modes = Gauge("plc_member_mode", "0 STOP, 1 RUN, 2 FAULT", labels=["member"])
    links = {
        "online": Gauge("plc_link_online", "1 while a link inside the system is answered", labels=["link"]),
        "write_failed": Gauge("plc_link_write_failed", "1 while a write over the link is refused", labels=["link"]),
    }
    for member in describe_members(interface, frame):
        modes.add_metric([member["name"]], Mode[member["mode"]])
        for link in member["links"]:
            for key, gauge in links.items():
                gauge.add_metric([f"{member['name']}.{link['device']}"], bool(link[key]))
    yield from (family for family in (modes, *links.values()) if family.samples)
