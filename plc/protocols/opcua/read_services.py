"""The Read and HistoryRead services."""

from __future__ import annotations

import itertools
import time
from collections.abc import Sequence
from dataclasses import replace

from asyncua import ua

from plc.host.messages import Frame
from plc.protocols.opcua import limits
from plc.protocols.opcua.context import Context
from plc.protocols.opcua.event_history import read_events
from plc.protocols.opcua.kept_reads import ReadList
from plc.protocols.opcua.model import ProjectNode
from plc.protocols.opcua.read_items import Item, Moment
from plc.protocols.opcua.read_requests import ReadRequest
from plc.protocols.opcua.space import check_readable
from plc.protocols.opcua.wire import (
    Bad,
    Code,
    Id,
    array,
    byte_string,
    check_response_size,
    extension_object,
    index_range,
    int64,
    operations,
    part_of,
    results,
    ticks,
    uint32,
    value_mask,
)

_ITEMS_A_STEP = 100
_QUICK_NEW_ITEMS = 2000  # making the rows of a longer list holds others up, which pays only if it is repeated
_NO_DATA = bytes(3)
_HISTORY_DATA = Id.HistoryData_Encoding_DefaultBinary
_HISTORY_PAGE_BYTES = 1 << 18


async def read(context: Context, request: ReadRequest) -> bytes:
    if request.max_age < 0:
        raise Bad(Code.BadMaxAgeInvalid)
    if not request.reads_the_project:
        return await _read(context, request)
    async with context.channel.turn:
        await context.channel.earlier_writes()
        return await _read(context, request)


async def _read(context: Context, request: ReadRequest) -> bytes:
    operations(request.targets)
    value_mask(request.timestamps)
    wanted = await _read_list(context, request)
    if wanted.is_about_alarms:
        await context.space.conditions.catch_up()
    frame = context.link.frame()
    while wanted.space is not context.space:  # an online change has moved the tags
        wanted, frame = await _read_list(context, request), context.link.frame()
    for reason in wanted.refusals:
        context.link.note_refusal(context.client, reason)
    if wanted.is_quick and (wanted.is_repeated or len(wanted.items) <= _QUICK_NEW_ITEMS):
        return wanted.reply(frame, context.shared.frames, ticks(time.time()))
    return await _in_slices(context, wanted, frame)


async def _read_list(context: Context, request: ReadRequest) -> ReadList:
    kept, space, role = context.shared.kept_reads, context.space, context.role
    if wanted := kept.find(space, role, request.encoded):
        return wanted
    items: list[Item] = []
    for start in range(0, len(request.targets), _ITEMS_A_STEP):
        items += kept.items(space, role, request.targets[start : start + _ITEMS_A_STEP])
        await context.let_others_in()
        if space is not context.space:  # nothing more of the old program may be kept
            return await _read_list(context, request)
    return kept.add(space, role, request, items)


async def _in_slices(context: Context, wanted: ReadList, frame: Frame) -> bytes:
    """All from one scan, even though later frames arrive between the slices."""
    frame = replace(frame, serial=-1, scan=context.link.system(frame).scans)  # the count of an old frame stands still
    times, now = context.space.change_times, ticks(time.time())
    moment, values, size = Moment(frame, times, int64(now), wanted.timestamps), [], 0
    for item in wanted.items:
        values.append(moment.data_value(item))
        check_response_size(size := size + len(values[-1]))
        if context.has_had_its_turn() and len(values) < len(wanted.items):
            if moment.change_times is times:
                moment.change_times = times.snapshot()
            await context.let_others_in()
    return results(values)


async def history_read(context: Context, request: ua.HistoryReadParameters) -> bytes:
    details = request.HistoryReadDetails
    if type(details) is ua.ReadEventDetails and not request.ReleaseContinuationPoints:  # its subtypes ask for more
        return await _event_history(context, details, operations(request.NodesToRead))
    if request.TimestampsToReturn == ua.TimestampsToReturn.Neither and not request.ReleaseContinuationPoints:
        raise Bad(Code.BadTimestampsToReturnInvalid)
    value_mask(request.TimestampsToReturn)

    def result(target: ua.HistoryReadValueId) -> bytes:
        try:
            if request.ReleaseContinuationPoints:
                raise Bad(Code.Good)
            return _history(context, request, target)
        except Bad as bad:
            return _no_history(context, bad, target)

    async with context.channel.turn:
        await context.channel.earlier_writes()
        context.catch_up()
        return await context.each(request.NodesToRead, result)


def _no_history(context: Context, bad: Bad, target: ua.HistoryReadValueId) -> bytes:
    context.note(bad, target.NodeId)
    return uint32(bad.code) + byte_string(None) + _NO_DATA


async def _event_history(
    context: Context, details: ua.ReadEventDetails, targets: Sequence[ua.HistoryReadValueId]
) -> bytes:
    if len(targets) > limits.EVENT_HISTORIES:
        raise Bad(Code.BadTooManyOperations, f"a request may read the events of up to {limits.EVENT_HISTORIES} nodes")
    async with context.channel.turn:
        await context.channel.earlier_writes()
    await context.space.conditions.catch_up()
    answers, room = [], min(context.channel.response_bytes * 3 // 4, limits.HISTORY_PAGE_BYTES) // len(targets)
    for target in targets:
        try:
            answers.append(await read_events(context, details, target, room))
        except Bad as bad:
            answers.append(_no_history(context, bad, target))
    return results(answers)


def _history(context: Context, request: ua.HistoryReadParameters, target: ua.HistoryReadValueId) -> bytes:
    details, feed = request.HistoryReadDetails, context.registry.feed
    node = feed.space.node_with(target.NodeId)
    check_readable(node)
    if not isinstance(details, ua.ReadRawModifiedDetails) or details.IsReadModified:
        raise Bad(Code.BadHistoryOperationUnsupported, "history holds raw values and events only")
    if not isinstance(node, ProjectNode) or not node.has_history or node.tag is None:
        raise Bad(Code.BadHistoryOperationUnsupported)
    if (history := feed.history(node.tag)) is None:
        raise Bad(Code.BadHistoryOperationUnsupported, "the controller runs with --opcua-history 0")
    point, part = target.ContinuationPoint, index_range(target.IndexRange)
    if point and len(point) != len(int64(0)):
        raise Bad(Code.BadContinuationPointInvalid)
    resume = int.from_bytes(point, "little") if point else None  # the time of the next change
    page = max(1, _HISTORY_PAGE_BYTES // history.record_size)
    page = min(details.NumValuesPerNode or page, page)
    changes = list(itertools.islice(history.changes(node.tag, node.form, details, resume), page + 1))
    mask, has_source, has_server = value_mask(request.TimestampsToReturn)
    values = [
        mask + b"".join(reading if part is None else part_of(reading, part)) + int64(when) * (has_source + has_server)
        for when, reading in changes[:page]
    ]
    rest = int64(changes[page][0]) if len(changes) > page else None
    code = Code.Good if values else Code.GoodNoData
    return uint32(code) + byte_string(rest) + extension_object(_HISTORY_DATA, array(values))
