"""Conversions."""

from plc.library.blocks.define import ANY, ANY_INT, ANY_REAL, Function, Input, Output, convert, operate, type_of
from plc.model.datatypes import LINT, LREAL, SCALARS, TIME, DataType, Kind
from plc.model.values import MILLISECOND


class _Conversion(Function):
    """Converts a value to another type. There is one such block for each type: `TO_INT`, `TO_REAL` and so on. The name
    may also give the source type, as in `REAL_TO_INT`.

    An integer that does not fit the new type wraps around. A real is rounded to the nearest integer, with halves going
    to the even one, and stops at the new type's limits. A TIME converts to and from a number of milliseconds."""

    in_ = Input(ANY, "The value")
    out = Output(ANY, "The value in the new type")

    def step(self) -> None:
        source = type_of(self.in_)
        target = type_of(self.out)
        if source == TIME and target != TIME and target.kind != Kind.BOOL:
            self.out = convert(self.in_, LREAL if target.kind == Kind.REAL else LINT) / MILLISECOND
        elif target == TIME and source != TIME:
            self.out = convert(self.in_, LREAL if source.kind == Kind.REAL else LINT) * MILLISECOND
        else:
            self.out = self.in_


class TRUNC(Function):
    """Drops the fraction of a real."""

    in_ = Input(ANY_REAL, "The value")
    out = Output(ANY_INT, "The whole part. It is a DINT unless `with: {type: …}` names another type")

    def step(self) -> None:
        self.out = operate("trunc", self.in_)


def conversion(name: str) -> type[Function] | None:
    """The block called `TO_B` or `A_TO_B`."""
    source, found, target = name.partition("TO_")
    if not found or target not in SCALARS or (source and (source[-1] != "_" or source[:-1] not in SCALARS)):
        return None
    return _convert_to(SCALARS[target], SCALARS.get(source[:-1]))


def _convert_to(target: DataType, source: DataType | None) -> type[Function]:
    pins = {"in_": Input(source or ANY, "The value"), "out": Output(target, "The value in the new type")}
    return type("Conversion", (_Conversion,), {**pins, "__doc__": _Conversion.__doc__})
