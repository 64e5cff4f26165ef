"""Random register maps, memory and reads."""

from types import SimpleNamespace

from plc.core.requests import Mode
from plc.model.datatypes import Quality
from tests.project.building import build

REGISTERS = {"BOOL": 1, "SINT": 1, "BYTE": 1, "INT": 1, "UDINT": 2, "REAL": 2, "TIME": 2, "LINT": 4, "LREAL": 4}
ORDERS = ("ABCD", "CDAB", "BADC", "DCBA")


def random_map(chance, unmapped):
    """Its tags lie on both sides of address 1024, where one window ends, and at the end of the tables."""
    tags = []
    for table in ("holding", "input"):
        address = 900
        while address < 1300:
            kind, size = chance.choice(list(REGISTERS)), chance.choice([1, 1, 3, 20])
            place, registers = f"at: {table} {address}", REGISTERS[kind]
            if kind in ("REAL", "LREAL", "INT") and chance.random() < 0.5:
                wire = chance.choice(["INT", "UDINT", "LINT"])
                place, registers = f"{place}, type: {wire}, scale: {chance.choice([0.1, -3])}", REGISTERS[wire]
            place += f", order: {chance.choice(ORDERS)}" * (registers == 2)
            address += registers * size + chance.choice([0, 0, 0, 2])
            status = chance.choice(["", f", status: discrete {1000 + len(tags)}"])
            tags.append(f"type: {kind}{f', size: {size}' * (size > 1)}, modbus: {{{place}}}{status}")
    tags += [f"type: BOOL, size: {size}, modbus: coil {at}" for at, size in ((3, 5), (8, 2500), (65530, 6))]
    tags += ["type: BOOL, size: 3, modbus: holding 899.2", "type: INT, size: 6, modbus: holding 65530"]
    lines = "".join(f"\n  tag{number}: {{{tag}}}" for number, tag in enumerate(tags))
    return build(f"modbus: {{system: 880{unmapped}}}\ninputs:{lines}").program.interface


def random_frame(chance, interface):
    image = bytearray(interface.image_size)
    for tag in interface.tags:
        for index in range(tag.type.length):
            width, is_bool = tag.type.width, tag.type.name == "BOOL"
            small = tag.type.element.pack(chance.randrange(2 if is_bool else 100))
            at = tag.offset + index * width
            image[at : at + width] = small if is_bool or chance.random() < 0.5 else chance.randbytes(width)
            if tag.quality_offset is not None:
                image[tag.quality_offset + index] = chance.choice([Quality.GOOD, *Quality])
    return SimpleNamespace(image=bytes(image), mode=chance.choice([Mode.RUN, Mode.RUN, Mode.FAULT]))


def random_read(chance):
    """A function, an address and a quantity, of which some are wrong."""
    function = chance.randint(1, 4)
    most = 2000 if function <= 2 else 125
    start = chance.choice([*(chance.randrange(860, 1330) for _ in range(5)), 880, chance.randrange(65520, 65536)])
    count = chance.choice([*(chance.randint(1, 12) for _ in range(4)), chance.randint(0, most + 1), most, most + 1, 0])
    return function, start, count
