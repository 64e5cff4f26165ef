"""The ends of a chain that lie outside the program: who wrote, pressed, forced or loaded."""

from __future__ import annotations

from plc.core.alarms.actions import Order
from plc.core.causes.accounts import End, Origin
from plc.core.causes.cells import Aspect, Cell, Names
from plc.core.causes.scans import Scan, Scans
from plc.core.causes.wording import by
from plc.core.field_inputs import NOT_POLLED, PLANT
from plc.core.past.moment import Entry
from plc.core.requests import Write
from plc.core.system.core import PLANTS
from plc.ir.assembly import CALENDAR
from plc.model.datatypes import Quality
from plc.model.program import Selector, UnknownSignal

_DONE = {
    Order.ACKNOWLEDGE: "acknowledged",
    Order.COMMENT: "commented on",
    Order.SHELVE: "shelved",
    Order.SHELVE_ONCE: "shelved until it clears",
    Order.UNSHELVE: "unshelved",
}


def write_to(scan: Scan, cell: Cell) -> Origin | None:
    """The last one that the scan took."""
    for entry in reversed(scan.entered):
        for write in reversed(entry.request.writes) if entry.request else ():
            if _covers(entry, write, cell):
                return _written(entry, write, cell)
    return None


def _covers(entry: Entry, write: Write, cell: Cell) -> bool:
    tag = entry.interface.tag(write.tag)
    if cell.aspect is Aspect.QUALITY:
        count = len(write.values) or tag.type.length - write.start
        return tag.quality_offset is not None and 0 <= cell.offset - tag.quality_offset - write.start < count
    return 0 <= cell.offset - tag.offset - write.start * tag.type.width < len(write.values) * tag.type.width


def _written(entry: Entry, write: Write, cell: Cell) -> Origin:
    client, is_lost = entry.client, write.quality is Quality.BAD
    if client in (PLANT, PLANTS):
        return Origin(End.PLANT, f"{'failed in' if is_lost else 'set by'} the plant model", client, entry.place)
    if client == NOT_POLLED:
        return Origin(End.FIELD, "its field device was not being polled", client, entry.place)
    if client.startswith("field "):
        device = client.removeprefix("field ")
        text = f"no valid reading from the field device {device}" if is_lost else f"read from the field device {device}"
        return Origin(End.FIELD, text, client, entry.place)
    verb = "set" if cell.aspect is Aspect.QUALITY else "written"
    return Origin(End.WRITE, verb + by(client), client, entry.place)


def press_of(scan: Scan, selector: Selector) -> Origin | None:
    for entry in reversed(scan.entered):
        if entry.request and any(press.selector == selector.name for press in entry.request.presses):
            return Origin(End.PRESS, "pressed" + by(entry.client), entry.client, entry.place)
    return None


def alarm_action(scan: Scan, name: str) -> Origin | None:
    for entry in reversed(scan.entered):
        if entry.request and (action := entry.request.alarm_action) and name in action.names:
            return Origin(End.ALARM_ACTION, _DONE[action.order] + by(entry.client), entry.client, entry.place)
    return None


def is_force_of(entry: Entry, names: Names, cell: Cell) -> bool:
    if entry.kind != "force":
        return False
    try:
        signal = names.program.signal(entry.event["signal"])
    except UnknownSignal:
        return False
    is_quality = cell.aspect is Aspect.QUALITY
    start, size = (signal.quality_offset, signal.type.length) if is_quality else (signal.offset, signal.type.size)
    return start is not None and 0 <= cell.offset - start < size


def forced_by(entry: Entry | None) -> Origin:
    if entry is None:
        return Origin(End.FORCE, "forced before the known past begins")
    return Origin(End.FORCE, "forced" + by(entry.client), entry.client, entry.place)


def force_on(scans: Scans, scan: Scan, cell: Cell) -> Origin:
    return forced_by(scans.last_event(scan.place, lambda entry: is_force_of(entry, scan.names, cell)))


def between_scans(entries: list[Entry], names: Names, cell: Cell) -> Origin | None:
    """The last of these events that can have changed a cell which is not forced."""
    for entry in reversed(entries):
        who = by(entry.client), entry.client, entry.place
        if entry.kind == "load":
            return Origin(End.ONLINE_CHANGE, "given by an online change" + who[0], *who[1:])
        if entry.kind == "restore":
            return Origin(End.RESTORE, "restored from a snapshot" + who[0], *who[1:])
        if is_force_of(entry, names, cell):
            return Origin(End.RELEASE, "back at its own value, since its force was released" + who[0], *who[1:])
        if entry.kind == "calendar" and cell.whole.name.endswith(CALENDAR):
            return Origin(End.CALENDAR, "the setting of the date and time" + who[0], *who[1:])
        if entry.kind == "mode" and cell.whole.name == f"{entry.event.get('member')}.$mode":
            return mode_set_by(entry)
    return None


def mode_set_by(entry: Entry) -> Origin:
    reason = f" ({entry.event['reason']})" if entry.event.get("reason") else ""
    return Origin(End.MODE, f"put in {entry.event['mode']}{by(entry.client)}{reason}", entry.client, entry.place)


def safe_value(entry: Entry | None, whose: str) -> Origin:
    """`entry` is the change of mode."""
    if entry is None or entry.event["mode"] == "RUN":
        return Origin(End.SAFE, f"its safe value, since {whose} is not running")
    return Origin(End.SAFE, f"its safe value, since {whose} was {mode_set_by(entry).text}", entry.client, entry.place)
