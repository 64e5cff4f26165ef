"""The Write service."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Sequence
from typing import NoReturn

from asyncua import ua

from plc.core.admission import check_request, refuse_field_writes
from plc.core.names import write_to
from plc.core.queue import selector_busy
from plc.core.requests import Reason, Refused, Request, Write
from plc.host.messages import GetRoom
from plc.model.diagnostics import PlcError
from plc.model.program import Interface, Tag
from plc.protocols.opcua.context import Context
from plc.protocols.opcua.model import ProjectNode
from plc.protocols.opcua.repeated_writes import fitted, scans_needed
from plc.protocols.opcua.space import Space, role_needed
from plc.protocols.opcua.values import Form, variant_type
from plc.protocols.opcua.wire import (
    Attribute,
    Bad,
    Code,
    index_range,
    operations,
    statuses,
)
from plc.protocols.opcua.written_values import elements_of, stored_values

_CODES = {
    Reason.UNKNOWN: Code.BadNodeIdUnknown,
    Reason.READ_ONLY: Code.BadNotWritable,
    Reason.RANGE: Code.BadOutOfRange,
    Reason.BUSY: Code.BadResourceUnavailable,
    Reason.STATE: Code.BadInvalidState,
}


def as_bad(error: Bad | PlcError) -> Bad:
    if isinstance(error, Bad):
        return error
    return Bad(_CODES[error.reason] if isinstance(error, Refused) else Code.BadInvalidState, str(error))


def check_role(context: Context, node: ProjectNode) -> None:
    if context.role >= (needed := role_needed(node)):
        return
    advice = "" if context.session.account else ": sign in (--users)"
    if advice and needed.label == "operator":
        advice += ", or run with --allow-anonymous-writes"
    raise Bad(Code.BadUserAccessDenied, f"'{node.label}' needs the role {needed.label}{advice}")


def submit(context: Context, request: Request) -> asyncio.Future[int]:
    taken = context.link.submit(request)
    context.channel.writes[taken] = scans_needed(context.space.model.interface, request.writes)
    taken.add_done_callback(context.channel.writes.pop)
    return taken


async def write(context: Context, request: ua.WriteParameters) -> bytes:
    """The items that pass their own checks go to the scan as one request."""
    async with context.channel.turn:
        await context.channel.room_for(len(items := operations(request.NodesToWrite)))
        codes, accepted = await _check_all(context, items)
        interface = context.space.model.interface
        for place in await _without_room(context, accepted):
            del accepted[place]
            codes[place] = _CODES[Reason.BUSY]
        if not accepted:
            return statuses(codes)
        writes = tuple(each for part in accepted.values() for each in part.writes)
        presses = tuple(each for part in accepted.values() for each in part.presses)
        taken = submit(context, Request(fitted(interface, writes), presses, context.client))
    try:
        await taken
    except PlcError as error:
        context.note(bad := as_bad(error))
        codes = [bad.code if place in accepted else code for place, code in enumerate(codes)]
    return statuses(codes)


async def _check_all(context: Context, items: Sequence[ua.WriteValue]) -> tuple[list[int], dict[int, Request]]:
    """Each item's status, and the accepted ones by their places. An online change in between starts it again."""
    context.link.frame()
    space, codes = context.space, list[int]()
    accepted: dict[int, Request] = {}
    for place, item in enumerate(items):
        try:
            if (request := _checked(context, item)) is not None:
                accepted[place] = request
            codes.append(Code.Good)
        except (Bad, Refused) as error:
            context.note(as_bad(error), item.NodeId)
            codes.append(as_bad(error).code)
        await context.let_others_in()
    return (codes, accepted) if space is context.space else await _check_all(context, items)


async def _without_room(context: Context, parts: dict[int, Request]) -> list[int]:
    """The places of the presses that their selector cannot hold. The scan would refuse the other items with them."""
    presses = [(place, press.selector) for place, part in parts.items() for press in part.presses]
    if not presses or len(parts) == 1:
        return []
    try:
        room, busy = Counter(await context.link.ask(GetRoom())), []
    except Refused:  # the request itself will be told why
        return []
    for place, selector in presses:
        room[selector] -= 1
        if room[selector] < 0:
            context.note(as_bad(selector_busy(selector)))
            busy.append(place)
    return busy


