"""Compiles any program with matiec and gcc -O2 into a library, which runs it on a simulated clock."""

from __future__ import annotations

import ctypes
import re
import shlex
import struct
from pathlib import Path
from string import Template

from benchmarks.matiec import gcc_command, output_of
from plc.model.datatypes import DataType, Kind, Value

_LIBRARY = Template("""
#include "iec_std_lib.h"
TIME __CURRENT_TIME;
BOOL __DEBUG;
#define __LOCATED_VAR(type, name, ...) type at##name; type *name = &at##name;
$located
__attribute__((noipa)) void config_run__(unsigned long tick); /* a call of its own, as in every runtime */
$includes
#pragma GCC visibility push(default)
static unsigned long tick;

void start(void **places) {
    config_init__();
    $places
}

int run(void *memory, long scans, void *overlay) {
    for (; scans > 0; scans--) {
        for (__CURRENT_TIME.tv_nsec += common_ticktime__; __CURRENT_TIME.tv_nsec >= 1000000000;) {
            __CURRENT_TIME.tv_nsec -= 1000000000;
            __CURRENT_TIME.tv_sec++;
        }
        config_run__(tick++);
    }
    return 0;
}
""")
_BEREMIZ_TYPES = "TYPE HMI_BOOL : BOOL; END_TYPE\n"
_TASK = """
CONFIGURATION only_config RESOURCE only_resource ON PLC
TASK only_task(INTERVAL := T#10ms, PRIORITY := 0); PROGRAM only_instance WITH only_task : {};
END_RESOURCE END_CONFIGURATION
"""
_TIME = struct.Struct("ll")  # seconds and nanoseconds


class MatiecLibrary:
    """`entry` is the address of a function that is called just like our own `run`."""

    def __init__(self, command: str, text: str, names: list[str], folder: Path) -> None:
        (folder / "program.st").write_text(_BEREMIZ_TYPES + _with_task(text), encoding="utf-8")
        output_of(*shlex.split(command), "-f", "-l", "-p", "-T", folder, folder / "program.st")
        sources = [path for path in folder.glob("*.c") if path.name != "POUS.c"]
        sources.sort(key=lambda path: "config_init__" not in path.read_text())
        variables = (folder / "VARIABLES.csv").read_text()
        located = re.findall(r"__LOCATED_VAR\(.*?\)", (folder / "LOCATED_VARIABLES.h").read_text())
        (folder / "library.c").write_text(
            _LIBRARY.substitute(
                located="\n".join(dict.fromkeys(located)),
                includes="\n".join(f'#include "{path.name}"' for path in sources),
                places="\n".join(f"*places++ = {_pointer(name, variables)};" for name in names),
            )
        )
        flags = ("-shared", "-fPIC", "-fvisibility=hidden")
        output_of(*gcc_command(command, folder), *flags, folder / "library.c", "-o", folder / "library.so", "-lm")
        self._library = ctypes.CDLL(str(folder / "library.so"))
        places = (ctypes.c_size_t * len(names))()
        self._library.start(places)
        self.places: dict[str, int] = dict(zip(names, places, strict=True))
        self.entry: int = ctypes.cast(self._library.run, ctypes.c_void_p).value or 0
        self.memory_address = 0

    @staticmethod
    def pack(datatype: DataType, value: Value) -> bytes:
        return _TIME.pack(*divmod(value, 10**9)) if datatype.kind is Kind.TIME else datatype.pack(value)

    def read(self, name: str, datatype: DataType) -> Value:
        if datatype.kind is Kind.TIME:
            seconds, nanoseconds = _TIME.unpack(ctypes.string_at(self.places[name], _TIME.size))
            return seconds * 10**9 + nanoseconds
        return datatype.unpack(ctypes.string_at(self.places[name], datatype.size), 0)


def _with_task(text: str) -> str:
    """As here, a file with no task runs its one top-level POU every 10 ms."""
    code = re.sub(r"(?s)\(\*.*?\*\)", " ", text)
    if re.search(r"(?i)\bTASK\b", code):
        return text
    code = re.sub(r"(?is)\bCONFIGURATION\b.*?END_CONFIGURATION", "", code)
    if program := re.search(r"(?i)\bPROGRAM\s+(\w+)", code):
        return code + _TASK.format(program[1])
    blocks = re.findall(r"(?i)\bFUNCTION_BLOCK\s+(\w+)", code)
    top = next(name for name in blocks if not re.search(rf"(?i):\s*{name}\b", code))
    return f"{code}\nPROGRAM outer VAR inner : {top}; END_VAR inner(); END_PROGRAM{_TASK.format('outer')}"


def _pointer(name: str, variables: str) -> str:
    """The C for the address of the least nested variable of that name. A located one is itself a pointer."""
    found = re.findall(rf"(?m)^\d+;(\w+);[\w.]+\.{re.escape(name.upper())};\w+\.([\w.]+);", variables)
    kind, path = min(found, key=lambda each: each[1].count("."))
    return f"{'&' if kind == 'VAR' else ''}{path.replace('.', '__', 1)}.value"
