"""Answers a Read straight from the socket's data, if it is repeated or short and nothing about it is unusual.

It refuses nothing and waits for nothing. Whatever it declines goes to `services.answer`, as other requests do.
"""

from __future__ import annotations

import re
import struct
import time

from plc.protocols.access import Role
from plc.protocols.opcua.channel import Channel
from plc.protocols.opcua.context import Shared
from plc.protocols.opcua.kept_reads import ReadList
from plc.protocols.opcua.read_requests import READ_REQUEST, decode_read
from plc.protocols.opcua.sessions import NONCE_BYTES
from plc.protocols.opcua.wire import RESPONSE_HEAD, Code, Id, operations, ticks, value_mask

_READ = re.compile(
    re.escape(READ_REQUEST + struct.pack("<BHI", 5, 0, NONCE_BYTES))  # the token is an opaque node id
    + rb"(.{%d}).{8}(.{4}).{4}" % NONCE_BYTES  # the token, the time, the handle, and the diagnostics asked for
    + rb"(?:\xff{4}|\0{4}).{4}\0{3}"  # no audit entry, the timeout, and no additional header
    + rb"(.{7}[\0-\x7f])",  # a MaxAge that is not negative
    re.DOTALL,
)
_READ_RESPONSE = Id.ReadResponse_Encoding_DefaultBinary
_SHORT_READ_BYTES = 1024


def answer_at_once(shared: Shared, channel: Channel, request_id: int, body: bytes) -> bool:
    """Says whether it did."""
    link = shared.link
    if channel.under_way or channel.writes or link.faults.active or not (head := _READ.match(body)):
        return False
    token, handle, max_age = head.groups()
    try:
        session = shared.sessions.find(token)
        role = shared.security.role(session.account)
        if session.channel is not channel or not session.is_active or role is None:
            return False
        frame, encoded = link.frame(), body[head.end() :]
        wanted = shared.kept_reads.find(shared.space, role, encoded)
        if wanted is None and len(encoded) <= _SHORT_READ_BYTES:
            wanted = _new_list(shared, role, max_age + encoded)
        if wanted is None or not wanted.is_quick or wanted.is_about_alarms:
            return False
        now = ticks(time.time())
        reply = wanted.reply(frame, shared.frames, now)
    except Exception:  # the plain way meets the same error, and knows how to report it
        return False
    if len(reply) + RESPONSE_HEAD.size > channel.response_bytes:
        return False
    session.last_used = time.monotonic()
    for reason in wanted.refusals:
        link.note_refusal(session.client, reason)
    head_of_reply = RESPONSE_HEAD.pack(1, 0, _READ_RESPONSE, now, int.from_bytes(handle, "little"), Code.Good)
    channel.send(request_id, head_of_reply + reply)
    return True


def _new_list(shared: Shared, role: Role, parameters: bytes) -> ReadList:
    request, kept = decode_read(parameters), shared.kept_reads
    value_mask(request.timestamps)
    return kept.add(shared.space, role, request, kept.items(shared.space, role, operations(request.targets)))