def _checked(context: Context, item: ua.WriteValue) -> Request | None:
    space = context.space
    node = space.node_with(item.NodeId)
    is_variable = isinstance(node, ProjectNode) and node.defined and node.kind is ua.NodeClass.Variable
    if not (is_variable and item.AttributeId == Attribute.Value):  # a model's variable need not be readable
        space.source(node.key, item.AttributeId, context.role)
    if item.AttributeId != Attribute.Value or not isinstance(node, ProjectNode):
        raise Bad(Code.BadNotWritable, f"'{node.label if isinstance(node, ProjectNode) else node.name}' is read-only")
    if not node.is_writable:
        _refuse_read_only(space.model.interface, node)
    check_role(context, node)
    if item.Value.StatusCode is not None and not item.Value.StatusCode.is_good():
        raise Bad(Code.BadWriteNotSupported, f"a write to '{node.label}' must have a good status")
    given, part = item.Value.Value or ua.Variant(), index_range(item.IndexRange)
    return _to_tag(space, node, node.tag, given, part) if node.tag else _to_model(space, node, given, part)


def _refuse_read_only(interface: Interface, node: ProjectNode) -> NoReturn:
    if node.tag and node.tag.writable and not node.is_property:
        refuse_field_writes(interface, Request((write_to(interface, node.tag, ()),)))  # which names the device
        raise Bad(Code.BadNotWritable, f"'{node.label}' is read-only over OPC UA, by its AccessLevel in the model")
    raise Bad(Code.BadNotWritable, f"'{node.label}' is read-only")


def _to_tag(space: Space, node: ProjectNode, tag: Tag, given: ua.Variant, part: slice | None) -> Request:
    form = node.form or Form(variant_type(tag.type))
    elements = elements_of(given, tag, form)
    first = _first_element(tag, part, len(elements))
    values = stored_values(elements, tag, form)
    if tag.labels and space.is_enumeration(node) and not set(values) <= dict(tag.labels).keys():
        raise Bad(Code.BadOutOfRange, f"'{tag.name}' takes only the numbers of its enumeration")
    if node.press:
        number = int(values[0]) * (node.press.number or 1)
        checked = Request(presses=(node.press._replace(number=number),) if number else ())
    else:
        checked = Request((write_to(space.model.interface, first, values),))
    check_request(space.model.interface, checked)
    return checked


def _to_model(space: Space, node: ProjectNode, given: ua.Variant, part: slice | None) -> Request | None:
    """A variable that is no tag takes its value at once, since no scan will see it."""
    assert node.defined
    if part is not None:
        raise Bad(Code.BadWriteNotSupported, f"'{node.label}' is no tag, and is written whole")
    outcome = space.model_values.write(node.defined, given)
    if isinstance(outcome, bytes):
        space.model_values.keep(node.defined, outcome)
        return None
    writes: list[Write] = []
    for key, value in outcome:
        field = space.model.find(key)
        assert field
        assert field.tag
        if not field.tag.takes_writes(space.model.polls_field):
            _refuse_read_only(space.model.interface, field)
        writes += _to_tag(space, field, field.tag, value, None).writes
    return Request(tuple(writes))


def _first_element(tag: Tag, part: slice | None, count: int) -> Tag:
    if part is None:
        if count != tag.type.length:
            raise Bad(Code.BadTypeMismatch, f"'{tag.name}' takes {tag.type.length} elements, or an index range")
        return tag
    if part.stop > (tag.type.count or 0):
        raise Bad(Code.BadIndexRangeNoData, f"'{tag.name}' has {tag.type.count or 'no'} elements")
    if count != part.stop - part.start:
        raise Bad(Code.BadIndexRangeDataMismatch, f"the index range of '{tag.name}' does not hold {count} elements")
    return tag.element(part.start)
