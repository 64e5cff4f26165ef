"""RTU requests in a stream that is cut at random, with some of them damaged."""

import random

from plc.protocols.modbus.rtu_stream import RtuStream
from tests.protocols.modbus.wire import pdu, rtu_frame, write_coils, write_registers


def any_frame(chance):
    word = chance.randrange(65536)
    requests = [
        *(pdu(3, word, 1), pdu(8, 0, word), pdu(22, 1, 2, word), b"\x11", b"\x2b\x0e\1\0"),
        write_registers(word, chance.randbytes(2 * chance.randint(1, 123))),
        write_coils(word, [1] * chance.randint(1, 99)),
        pdu(23, 0, 1, 0, 2, data=chance.randbytes(4)),
    ]
    return rtu_frame(chance.choice(requests), chance.randint(1, 247))


def frames_in(data, chance):
    received = bytearray()
    stream = RtuStream(received, lambda _: None)
    while data:
        size = chance.choice([1, 2, 5, 40, 999])
        segment, data = data[:size], data[size:]
        received += segment
        stream.note_segment(len(segment))
        has_paused = chance.random() < 0.3 or not data
        while frame := stream.first_frame(has_paused):
            yield frame
            del received[: len(frame)]


def test_every_sound_frame_is_found_and_no_other():
    for seed in range(500):
        chance, sound, data = random.Random(seed), [], bytearray()
        for frame in (any_frame(chance) for _ in range(5)):
            data += frame
            if chance.random() < 0.2:
                data[-chance.randint(1, len(frame))] ^= chance.randint(1, 255)
            else:
                sound.append(frame)
        assert list(frames_in(bytes(data), chance)) == sound, seed
